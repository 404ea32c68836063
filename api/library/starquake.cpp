#include "api/include/starquake.hpp"

#include <fmt/format.h>

#include <cmath>
#include <memory>
#include <utility>

#include "api/library/recipe.hpp"
#include "api/run_workflow.hpp"
#include "api/survey_workflow.hpp"
#include "formats/case/case_file.hpp"
#include "formats/case/toml_keys.hpp"
#include "formats/case/validator.hpp"
#include "runtime/machine.hpp"
#include "schedulers/planner/planner.hpp"
#include "support/text/suggest.hpp"
#include "support/text/text.hpp"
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

/// The program checks its flags as it reads them, under their own names.
const Options& checked(const Options& options) {
  require_within("cpus", options.cpus, 0, build_features().max_cpus);
  require_within("gpus", options.gpus, 0, kMaxGpus);
  require_within("wavefront", options.wavefront, 0, kMaxWavefront);
  require_within("cpu_tile", options.cpu_tile, 1, kMaxAxisPoints);
  for (const int size : options.block_size.value_or(Extent{1, 1}))
    require_within("block_size", size, 1, kMaxAxisPoints);
  for (const std::optional<double> cap : {options.gpu_memory, options.host_memory}) {
    if (cap && !(*cap > 0 && std::isfinite(*cap)))
      throw InputError(fmt::format("a memory cap of {} bytes is not a size", *cap));
  }
  if (const std::optional<double>& watts = options.assume_watts;
      watts && !(*watts > 0 && std::isfinite(*watts)))
    throw InputError(fmt::format("options.assume_watts = {} must be positive", *watts));
  if (options.scheduler) one_of("options.scheduler", *options.scheduler, scheduler_names());
  if (options.output == std::filesystem::path()) throw InputError("options.output is empty");
  if (options.resume && (options.overwrite || !options.output))
    throw InputError("options.resume needs an output, and excludes overwrite");
  return options;
}

/// Gives the warnings and run.json to a Result or a SurveyResult.
template <class Outcome>
class Caller final : public Listener {
 public:
  Caller(const Options& options, Outcome& outcome) : options_(options), outcome_(outcome) {}

  void warn(const std::string& warning) override { outcome_.warnings.push_back(warning); }
  void follow(const Status& status) override {
    if (options_.progress && !stops_) stops_ = !options_.progress(status);
  }
  void conclude(const std::string& json, const std::string& /*summary*/) override {
    outcome_.json = json;
  }
  bool wants_to_stop() override { return stops_; }

 private:
  const Options& options_;
  Outcome& outcome_;
  bool stops_ = false;
};

struct Clear {
  void operator()(std::atomic_flag* flag) const { flag->clear(); }
};
using Turn = std::unique_ptr<std::atomic_flag, Clear>;

Turn take_turn(std::atomic_flag& is_taken) {
  if (is_taken.test_and_set())
    throw Error("another run is under way in this process, or a Context is open");
  return Turn(&is_taken);
}

std::vector<Result::Seismogram> hand_over(std::vector<Seismogram>& seismograms) {
  std::vector<Result::Seismogram> all;
  for (Seismogram& one : seismograms) {
    all.push_back({one.name, one.start, one.interval});
    for (Channel& channel : one.channels)
      all.back().channels.push_back({channel.name, std::move(channel.samples)});
  }
  return all;
}

}  // namespace

