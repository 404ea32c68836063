#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <kissfft/kissfft.hh>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

namespace starquake {

/// Makes a signal whose spectrum at each frequency is that of another at a different one. It takes
/// two Fourier transforms, and is right to 1e-10. Frequencies are in radians per sample.
class FrequencyWarp {
 public:
  /// Where the input's spectrum is read, from 0 to pi, and what it is multiplied by.
  struct Reading {
    double frequency;
    double gain;
  };

  /// The least count that the transforms can take, from `count` up.
  static std::size_t size_for(std::size_t count);

  /// For up to that many inputs, and outputs that repeat after `period`. Both are such sizes.
  FrequencyWarp(std::size_t inputs, std::size_t period, const std::function<Reading(double)>& read);

  /// One period. The times of the first input and output count in samples.
  [[nodiscard]] std::vector<double> operator()(std::span<const double> values, double first_input,
                                               double first_output) const;
  /// Its transpose: from up to a period, to all that it has room for as inputs.
  [[nodiscard]] std::vector<double> transposed(std::span<const double> values, double first_input,
                                               double first_output) const;

 private:
  static constexpr int kReach = 6;

  /// How one of the output's frequencies is interpolated from the input's.
  struct Stencil {
    double frequency;
    int first;
    std::array<double, 2 * std::size_t{kReach}> weights;
  };

  /// What the nth of the output's frequencies is turned by.
  [[nodiscard]] std::complex<double> phase(std::size_t n, double first_input,
                                           double first_output) const;
  /// Where an input lies in the transform of twice their number. The middle one goes to time 0.
  [[nodiscard]] std::size_t padded_place(std::size_t n) const {
    return n < inputs_ / 2 ? n + 2 * inputs_ - inputs_ / 2 : n - inputs_ / 2;
  }

  std::size_t inputs_;
  std::size_t period_;
  kissfft<double> forward_;
  kissfft<double> backward_;
  std::vector<double> corrections_;  // of each input, for what interpolation does to it
  std::vector<Stencil> stencils_;
  mutable std::optional<kissfft<double>> padded_;  // for the transpose alone
  mutable std::once_flag padded_is_made_;
};

}  // namespace starquake
