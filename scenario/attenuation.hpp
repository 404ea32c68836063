#pragma once

#include <array>
#include <complex>
#include <vector>

#include "scenario/medium.hpp"

namespace starquake {

/// Constant Q as a generalised Maxwell body, whose modulus is
///
///   M(w) = M_unrelaxed (1 - sum of Y_l w_l / (w_l + i w)).
///
/// The weights Y_l are polynomials in the loss 1 / Q, so a kernel needs one number per modulus.
class Attenuation {
 public:
  static constexpr int kMechanisms = 3;
  /// The band ends at the highest frequency that the grid resolves, and is this many times wide.
  static constexpr double kBandRatio = 50;
  /// Down to the first, Q is within 3% over the band. Below the second, the fit breaks down.
  static constexpr double kLeastAccurateQ = 15;
  static constexpr double kLeastQ = 5;

  /// In Hz. A medium's speeds are phase speeds at the reference frequency.
  Attenuation(double reference_frequency, double max_frequency);

  [[nodiscard]] double reference_frequency() const { return reference_frequency_; }
  /// w_l, in 1/s.
  [[nodiscard]] double rate(int mechanism) const { return rates_[mechanism]; }
  /// Y_l = loss (c[0] + c[1] loss + c[2] loss^2)
  [[nodiscard]] const std::array<double, 3>& polynomial(int mechanism) const {
    return polynomials_[mechanism];
  }
  [[nodiscard]] double weight(int mechanism, double q) const;
  /// M(w) / M_unrelaxed, at a frequency in Hz.
  [[nodiscard]] std::complex<double> response(double q, double frequency) const;

  /// With the speeds of infinite frequency.
  [[nodiscard]] Material unrelaxed(Material material) const;
  /// The same with one mechanism fully relaxed.
  [[nodiscard]] Material relaxed(const Material& material, int mechanism) const;

 private:
  [[nodiscard]] double speed_factor(double q) const;

  double reference_frequency_;
  std::array<double, kMechanisms> rates_{};
  std::array<std::array<double, 3>, kMechanisms> polynomials_{};
  std::vector<double> speed_factors_;  // unrelaxed over reference, for even steps of the loss
};

}  // namespace starquake
