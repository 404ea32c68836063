#pragma once

#include <array>

#include "scenario/medium/lossy.hpp"

namespace starquake {

/// A fluid's form for Backus's rule (see backus.hpp), which is the same along each axis: its
/// compliance and, unless it has only one, its density.
template <bool kDensity>
struct FluidForm {
  static constexpr std::size_t kSharpened = kDensity ? 2 : 1;
  static constexpr bool kTurns = false;
  using Values = std::array<double, kSharpened>;

  double only_density = 0;

  [[nodiscard]] static Values of(const Material& material) {
    Values values{1 / material.p_modulus()};
    if constexpr (kDensity) values[1] = material.density;
    return values;
  }
  [[nodiscard]] static Values sizes(const Values& from) { return from; }
  [[nodiscard]] double density(const Values& from) const {
    return kDensity ? from.back() : only_density;
  }
  [[nodiscard]] double slowness_squared(const Values& from, int /*axis*/) const {
    return density(from) * from[0];
  }

  /// Nothing depends on the only density, so long as vp is held.
  [[nodiscard]] static ByMaterial pull_of(const Material& material, const Values& by) {
    const double compliance = 1 / material.p_modulus();
    const double by_modulus = -by[0] * (compliance * compliance);
    return {kDensity ? by.back() : -(material.vp * material.vp * by_modulus), {by_modulus}};
  }
};

}  // namespace starquake
