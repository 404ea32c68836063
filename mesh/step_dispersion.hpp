#pragma once

#include <map>
#include <mutex>
#include <span>
#include <utility>
#include <vector>

#include "scenario/scenario.hpp"
#include "support/numerics/frequency_warp.hpp"

namespace starquake {

/// Leapfrog answers at the frequency w as the true equations do at (2 / dt) sin(w dt / 2), in any
/// medium. So each source is given the spectrum that the true one has there, and each trace is
/// taken back. Times count in steps from the run's start, and frequencies in radians per step.
class StepDispersion {
 public:
  explicit StepDispersion(const Scenario& scenario);

  /// The steps [first, end) over which distort() spreads those of a source.
  [[nodiscard]] std::pair<double, double> reach(double first, double end) const;
  /// The values for those steps that are not negative, from a source's integrals over the steps
  /// from `first`. They pass the low-pass filter too, and their sum stays the same. A step's middle
  /// is at its number plus `offset`. From any thread.
  [[nodiscard]] std::vector<double> distort(std::span<const double> integrals, double first,
                                            double offset) const;
  /// The true values from those after each step, of which the first lies at `offset`. The last
  /// `tail` serve the others, and are left out. From any thread.
  [[nodiscard]] std::vector<double> restore(std::vector<double> readings, int tail,
                                            double offset) const;

  // The transposes of those two take a misfit's derivatives by the results to those by the inputs.
  /// For all steps from 0 on. It leaves out how distort() mends the ends.
  [[nodiscard]] std::vector<double> distort_transposed(std::span<const double> by,
                                                       double offset) const;
  [[nodiscard]] std::vector<double> restore_transposed(std::span<const double> by, int tail,
                                                       double offset) const;

 private:
  [[nodiscard]] double true_frequency(double own) const;
  [[nodiscard]] double slope(double own) const;
  [[nodiscard]] double own_frequency(double frequency) const;
  [[nodiscard]] const FrequencyWarp& warp(bool forward, std::size_t inputs, double outputs) const;
  /// For so many readings, with the time of the first in it.
  [[nodiscard]] std::pair<const FrequencyWarp&, double> warp_back(int steps, double offset) const;
  /// 0 if readings with that tail are not smoothed.
  [[nodiscard]] double quieting_with(int tail) const;

  double origin_;    // the time that neither transform moves
  bool is_kept_;     // as the older scheme did
  double quieting_;  // the width by which traces are smoothed
  double corner_;    // of the sources' filter
  double band_;      // up to which they are exact
  mutable std::mutex mutex_;
  mutable std::map<std::tuple<bool, std::size_t, std::size_t>, FrequencyWarp> warps_;
};

}  // namespace starquake
