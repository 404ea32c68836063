#pragma once

#include <optional>
#include <string>

#include "scenario/scenario.hpp"
#include "schedulers/planner/request.hpp"
#include "schedulers/planner/run_setup.hpp"
#include "studies/calibration/known_rates.hpp"

namespace starquake {

/// All that a user says of a run beside its case.
struct Choices {
  Request request;
  std::optional<double> watts;
  std::optional<std::string> scratch;
  bool trace = false;
  std::optional<std::string> folder;  // for the results
  bool overwrite = false;
  bool resume = false;
};

/// This rank's part of its machine, with that scratch folder. Of its GPUs, those that the request
/// may use are known to work.
Machine machine_with(const std::optional<std::string>& scratch, const Request& request,
                     const Ranks& ranks);

/// What is wrong with it, if anything.
std::optional<std::string> scratch_fault(const std::optional<std::string>& scratch);

/// Adds what the scratch folder and the trace ask for in vain.
void add_faults_of(const Choices& choices, const Ranks& ranks, Warnings& shortages);

/// A plan for this machine, and the rates behind it. All ranks make theirs together.
struct Planned {
  Planned(const Scenario& scenario, const Choices& choices, Warnings found, const Ranks& ranks);

  Warnings warnings;  // those found, and the planner's own
  Machine machine;
  KnownRates known;
  RunSetup setup;
  Warnings shortages;  // what the machine lacks to run it
};

}  // namespace starquake
