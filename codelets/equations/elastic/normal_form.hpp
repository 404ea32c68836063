#pragma once

// Backus's rule for the normal stresses; mesh/backus.hpp says what a form is.

#include "mesh/backus.hpp"

namespace starquake {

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
