// The acoustic equation as a rule for scalar-inl.hpp, and included like it.

#include "codelets/equations/acoustic/kernels.hpp"

namespace starquake::STARQUAKE_TARGET {

/// q_tt / c^2 = laplacian(q) + restoring q, by leapfrog.
template <bool kIsGridded, bool kDensity>
struct PressureRule {
  static constexpr int kReach = acoustic::kReach;
  static constexpr bool kIsWave = true;  // it reads the older field, and its edges may absorb
  static constexpr bool kGridded = kIsGridded;
  static constexpr int kMedia = kDensity ? 2 : 1;

  static STARQUAKE_KERNEL constexpr float second(int distance) {
    return acoustic::second(distance);
  }
  static STARQUAKE_KERNEL constexpr float first(int distance) { return acoustic::first(distance); }

  template <class Point, class V>
  static STARQUAKE_KERNEL V step(const Point& point, V centre, V laplacian) {
    if constexpr (kDensity) laplacian = fma(point.medium(acoustic::restoring), centre, laplacian);
    return fma(point.medium(acoustic::courant_squared), laplacian,
               (centre + centre) - point.older());
  }
};

}  // namespace starquake::STARQUAKE_TARGET
