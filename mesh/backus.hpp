#pragma once

// Backus's rule: across layers, long waves feel the means of certain combinations of the moduli. A
// form holds those combinations for one axis after another, as Values for a CellFilter. The first
// kSharpened are the medium's; the others are what a loss of 1 / Q changes in them.

#include <algorithm>
#include <array>
#include <cmath>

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

/// The moduli between normal stresses and strains.
struct NormalModuli {
  std::array<Lossy, 3> along;    // c11, c22 and c33
  std::array<Lossy, 3> between;  // c23, c13 and c12
};

/// With n the axis and a and b the next two: the density, 1 / cnn, can / cnn, cbn / cnn, and caa,
/// cbb and cab in plane stress. Then the same six for the loss, 1 / Qp and 1 / Qs.
struct NormalForm {
  using Values = std::array<double, 15>;
  static constexpr std::size_t kSharpened = 7;
  static constexpr std::size_t kPressureLoss = 13;
  static constexpr std::size_t kShearLoss = 14;

  [[nodiscard]] static Values of(const Material& material) {
    Values common{material.density};
    common[kPressureLoss] = loss_of(material.qp);
    common[kShearLoss] = loss_of(material.qs);
    const Lossy modulus{material.p_modulus(), material.p_modulus() * common[kPressureLoss]};
    const Lossy lambda = modulus - Lossy{2 * material.mu(), 2 * material.mu() * common[kShearLoss]};
    return with_moduli(common, {{modulus, modulus, modulus}, {lambda, lambda, lambda}}, 2);
  }
  [[nodiscard]] static Values turned(const Values& from, int axis) {
    return with_moduli(from, moduli(from, axis), axis - 1);
  }
  [[nodiscard]] static NormalModuli moduli(const Values& from, int n) {
    const auto held = [&](std::size_t at) { return Lossy{from[at], from[at + 6]}; };
    const int a = (n + 1) % 3;
    const int b = (n + 2) % 3;
    NormalModuli c;
    c.along[n] = held(1).inverse();
    c.between[b] = held(2) * c.along[n];
    c.between[a] = held(3) * c.along[n];
    c.along[a] = held(4) + held(2) * c.between[b];
    c.along[b] = held(5) + held(3) * c.between[a];
    c.between[n] = held(6) + held(2) * c.between[a];
    return c;
  }
  [[nodiscard]] static std::array<double, 6> sizes(const Values& from) {
    const double mean = std::sqrt(std::abs(from[4] * from[5]));
    return {from[0], from[1], from[4], from[5], mean + from[6], mean - from[6]};
  }
  /// Of the fastest P wave along an axis.
  [[nodiscard]] static double slowness_squared(const Values& from, int /*axis*/) {
    return from[0] * from[1] /
           std::max(
               {1.0, from[4] * from[1] + from[2] * from[2], from[5] * from[1] + from[3] * from[3]});
  }

 private:
  [[nodiscard]] static Values with_moduli(Values values, const NormalModuli& c, int n) {
    const int a = (n + 1) % 3;
    const int b = (n + 2) % 3;
    const Lossy compliance = c.along[n].inverse();
    const Lossy to_a = c.between[b] * compliance;
    const Lossy to_b = c.between[a] * compliance;
    std::size_t at = 1;
    for (const Lossy& held :
         {compliance, to_a, to_b, c.along[a] - to_a * c.between[b],
          c.along[b] - to_b * c.between[a], c.between[n] - to_a * c.between[a]}) {
      values[at + 6] = held.loss;
      values[at++] = held.value;
    }
    return values;
  }
};

}  // namespace starquake
