#pragma once

// Backus's rule: across layers, long waves feel the means of certain combinations of the moduli. A
// form holds those combinations for one axis after another, as Values for a CellFilter. The first
// kSharpened are the medium's; the others are what a loss of 1 / Q changes in them. A form that
// is the same along each axis has no kTurns, and needs no turned().
//
// Each pull_ function takes a misfit's derivatives by the result of its namesake to those by the
// input.

#include <array>

#include "scenario/medium/lossy.hpp"

namespace starquake {

/// The density and one modulus: mu, or lambda + 2 mu.
struct ModulusForm {
  using Values = std::array<double, 3>;
  static constexpr std::size_t kSharpened = 2;
  static constexpr bool kTurns = true;

  bool is_shear = false;
  int parallel_axis = -1;  // along which the modulus is averaged, and not its inverse

  /// For the z axis.
  [[nodiscard]] Values of(const Material& material) const {
    return values(material.density, modulus_of(material), 2);
  }
  /// From an axis to the one before.
  [[nodiscard]] Values turned(const Values& from, int axis) const {
    if (axis != parallel_axis && axis - 1 != parallel_axis) return from;
    return values(from[0], modulus(from, axis), axis - 1);
  }
  [[nodiscard]] Lossy modulus(const Values& from, int axis) const {
    const Lossy held{from[1], from[2]};
    return axis == parallel_axis ? held : held.inverse();
  }
  /// What must stay positive.
  [[nodiscard]] static std::array<double, 2> sizes(const Values& from) {
    return {from[0], from[1]};
  }
  [[nodiscard]] double slowness_squared(const Values& from, int axis) const {
    return axis == parallel_axis ? from[0] / from[1] : from[0] * from[1];
  }

  [[nodiscard]] ByMaterial pull_of(const Material& material, const Values& by) const {
    ByMaterial all{by[0]};
    (is_shear ? all.mu : all.p_modulus) = pull_values(modulus_of(material), 2, by);
    return all;
  }
  [[nodiscard]] Values pull_turned(const Values& from, int axis, const Values& by) const {
    if (axis != parallel_axis && axis - 1 != parallel_axis) return by;
    return pull_modulus(from, axis, by[0], pull_values(modulus(from, axis), axis - 1, by));
  }
  [[nodiscard]] Values pull_modulus(const Values& from, int axis, double by_density,
                                    ByLossy by) const {
    const ByLossy held = axis == parallel_axis ? by : by.before_inverse(modulus(from, axis));
    return {by_density, held.value, held.loss};
  }

 private:
  [[nodiscard]] Lossy modulus_of(const Material& material) const {
    return is_shear ? lossy_mu(material) : lossy_p_modulus(material);
  }
  [[nodiscard]] ByLossy pull_values(Lossy modulus, int axis, const Values& by) const {
    const ByLossy held{by[1], by[2]};
    return axis == parallel_axis ? held : held.before_inverse(modulus.inverse());
  }
  [[nodiscard]] Values values(double density, Lossy modulus, int axis) const {
    const Lossy held = axis == parallel_axis ? modulus : modulus.inverse();
    return {density, held.value, held.loss};
  }
};

}  // namespace starquake