inline namespace v1 {

/// A case may have both sources and shots. It is validated for the sources if it has any, and for
/// the other use when that is called for.
struct Case::Data {
  using Shared = std::shared_ptr<const Data>;

  static Shared validated(const std::shared_ptr<const Description>& keys, Use use) {
    auto data = std::make_shared<Data>();
    data->keys = keys;
    Survey survey = validate(*keys, use, data->warnings);
    data->scenario = survey.largest();
    if (use == Use::survey) data->survey = std::move(survey);
    return data;
  }
  static Shared validated(Description keys) {
    const Use use = keys.shot && !keys.source ? Use::survey : Use::sources;
    return validated(std::make_shared<const Description>(std::move(keys)), use);
  }
  static Shared for_use(const Shared& data, Use use) {
    if (data->survey.has_value() == (use == Use::survey)) return data;
    if (!data->keys) throw InputError("this case is a single shot, and no survey");
    return validated(data->keys, use);
  }

  std::shared_ptr<const Description> keys;  // null for a single shot
  Warnings warnings;
  Scenario scenario;
  std::optional<Survey> survey;
};

std::string_view version() { return kVersion; }

Case::Case(std::shared_ptr<const Data> data) : data_(std::move(data)) {}

Case Case::load(const std::filesystem::path& file, const std::optional<std::string>& shot) {
  return with_public_errors([&] {
    if (!shot) return parse(read_text(file), file);
    auto data = std::make_shared<Data>();
    data->scenario = read_run(file, shot, data->warnings, Ranks::alone());
    return Case(std::move(data));
  });
}

Case Case::parse(std::string_view text, const std::filesystem::path& file) {
  return with_public_errors(
      [&] { return Case(Data::validated(describe_toml(text, file.string()))); });
}

Case Case::make(const Recipe& recipe) {
  return with_public_errors([&] { return Case(Data::validated(describe(recipe))); });
}

Case Case::shot(const std::string& name) const {
  return with_public_errors([&] {
    const Data::Shared all = Data::for_use(data_, Use::survey);
    return Case(
        std::make_shared<Data>(Data{nullptr, all->warnings, scenario_of_shot(*all->survey, name)}));
  });
}

std::array<int, 3> Case::grid() const {
  const Scenario& scenario = data_->scenario;
  return scenario.zoning.size(scenario.domain, scenario.boundaries);
}
int Case::steps() const { return data_->scenario.steps; }
double Case::time_step() const { return data_->scenario.time_step; }
double Case::max_frequency() const { return data_->scenario.max_frequency(); }
const std::vector<std::string>& Case::warnings() const { return data_->warnings; }

struct Context::Data {
  explicit Data(bool keeps) : resources(Ranks::alone(), keeps) {
    static std::atomic_flag has_context;  // StarPU is one per process
    turn = take_turn(has_context);
  }

  template <class Work>
  auto in_turn(const Work& work) {
    const Turn own = take_turn(is_working);
    return with_public_errors([&] {
      try {
        return work();
      } catch (const RunError&) {
        resources.engine().stop();  // the devices may be in any state
        throw;
      }
    });
  }

  Turn turn;
  Resources resources;
  std::atomic_flag is_working;
};

Context::Context() : Context(/*keeps=*/true) {}
Context::Context(bool keeps) : data_(std::make_unique<Data>(keeps)) {}
Context::~Context() = default;

Result Context::run(const Case& scenario, const Options& options) {
  return data_->in_turn([&] {
    const Case::Data::Shared data = Case::Data::for_use(scenario.data_, Use::sources);
    Result result;
    Caller caller(options, result);
    RunWorkflow workflow(data->scenario,
                         {data_->resources, caller, checked(options), data->warnings});
    workflow.perform();

    Results& results = workflow.results();
    result.seismograms = hand_over(results.seismograms);
    if (PeakMotion& peaks = results.peak_motion; !peaks.velocity.empty()) {
      const std::array<int, 3>& nodes = data->scenario.domain.nodes;
      result.peaks = {{nodes[0], nodes[1]},
                      std::move(peaks.velocity),
                      std::move(peaks.acceleration),
                      std::move(peaks.displacement)};
    }
    result.checksum = results.checksum;
    result.seconds = results.seconds;
    result.updates_per_second = results.updates_per_second(workflow.setup());
    return result;
  });
}

SurveyResult Context::survey(const Case& shots, const Options& options) {
  return data_->in_turn([&] {
    const Case::Data::Shared data = Case::Data::for_use(shots.data_, Use::survey);
    SurveyResult result;
    Caller caller(options, result);
    SurveyWorkflow workflow(*data->survey,
                            {data_->resources, caller, checked(options), data->warnings});
    workflow.perform();

    SurveyResults& results = workflow.results();
    if (options.output) results.seismograms.clear();
    for (std::size_t n = 0; n < results.shots.size(); ++n)
      result.shots.push_back({data->survey->shots[n].name, results.shots[n].checksum,
                              hand_over(results.seismograms[n])});
    result.checksum = results.checksum();
    result.seconds = results.seconds;
    result.updates_per_second = results.updates / results.seconds;
    return result;
  });
}

Result run(const Case& scenario, const Options& options) {
  return Context(/*keeps=*/false).run(scenario, options);
}

SurveyResult survey(const Case& shots, const Options& options) {
  return Context(/*keeps=*/false).survey(shots, options);
}

}  // namespace v1
}  // namespace starquake
