#pragma once

#include <array>
#include <complex>
#include <vector>

#include "scenario/medium/medium.hpp"

namespace starquake {

/// The frequencies that matter, as those of the slowest and the fastest of some Gaussian pulses:
/// 1 / (2 pi sigma), in Hz.
struct SourceBand {
  double low = 0;
  double high = 0;
};

/// Constant Q as a generalised Maxwell body, whose modulus is
///
///   M(w) = M_unrelaxed (1 - sum of Y_l w_l / (w_l + i w)).
///
/// The weights Y_l are polynomials in the loss 1 / Q, so a kernel needs one number per modulus.
///
/// Of three mechanisms, each point has all. Two lie on a chequerboard: a point has one, with twice
/// the weight, and waves feel the mean.
class Attenuation {
 public:
  /// Below this, the fit breaks down.
  static constexpr double kLeastQ = 5;

  /// Of the mechanisms, in Hz, from the lowest.
  using Frequencies = std::vector<double>;

  /// Two or three that suit a band.
  static Frequencies frequencies_for(const SourceBand& band, int count = 3);

  /// A medium's speeds are phase speeds at the reference frequency, in Hz. The weights are fitted
  /// to as much of the band as the mechanisms cover.
  Attenuation(double reference_frequency, const SourceBand& band, const Frequencies& frequencies);
  Attenuation(double reference_frequency, const SourceBand& band)
      : Attenuation(reference_frequency, band, frequencies_for(band)) {}

  [[nodiscard]] double reference_frequency() const { return reference_frequency_; }
  [[nodiscard]] const Frequencies& frequencies() const { return frequencies_; }
  [[nodiscard]] int mechanisms() const { return static_cast<int>(frequencies_.size()); }
  [[nodiscard]] int at_each_point() const { return mechanisms() == 2 ? 1 : mechanisms(); }
  /// On a chequerboard, a point's unrelaxed modulus is 1 + offset Y_l times the mean. Both colours
  /// then have one stiffness in the band, and scatter little.
  [[nodiscard]] double offset(int mechanism) const { return offsets_[mechanism]; }
  /// w_l, in 1/s.
  [[nodiscard]] double rate(int mechanism) const;
  /// Y_l = loss (c[0] + c[1] loss + c[2] loss^2), at a point that has the mechanism.
  [[nodiscard]] const std::array<double, 3>& polynomial(int mechanism) const {
    return polynomials_[mechanism];
  }
  [[nodiscard]] double weight_per_loss(int mechanism, double loss) const;
  /// M(w) / M_unrelaxed, at a frequency in Hz.
  [[nodiscard]] std::complex<double> response(double q, double frequency) const;

  /// The unrelaxed modulus is 1 + loss * stiffening(loss) times that of the reference speed.
  [[nodiscard]] double stiffening(double loss) const;
  /// With the speeds of infinite frequency.
  [[nodiscard]] Material unrelaxed(Material material) const;

 private:
  double reference_frequency_;
  Frequencies frequencies_;
  std::vector<std::array<double, 3>> polynomials_;
  std::vector<double> offsets_;
  std::vector<double> stiffenings_;  // for even steps of the loss
};

}  // namespace starquake
