#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "schedulers/planner/tuning.hpp"
#include "store/results/run_summary.hpp"
#include "store/studies/sweep_file.hpp"
#include "support/error.hpp"
#include "support/numerics/spread.hpp"

namespace starquake {

struct Sweep {
  /// What its reports are called in its folder.
  static constexpr const char* kCsv = "sweep.csv";
  static constexpr const char* kPage = "sweep.html";

  struct Axis {
    std::string flag;  // without its dashes
    std::vector<std::string> values;
  };

  std::string name;                  // of the problem, for people
  std::string identity;              // equal for sweeps whose runs may be mixed
  std::vector<std::string> command;  // the program and all that its runs have in common
  /// Measures the machine once, before any run; empty if each run does that itself.
  std::vector<std::string> calibration;
  std::vector<Axis> axes;
  int repeats = 1;
  double timeout = 0;  // seconds, for each run's process
};

/// One combination of the axes' values, and what came of it.
struct Setting {
  std::vector<std::string> values;  // by axis
  std::string label;                // "--scheduler lws --cpus 2", or "default"
  std::vector<RunSummary> runs;
  std::optional<SweepFile::Failure> failure;

  /// Nothing if it has failed, or a run lacks the figure.
  [[nodiscard]] std::optional<Spread> spread(
      const std::function<std::optional<double>(const RunSummary&)>& figure) const;
  [[nodiscard]] std::optional<Spread> seconds() const { return spread(&RunSummary::seconds); }
  [[nodiscard]] std::optional<Spread> idle() const { return spread(&RunSummary::idle); }
  [[nodiscard]] std::optional<Spread> joules() const;
  [[nodiscard]] std::optional<Spread> rate() const {
    return spread([](const RunSummary& run) { return run.updates_per_second(); });
  }
};

/// The last axis varies fastest.
std::vector<Setting> settings_of(const std::vector<Sweep::Axis>& axes);

struct SweepWatcher {
  std::function<bool()> wants_to_stop;
  /// After each new run, with how many are done or given up, and how many there are.
  std::function<void(const Setting&, int done, int all)> on_run;
  std::function<void(const std::string&)> on_warning;
};

/// Where a sweep's runs go: to the folder or, while it is to overwrite an earlier sweep, to a
/// subfolder. Throws InputError if the folder holds other results, and they are to stay.
std::filesystem::path sweep_folder(const Sweep& sweep, const std::filesystem::path& folder,
                                   bool overwrite);

/// Makes the runs that such a folder lacks, each in a process of its own. The settings take turns,
/// so that a machine's drift touches all alike. Throws InputError if it holds another sweep.
std::vector<Setting> run_sweep(const Sweep& sweep, const std::filesystem::path& folder,
                               const SweepWatcher& watcher);

/// Puts a finished sweep from its subfolder in the place of the earlier one. Throws RunError.
void replace_sweep(const std::filesystem::path& folder, const std::filesystem::path& subfolder);

}  // namespace starquake
