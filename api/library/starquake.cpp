#include "api/include/starquake.hpp"

#include <fmt/format.h>

#include <atomic>
#include <cmath>
#include <memory>
#include <utility>

#include "api/computation.hpp"
#include "api/library/recipe.hpp"
#include "formats/case/case_file.hpp"
#include "formats/case/validator.hpp"
#include "mesh/grid.hpp"
#include "runtime/machine.hpp"
#include "schedulers/planner/planner.hpp"
#include "support/text/suggest.hpp"
#include "support/version.hpp"

namespace starquake {
namespace {

/// Only the header's exceptions, and the caller's own, leave the library.
template <class Action>
auto with_public_errors(const Action& action) {
  try {
    return action();
  } catch (const InputError& error) {
    throw BadInput(error.what());
  } catch (const Interrupted&) {
    throw Stopped("the progress callback stopped the run");
  } catch (const RunError& error) {
    throw Error(error.what());
  }
}

void require_within(const char* name, std::optional<int> value, int least, int most) {
  if (!value || (*value >= least && *value <= most)) return;
  throw InputError(fmt::format("options.{} = {} must be from {} to {}", name, *value, least, most));
}

Choices choices_of(const Options& options) {
  require_within("cpus", options.cpus, 0, build_features().max_cpus);
  require_within("gpus", options.gpus, 0, kMaxGpus);
  require_within("wavefront", options.wavefront, 0, kMaxWavefront);
  for (const int size : options.block_size.value_or(Extent{1, 1}))
    require_within("block_size", size, 1, kMaxAxisPoints);
  for (const std::optional<double> cap : {options.gpu_memory, options.host_memory}) {
    if (cap && !(*cap > 0 && std::isfinite(*cap)))
      throw InputError(fmt::format("a memory cap of {} bytes is not a size", *cap));
  }
  if (options.scheduler) one_of("options.scheduler", *options.scheduler, scheduler_names());
  if (options.output == std::filesystem::path()) throw InputError("options.output is empty");
  if (options.resume && (options.overwrite || !options.output))
    throw InputError("options.resume needs an output, and excludes overwrite");
  return {.request = {.block_size = options.block_size,
                      .scheduler = options.scheduler,
                      .cpus = options.cpus,
                      .gpus = options.gpus,
                      .wavefront = options.wavefront,
                      .gpu_memory = options.gpu_memory,
                      .host_memory = options.host_memory,
                      .saved_models = options.tuning},
          .scratch = options.scratch,
          .folder = options.output,
          .overwrite = options.overwrite,
          .resume = options.resume};
}

class Caller final : public Listener {
 public:
  explicit Caller(const Options& options) : options_(options) {}

  void warn_together(const Warnings& more) override {
    warnings_.insert(warnings_.end(), more.begin(), more.end());
  }
  void warn(const std::string& warning) override { warnings_.push_back(warning); }
  void start(const RunSetup& setup) override { steps_ = setup.steps; }
  void follow(const Progress& progress) override {
    if (!options_.progress || stops_) return;
    stops_ = !options_.progress({progress.steps_done, steps_, progress.peak});
  }
  bool wants_to_stop() override { return stops_; }

  [[nodiscard]] const Warnings& warnings() const { return warnings_; }

 private:
  const Options& options_;
  int steps_ = 0;
  bool stops_ = false;
  Warnings warnings_;
};

/// StarPU is one per process.
auto take_turn() {
  static std::atomic_flag is_running;
  if (is_running.test_and_set()) throw Error("another run is under way in this process");
  const auto release = [](std::atomic_flag* flag) { flag->clear(); };
  return std::unique_ptr<std::atomic_flag, decltype(release)>(&is_running);
}

void hand_over(Results& results, const Domain& domain, Result& result) {
  for (Seismogram& one : results.seismograms) {
    result.seismograms.push_back({one.name, one.start, one.interval});
    for (Channel& channel : one.channels)
      result.seismograms.back().channels.push_back({channel.name, std::move(channel.samples)});
  }
  PeakMotion& peaks = results.peak_motion;
  if (peaks.velocity.empty()) return;
  result.peaks = {{domain.nodes[0], domain.nodes[1]},
                  std::move(peaks.velocity),
                  std::move(peaks.acceleration),
                  std::move(peaks.displacement)};
}

}  // namespace

inline namespace v1 {

struct Case::Data {
  Warnings warnings;
  Scenario scenario;
};

std::string_view version() { return kVersion; }

Case::Case(std::shared_ptr<const Data> data) : data_(std::move(data)) {}

Case Case::load(const std::filesystem::path& file, const std::optional<std::string>& shot) {
  auto data = std::make_shared<Data>();
  with_public_errors(
      [&] { data->scenario = read_run(file, shot, data->warnings, Ranks::alone()); });
  return Case(std::move(data));
}

Case Case::parse(std::string_view text, const std::filesystem::path& file) {
  auto data = std::make_shared<Data>();
  with_public_errors([&] { data->scenario = parse_case(text, file.string(), data->warnings); });
  return Case(std::move(data));
}

Case Case::make(const Recipe& recipe) {
  auto data = std::make_shared<Data>();
  with_public_errors([&] {
    data->scenario = validate(describe(recipe), Use::sources, data->warnings).scenario_of(0);
  });
  return Case(std::move(data));
}

std::array<int, 3> Case::grid() const { return Grid(data_->scenario).size; }
int Case::steps() const { return data_->scenario.steps; }
double Case::time_step() const { return data_->scenario.time_step; }
double Case::max_frequency() const { return data_->scenario.max_frequency(); }
const std::vector<std::string>& Case::warnings() const { return data_->warnings; }

Result run(const Case& scenario, const Options& options) {
  const auto turn = take_turn();
  return with_public_errors([&] {
    Scenario own = scenario.data_->scenario;
    Caller caller(options);
    Computation computation(own, choices_of(options), scenario.data_->warnings, caller,
                            Ranks::alone());
    Results results =
        options.output ? computation.solve_into_folder() : computation.solve(/*warm_up_steps=*/0);
    Result result{.checksum = results.checksum,
                  .seconds = results.seconds,
                  .updates_per_second = results.updates_per_second(computation.setup()),
                  .json = computation.conclude(results),
                  .warnings = caller.warnings()};
    hand_over(results, own.domain, result);
    return result;
  });
}

}  // namespace v1
}  // namespace starquake
