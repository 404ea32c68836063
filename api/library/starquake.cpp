#include "api/include/starquake.hpp"

#include <memory>
#include <utility>

#include "api/checked_case.hpp"
#include "api/library/recipe.hpp"
#include "api/run_workflow.hpp"
#include "api/survey_workflow.hpp"
#include "formats/case/case_file.hpp"
#include "formats/case/toml_keys.hpp"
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
    all.push_back({one.name, one.start, one.interval, {}, std::move(one.spectrum)});
    for (Channel& channel : one.channels)
      all.back().channels.push_back({channel.name, std::move(channel.samples)});
  }
  return all;
}

}  // namespace

inline namespace v1 {

struct Case::Data {
  CheckedCase::Shared checked;
};

std::string_view version() { return kVersion; }

Case::Case(std::shared_ptr<const Data> data) : data_(std::move(data)) {}

Case Case::load(const std::filesystem::path& file, const std::optional<std::string>& shot) {
  return with_public_errors([&] {
    if (!shot) return parse(read_text(file), file);
    auto one = std::make_shared<CheckedCase>();
    one->scenario = read_run(file, shot, one->warnings, Ranks::alone());
    return Case(std::make_shared<Data>(Data{one}));
  });
}

Case Case::parse(std::string_view text, const std::filesystem::path& file) {
  return with_public_errors([&] {
    return Case(std::make_shared<Data>(Data{CheckedCase::of(describe_toml(text, file.string()))}));
  });
}

Case Case::make(const Recipe& recipe) {
  return with_public_errors(
      [&] { return Case(std::make_shared<Data>(Data{CheckedCase::of(describe(recipe))})); });
}

Case Case::shot(const std::string& name) const {
  return with_public_errors([&] {
    return Case(std::make_shared<Data>(Data{CheckedCase::shot_of(data_->checked, name)}));
  });
}

std::array<int, 3> Case::grid() const {
  const Scenario& scenario = data_->checked->scenario;
  return scenario.zoning.size(scenario.domain, scenario.boundaries);
}
int Case::steps() const { return data_->checked->scenario.steps; }
double Case::time_step() const { return data_->checked->scenario.time_step; }
double Case::max_frequency() const { return data_->checked->scenario.max_frequency(); }
const std::vector<std::string>& Case::warnings() const { return data_->checked->warnings; }

struct Context::Data {
  explicit Data(bool keeps)
      : resources(Ranks::alone(), keeps ? Engine::Keeps::any_medium : Engine::Keeps::nothing) {
    static std::atomic_flag has_context;  // StarPU is one per process
    turn = take_turn(has_context);
  }

  template <class Work>
  auto in_turn(const Work& work) {
    const Turn own = take_turn(is_working);
    return with_public_errors([&] { return resources.guard(work); });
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
    const CheckedCase::Shared data = CheckedCase::for_use(scenario.data_->checked, Use::sources);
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
                      std::move(peaks.displacement),
                      std::move(peaks.spectra)};
    }
    result.checksum = results.checksum;
    result.seconds = results.seconds;
    result.updates_per_second = results.updates_per_second(workflow.setup());
    return result;
  });
}

SurveyResult Context::survey(const Case& shots, const Options& options) {
  return data_->in_turn([&] {
    const CheckedCase::Shared data = CheckedCase::for_use(shots.data_->checked, Use::survey);
    SurveyResult result;
    Caller caller(options, result);
    SurveyWorkflow workflow(*data->survey,
                            {data_->resources, caller, checked(options), data->warnings});
    workflow.perform();

    SurveyResults& results = workflow.results();
    if (options.output) results.kept.clear();
    for (std::size_t n = 0; n < results.shots.size(); ++n)
      result.shots.push_back({data->survey->shots[n].name, results.shots[n].checksum,
                              hand_over(results.kept[n].seismograms)});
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
