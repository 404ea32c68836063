// The heat equation as a rule for scalar-inl.hpp, and included like it.

#include "codelets/equations/heat/kernels.hpp"

namespace starquake::STARQUAKE_TARGET {

/// u_t = k laplacian(u), by the 7-point Jacobi stencil.
struct HeatRule {
  static constexpr int kReach = heat::kReach;
  static constexpr bool kIsWave = false;
  static constexpr bool kGridded = false;
  static constexpr int kMedia = 0;

  static STARQUAKE_KERNEL constexpr float second(int distance) { return distance == 0 ? -2 : 1; }

  template <class Point, class V>
  static STARQUAKE_KERNEL V step(const Point& /*point*/, V centre, V laplacian) {
    return fma(V::splat(heat::kDiffusion), laplacian, centre);
  }
};

}  // namespace starquake::STARQUAKE_TARGET
