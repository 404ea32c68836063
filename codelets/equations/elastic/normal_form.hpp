#pragma once

// Backus's rule for the normal stresses; mesh/backus.hpp says what a form is.

#include <algorithm>
#include <cmath>

#include "mesh/backus.hpp"

namespace starquake {

/// The moduli between normal stresses and strains.
struct NormalModuli {
  std::array<Lossy, 3> along;    // c11, c22 and c33
  std::array<Lossy, 3> between;  // c23, c13 and c12

  static NormalModuli of(const Material& material) {
    const Lossy modulus = lossy_p_modulus(material);
    const Lossy lambda = modulus - (lossy_mu(material) + lossy_mu(material));
    return {{modulus, modulus, modulus}, {lambda, lambda, lambda}};
  }
};

/// A misfit's derivatives by those.
struct ByNormalModuli {
  std::array<ByLossy, 3> along;
  std::array<ByLossy, 3> between;

  /// If they are those of one material.
  [[nodiscard]] ByMaterial by_material(double by_density) const {
    const ByLossy lambda = between[0] + between[1] + between[2];
    return {by_density, along[0] + along[1] + along[2] + lambda, lambda * -2.0};
  }
};

/// With n the axis and a and b the next two: the density, 1 / cnn, can / cnn, cbn / cnn, and caa,
/// cbb and cab in plane stress. Then the same six for the loss, 1 / Qp and 1 / Qs.
struct NormalForm {
  using Values = std::array<double, 15>;
  static constexpr std::size_t kSharpened = 7;
  static constexpr bool kTurns = true;
  static constexpr std::size_t kPressureLoss = 13;
  static constexpr std::size_t kShearLoss = 14;

  [[nodiscard]] static Values of(const Material& material) {
    Values common{material.density};
    common[kPressureLoss] = loss_of(material.qp);
    common[kShearLoss] = loss_of(material.qs);
    return with_moduli(common, NormalModuli::of(material), 2);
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
           std::max(1.0, std::max(from[4] * from[1] + from[2] * from[2],
                                  from[5] * from[1] + from[3] * from[3]));
  }

  [[nodiscard]] static ByMaterial pull_of(const Material& material, const Values& by) {
    return pull_with_moduli(NormalModuli::of(material), 2, by).by_material(by[0]);
  }
  [[nodiscard]] static Values pull_turned(const Values& from, int axis, const Values& by) {
    return pull_moduli(from, axis, pull_with_moduli(moduli(from, axis), axis - 1, by));
  }
  /// No step takes its density.
  [[nodiscard]] static Values pull_moduli(const Values& from, int n, const ByNormalModuli& by) {
    const int a = (n + 1) % 3;
    const int b = (n + 2) % 3;
    const NormalModuli c = moduli(from, n);
    const Lossy to_a{from[2], from[8]};
    const Lossy to_b{from[3], from[9]};
    const ByLossy by_cb = by.between[b] + by.along[a] * to_a;
    const ByLossy by_ca = by.between[a] + by.along[b] * to_b + by.between[n] * to_a;
    Values values{};
    std::size_t at = 1;
    for (const ByLossy& held :
         {(by.along[n] + by_cb * to_a + by_ca * to_b).before_inverse(c.along[n]),
          by.along[a] * c.between[b] + by.between[n] * c.between[a] + by_cb * c.along[n],
          by.along[b] * c.between[a] + by_ca * c.along[n], by.along[a], by.along[b],
          by.between[n]}) {
      values[at + 6] = held.loss;
      values[at++] = held.value;
    }
    return values;
  }

 private:
  [[nodiscard]] static ByNormalModuli pull_with_moduli(const NormalModuli& c, int n,
                                                       const Values& by) {
    const auto held = [&](std::size_t at) { return ByLossy{by[at], by[at + 6]}; };
    const int a = (n + 1) % 3;
    const int b = (n + 2) % 3;
    const Lossy compliance = c.along[n].inverse();
    const Lossy to_a = c.between[b] * compliance;
    const Lossy to_b = c.between[a] * compliance;
    const ByLossy by_to_a = held(2) - held(4) * c.between[b] - held(6) * c.between[a];
    const ByLossy by_to_b = held(3) - held(5) * c.between[a];
    ByNormalModuli all;
    all.along[n] =
        (held(1) + by_to_a * c.between[b] + by_to_b * c.between[a]).before_inverse(compliance);
    all.along[a] = held(4);
    all.along[b] = held(5);
    all.between[n] = held(6);
    all.between[b] = by_to_a * compliance - held(4) * to_a;
    all.between[a] = by_to_b * compliance - held(5) * to_b - held(6) * to_a;
    return all;
  }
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
