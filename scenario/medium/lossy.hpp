#pragma once

// Moduli with their losses, and a misfit's derivatives by them.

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

inline Lossy lossy_p_modulus(const Material& m) {
  return {m.p_modulus(), m.p_modulus() * loss_of(m.qp)};
}
inline Lossy lossy_mu(const Material& m) { return {m.mu(), m.mu() * loss_of(m.qs)}; }

/// The derivatives by the two parts of a Lossy. The chain rule multiplies it by a Lossy, as it
/// would by a number.
struct ByLossy {
  double value = 0;
  double loss = 0;

  ByLossy& operator+=(ByLossy other) { return *this = *this + other; }
  friend ByLossy operator+(ByLossy a, ByLossy b) { return {a.value + b.value, a.loss + b.loss}; }
  friend ByLossy operator-(ByLossy a, ByLossy b) { return {a.value - b.value, a.loss - b.loss}; }
  friend ByLossy operator*(ByLossy a, double factor) { return {a.value * factor, a.loss * factor}; }
  friend ByLossy operator*(ByLossy a, Lossy b) {
    return {a.value * b.value + a.loss * b.loss, a.loss * b.value};
  }
  /// If it is by this inverse of something, those by that.
  [[nodiscard]] ByLossy before_inverse(Lossy inverse) const {
    return *this * (inverse * inverse) * -1.0;
  }
};

/// Those by a material's density and moduli, each with the others held.
struct ByMaterial {
  double density = 0;
  ByLossy p_modulus;
  ByLossy mu;

  ByMaterial& operator+=(const ByMaterial& other) {
    return *this = {density + other.density, p_modulus + other.p_modulus, mu + other.mu};
  }
  /// Those by each member of the material.
  [[nodiscard]] Material by_members(const Material& m) const {
    const double p = loss_of(m.qp);
    const double s = loss_of(m.qs);
    const double by_p = p_modulus.value + p * p_modulus.loss;
    const double by_mu = mu.value + s * mu.loss;
    return {2 * m.density * m.vp * by_p, 2 * m.density * m.vs * by_mu,
            density + m.vp * m.vp * by_p + m.vs * m.vs * by_mu,
            -m.p_modulus() * p * p * p_modulus.loss, -m.mu() * s * s * mu.loss};
  }
};

}  // namespace starquake
