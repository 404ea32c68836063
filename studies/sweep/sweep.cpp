#include "studies/sweep/sweep.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <chrono>
#include <csignal>
#include <set>

#include "runtime/model_folder.hpp"
#include "schedulers/planner/planner.hpp"
#include "store/common/replacement.hpp"
#include "store/common/result_files.hpp"
#include "support/system/environment.hpp"
#include "support/system/files.hpp"
#include "support/system/process.hpp"
#include "support/text/text.hpp"

namespace starquake {
namespace {

namespace fs = std::filesystem;

using Words = std::vector<std::string>;
using Failure = SweepFile::Failure;

constexpr const char* kSweepFile = "sweep.json";
constexpr const char* kRuns = "runs";

/// "scheduler=lws" and so on, for the values that are not left to the planner.
Words assignments(const std::vector<Sweep::Axis>& axes, const Words& values, char equals) {
  Words words;
  for (std::size_t n = 0; n < axes.size(); ++n) {
    if (values[n] != kAuto) words.push_back(axes[n].flag + equals + values[n]);
  }
  return words;
}

class Sweeper {
 public:
  Sweeper(const Sweep& sweep, const fs::path& folder, const SweepWatcher& watcher)
      : sweep_(sweep), folder_(fs::absolute(folder)), watcher_(watcher), file_{sweep.identity} {}

  /// Takes up what an earlier attempt left.
  void open(const Place& place) {
    create_directories(folder_);
    remove_staging_folders(folder_);
    if (exists(folder_ / kSweepFile)) file_ = read_sweep_file(folder_ / kSweepFile);
    if (file_.identity != sweep_.identity) {
      throw InputError(place,
                       fmt::format("this folder holds another sweep ({}). Choose another, or "
                                   "add --overwrite to replace it.",
                                   file_.identity));
    }
    write_sweep_file(folder_ / kSweepFile, file_);
  }

  std::vector<Setting> run() {
    std::vector<Setting> settings = settings_of(sweep_.axes);
    for (Setting& setting : settings) recall(setting);
    const auto done = [&] {
      int count = 0;
      for (const Setting& setting : settings) {
        count += setting.failure ? sweep_.repeats : static_cast<int>(setting.runs.size());
      }
      return count;
    };
    const int all = sweep_.repeats * static_cast<int>(settings.size());
    if (done() < all) calibrate();
    for (int repeat = 0; repeat < sweep_.repeats; ++repeat) {
      for (Setting& setting : settings) {
        if (setting.failure || std::ssize(setting.runs) > repeat) continue;
        if (watcher_.wants_to_stop() || !add_run(setting)) return settings;
        watcher_.on_run(setting, done(), all);
      }
    }
    return settings;
  }

 private:
  [[nodiscard]] fs::path next_folder(const Setting& setting) const {
    const Words parts = assignments(sweep_.axes, setting.values, '=');
    return folder_ / kRuns /
           (parts.empty() ? "default" : fmt::format("{}", fmt::join(parts, ","))) /
           std::to_string(setting.runs.size() + 1);
  }

  void recall(Setting& setting) {
    try {
      while (std::ssize(setting.runs) < sweep_.repeats && exists(next_folder(setting) / kRunJson)) {
        setting.runs.push_back(read_run_summary(next_folder(setting) / kRunJson));
      }
    } catch (const InputError& error) {
      watcher_.on_warning(fmt::format("{}. It is run again.", error.what()));
    }
    const auto known = file_.failures.find(setting.label);
    if (known == file_.failures.end()) return;
    if (known->second.timeout > 0 && known->second.timeout < sweep_.timeout) {
      file_.failures.erase(known);  // it gets another chance, with more time
      write_sweep_file(folder_ / kSweepFile, file_);
    } else {
      setting.failure = known->second;
    }
  }

  void calibrate() {
    if (sweep_.calibration.empty()) return;
    const TemporaryFolder work(folder_, kStagingPrefix);
    const std::optional<Failure> failure = execute(sweep_.calibration, work.path(), HUGE_VAL);
    if (failure && !watcher_.wants_to_stop()) {
      watcher_.on_warning("the calibration failed, so each run does its own: " + failure->message);
    }
  }

  /// False if it was stopped.
  bool add_run(Setting& setting) {
    Words words = sweep_.command;
    std::optional<std::string> scheduler = environment_variable("STARPU_SCHED");
    for (const std::string& word : assignments(sweep_.axes, setting.values, '=')) {
      words.push_back("--" + word);
      if (word.starts_with("scheduler=")) scheduler = word.substr(word.find('=') + 1);
    }
    if (scheduler && needs_models(*scheduler)) words.emplace_back("--calibrate");
    const fs::path results = next_folder(setting);
    std::error_code ignored;
    remove_all(results, ignored);
    words.insert(words.end(), {"--quiet", "--overwrite", "--output", results});

    // Every run starts from the same rates and models, and teaches the next one nothing.
    const TemporaryFolder work(folder_, kStagingPrefix);
    if (const auto cache = model_cache()) copy_models(*cache, work.path());
    ScopedEnvironment environment;
    environment.set("STARPU_PERF_MODEL_DIR", work.path().string());

    const std::optional<Failure> failure = execute(words, work.path(), sweep_.timeout);
    if (!failure) {
      setting.runs.push_back(read_run_summary(results / kRunJson));
    } else if (watcher_.wants_to_stop()) {
      return false;
    } else {
      setting.failure = file_.failures[setting.label] = *failure;
      write_sweep_file(folder_ / kSweepFile, file_);
    }
    return true;
  }

