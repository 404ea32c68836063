#pragma once

#include <optional>
#include <string>

#include "solver/engine.hpp"
#include "studies/calibration/known_rates.hpp"

namespace starquake {

/// What work is done with: the ranks, this rank's part of its machine, its rates and StarPU.
class Resources {
 public:
  /// The ranks must outlive it. If it `keeps`, one piece of work leaves all ready for the next.
  explicit Resources(const Ranks& ranks, bool keeps = false) : ranks_(ranks), engine_(keeps) {}

  /// Finds the devices and their rates, unless those kept will do, and returns the machine with the
  /// options' scratch folder. The GPUs that the options allow are known to work. All ranks call it
  /// together.
  Machine prepare(const Options& options);

  [[nodiscard]] const Ranks& ranks() const { return ranks_; }
  [[nodiscard]] Engine& engine() { return engine_; }
  /// After prepare().
  [[nodiscard]] KnownRates& known() { return *known_; }

 private:
  const Ranks& ranks_;
  Machine machine_;
  std::unique_ptr<KnownRates> known_;
  std::optional<int> gpus_;  // this and the next are the options that those were found with
  bool tuning_ = true;
  Engine engine_;
};

/// What is wrong with it, if anything.
std::optional<std::string> scratch_fault(const std::optional<std::filesystem::path>& scratch);

}  // namespace starquake
