#pragma once

// The steps of one run, from the plan to the results' folder, for the program and the library.

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "api/planned.hpp"
#include "solver/checkpointing.hpp"
#include "store/results/results.hpp"
#include "store/results/results_folder.hpp"
#include "support/system/environment.hpp"
#include "support/text/json_file.hpp"

namespace starquake {

/// Whoever started a run, which prints nothing by itself.
class Listener {
 public:
  virtual ~Listener() = default;

  /// All ranks call it together.
  virtual void warn_together(const Warnings& warnings) = 0;
  virtual void warn(const std::string& warning) = 0;
  virtual void note(std::string_view /*label*/, const std::string& /*text*/) {}

  virtual void start(const RunSetup& /*setup*/) {}
  virtual void follow(const Progress& progress) = 0;
  virtual void end() {}

  [[nodiscard]] virtual bool wants_to_stop() = 0;
  /// Since the last call.
  [[nodiscard]] virtual bool wants_checkpoint() { return false; }
};

/// Throws InputError unless all ranks have been given the same work.
void require_same_work(std::uint64_t fingerprint, const Ranks& ranks);

class Computation {
 public:
  /// Plans it, and takes the folder if there is one. All that can be refused is refused here. The
  /// scenario, the listener and the ranks must outlive it. A run that resumes may change the
  /// scenario to what it began with.
  Computation(Scenario& scenario, Choices choices, const Warnings& warnings, Listener& listener,
              const Ranks& ranks);
  Computation(const Computation&) = delete;
  Computation& operator=(const Computation&) = delete;
  ~Computation();

  [[nodiscard]] const RunSetup& setup() const { return planned_->setup; }

  /// The arguments are those of starquake::solve().
  Results solve(int warm_up_steps, const Keeping* keeping = nullptr);
  /// The same with checkpoints, and with all the scenario's outputs staged. It needs the folder.
  Results solve_into_folder();
  /// Writes what was staged and run.json, with the keys of `more`, and returns that text. For the
  /// first rank.
  std::string conclude(const Results& results, const Json& more = Json::object());

 private:
  void start_afresh();
  void resume();
  void require_disk_room();
  /// For what is not worth the run's results: if it throws, conclude() fails once they are written.
  void attempt(const std::string& what, const std::function<void()>& action);

  Scenario& scenario_;
  Choices choices_;
  Listener& listener_;
  const Ranks& ranks_;
  ScopedEnvironment environment_;
  std::optional<Planned> planned_;
  std::optional<ResultsFolder> output_;  // on the first rank
  std::optional<CheckpointFolder> checkpoints_;
  std::vector<std::string> failures_;
  bool has_noted_overwrite_ = false;
};

}  // namespace starquake