  static void copy_models(const fs::path& cache, const fs::path& to) {
    for (const char* kind : {"rates", "bus", "codelets"}) {
      std::error_code ignored;  // what is missing is measured again
      copy(cache / kind, to / kind, fs::copy_options::recursive, ignored);
    }
  }

  std::optional<Failure> execute(const Words& words, const fs::path& work, double timeout) {
    constexpr double kGrace = 5;  // seconds to clean up in
    const auto start = std::chrono::steady_clock::now();
    std::optional<double> asked_at;
    ChildProcess child(words, work / "out", work / "err");
    const int status = child.wait([&] {
      const double now =
          std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
      if (asked_at && now > *asked_at + kGrace) child.signal(SIGKILL);
      if (asked_at || (now < timeout && !watcher_.wants_to_stop())) return;
      asked_at = now;
      child.signal(SIGTERM);
    });
    if (asked_at)
      return Failure{fmt::format("stopped at the time limit of {:g} s", timeout), timeout};

    Failure failure{"it ended with " + describe_status(status)};
    for_each_line(read_file(work / "err"), [&](std::string_view line, int) {
      const std::string text(trim(line.substr(line.find(':') + 1)));
      if (line.starts_with("error:")) failure.message = text;
      if (line.starts_with("warning:") && warned_.insert(text).second) watcher_.on_warning(text);
    });
    return status == 0 ? std::nullopt : std::optional(failure);
  }

  const Sweep& sweep_;
  fs::path folder_;
  const SweepWatcher& watcher_;
  SweepFile file_;
  std::set<std::string> warned_;
};

}  // namespace

std::optional<Spread> Setting::spread(
    const std::function<std::optional<double>(const RunSummary&)>& figure) const {
  std::vector<double> figures;
  for (const RunSummary& run : runs) {
    if (failure || !figure(run)) return std::nullopt;
    figures.push_back(*figure(run));
  }
  return spread_of(figures);
}

std::optional<Spread> Setting::joules() const {
  // A repeat that was too short for its meter may have fallen back on an assumed power.
  return spread([&](const RunSummary& run) {
    return run.covers == runs.front().covers ? run.joules : std::nullopt;
  });
}

std::vector<Setting> settings_of(const std::vector<Sweep::Axis>& axes) {
  std::vector<Setting> settings(1);
  for (const Sweep::Axis& axis : axes) {
    for (const Setting& shorter : std::exchange(settings, {})) {
      for (const std::string& value : axis.values) {
        settings.emplace_back(shorter).values.push_back(value);
      }
    }
  }
  for (Setting& setting : settings) {
    const Words parts = assignments(axes, setting.values, ' ');
    setting.label = parts.empty() ? "default" : fmt::format("--{}", fmt::join(parts, " --"));
  }
  return settings;
}

fs::path sweep_folder(const Sweep& sweep, const fs::path& folder, bool overwrite) {
  const Place place{folder.string()};
  const bool is_ours = exists(folder / kSweepFile);
  if (!is_ours && exists(folder / kRuns))
    throw InputError(place, "its runs/ is not a sweep's. Choose another folder.");
  const bool has_reports = exists(folder / Sweep::kCsv) || exists(folder / Sweep::kPage);
  if (overwrite) return is_ours || has_reports ? folder / next_replacement_folder(folder) : folder;
  for (const fs::path& name : replacement_folders(folder, kSweepFile)) {
    if (read_sweep_file(folder / name / kSweepFile).identity == sweep.identity)
      return folder / name;
  }
  if (!is_ours && has_reports) {
    throw InputError(place,
                     "this folder holds a sweep's table or page. Choose another, or add "
                     "--overwrite to replace them.");
  }
  return folder;
}

std::vector<Setting> run_sweep(const Sweep& sweep, const fs::path& folder,
                               const SweepWatcher& watcher) {
  Sweeper sweeper(sweep, folder, watcher);
  sweeper.open({folder.string()});
  return sweeper.run();
}

void replace_sweep(const fs::path& folder, const fs::path& subfolder) {
  Replacement replacement(folder);
  std::vector<fs::path> obsolete = replacement_folders(folder, kSweepFile);
  obsolete.emplace_back(kRuns);
  for (const fs::path& part : obsolete) {
    for (const fs::path& name : names_below(folder, part)) replacement.remove(name);
  }
  for (const char* part : {kRuns, kSweepFile, Sweep::kPage, Sweep::kCsv}) {
    for (const fs::path& name : names_below(folder / subfolder, part)) {
      if (is_regular_file(folder / subfolder / name)) replacement.move(subfolder / name, name);
    }
  }
  replacement.commit();
}

}  // namespace starquake
