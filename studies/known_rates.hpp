#pragma once

#include <filesystem>
#include <optional>

#include "scenario/rates.hpp"
#include "scenario/results.hpp"
#include "schedulers/request.hpp"

namespace starquake {

/// A machine's rates, kept from one run to the next beside the performance models. A cache that is
/// damaged or cannot be written is no error.
class KnownRates {
 public:
  /// Calibrates if there are none yet, or if the request asks for that.
  KnownRates(Machine machine, const Request& request);

  [[nodiscard]] const Rates& rates() const { return rates_; }

  /// Learns from a run that was planned with these rates, and keeps the outcome.
  void refresh(const RunSetup& setup, const Results& results);

 private:
  void save() const;

  std::optional<std::filesystem::path> file_;
  bool usual_settings_;  // the planner's model is least sure of what a user may ask for
  Rates rates_;
};

}  // namespace starquake
