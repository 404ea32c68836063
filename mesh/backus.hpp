#pragma once

// Backus's rule: across layers, long waves feel the means of certain combinations of the moduli. A
// form holds those combinations for one axis after another, as Values for a CellFilter. The first
// kSharpened are the medium's; the others are what a loss of 1 / Q changes in them.

#include <array>

#include "scenario/medium/medium.hpp"

namespace starquake {

/// A modulus, and its share that Q takes: the modulus over Q. The arithmetic is that of a number
/// and its derivative.
struct Lossy {
  double value = 0;
  double loss = 0;

  friend Lossy operator+(Lossy a, Lossy b) { return {a.value + b.value, a.loss + b.loss}; }
  friend Lossy operator-(Lossy a, Lossy b) { return {a.value - b.value, a.loss - b.loss}; }
  friend Lossy operator*(Lossy a, Lossy b) {
    return {a.value * b.value, a.value * b.loss + a.loss * b.value};
  }
  [[nodiscard]] Lossy inverse() const {
    const double reciprocal = 1 / value;
    return {reciprocal, -loss * reciprocal * reciprocal};
  }
};

/// 1 / Q, where 0 stands for no attenuation.
inline double loss_of(double q) { return q > 0 ? 1 / q : 0; }

/// The density and one modulus: mu, or lambda + 2 mu.
struct ModulusForm {
  using Values = std::array<double, 3>;
  static constexpr std::size_t kSharpened = 2;

  bool is_shear = false;
  int parallel_axis = -1;  // along which the modulus is averaged, and not its inverse

  /// For the z axis.
  [[nodiscard]] Values of(const Material& material) const {
    const double modulus = is_shear ? material.mu() : material.p_modulus();
    return values(material.density,
                  {modulus, modulus * loss_of(is_shear ? material.qs : material.qp)}, 2);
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

 private:
  [[nodiscard]] Values values(double density, Lossy modulus, int axis) const {
    const Lossy held = axis == parallel_axis ? modulus : modulus.inverse();
    return {density, held.value, held.loss};
  }
};

}  // namespace starquake
