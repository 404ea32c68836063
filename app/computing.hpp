#pragma once

// What the commands that plan or compute have in common.

#include <optional>
#include <string>

#include <cstdint>
#include "app/computing_flags.hpp"
#include "formats/results_folder.hpp"
#include "scenario/results.hpp"
#include "scenario/scenario.hpp"
#include "solver/checkpointing.hpp"
#include "studies/known_rates.hpp"
#include "support/environment.hpp"

namespace starquake {

/// Plans the scenario on this machine from the flags and the STARPU_* variables, and prints the
/// warnings. What the machine lacks to run it is only a warning too.
RunSetup plan_here(const Scenario& scenario, const CommandLine& line, const Warnings& warnings,
                   const Ranks& ranks);

/// This rank's part of its machine, with the scratch folder of the flags.
Machine read_machine(const CommandLine& line, const Ranks& ranks);

/// Adds what --scratch and --trace ask for in vain.
void add_faults_of_flags(const CommandLine& line, const Ranks& ranks, Warnings& shortages);

/// Throws InputError unless all ranks have been given the same work.
void require_same_work(std::uint64_t fingerprint, const Ranks& ranks);

/// A plan for this machine, and the rates behind it.
struct Planned {
  /// Prints the warnings, with the planner's own.
  Planned(const Scenario& scenario, const CommandLine& line, Warnings found, const Ranks& ranks);

  Warnings warnings;
  Request request;
  std::optional<double> watts;
  Machine machine;
  KnownRates known;
  RunSetup setup;
  Warnings shortages;
};

/// The steps of `run` and `bench`, from the plan to the printed outcome.
class Computation {
 public:
  /// Plans it, and takes the `folder` if there is one. All that can be refused is refused here. The
  /// scenario, the line and the ranks must outlive it. Only the first rank has an output().
  Computation(const Scenario& scenario, const CommandLine& line, const Warnings& warnings,
              const std::optional<std::string>& folder, const Ranks& ranks);

  [[nodiscard]] const RunSetup& setup() const { return planned_->setup; }
  [[nodiscard]] const Warnings& warnings() const { return planned_->warnings; }
  [[nodiscard]] ResultsFolder& output() { return *output_; }

  [[nodiscard]] bool is_quiet() const { return line_.has("quiet") || !ranks_.is_first(); }

  /// Shows the plan and the progress. The arguments are those of solve().
  Results solve(int warm_up_steps, const Keeping* keeping = nullptr);
  /// For what is not worth the run's results: if it throws, conclude() fails once they are written.
  void attempt(const std::string& what, const std::function<void()>& action);
  /// Writes run.json with what was staged, and prints the outcome. For the first rank.
  void conclude(const Results& results);

 private:
  const Scenario& scenario_;
  const CommandLine& line_;
  const Ranks& ranks_;
  std::optional<std::string> folder_;
  ScopedEnvironment environment_;
  std::optional<Planned> planned_;
  std::optional<ResultsFolder> output_;
  std::vector<std::string> failures_;
};

}  // namespace starquake
