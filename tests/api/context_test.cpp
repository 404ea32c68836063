// Surveys in the library, and what a context keeps from one call to the next.

#include <fmt/format.h>
#include <starquake.hpp>

#include <atomic>
#include <ctime>
#include <fstream>
#include <set>
#include <thread>

#include "api/run_workflow.hpp"
#include "api/survey_workflow.hpp"
#include "formats/case/case_file.hpp"
#include "tests/helpers/commands.hpp"

namespace starquake::test {
namespace {

using testing::HasSubstr;

constexpr const char* kShots = R"(
model = { vs = 'vs.f32', shape = [2, 2, 2], spacing = 2400, corner = [0, 0, 0], derive = 'brocher' }
attenuation = { qs = 50 }
domain = { x = [0, 2400], y = [0, 1200], depth = 600, spacing = 100 }
time = { duration = 1.5 }
boundaries = { absorbing_cells = 4 }
receiver = [{ name = "A", position = [1230, 640, 0] }]
[[shot]]
name = "s"
line = { from = [750, 500, 50], to = [1650, 730, 50], count = 3 }
force = [0, 1e8, 1e9]
time_function = { shape = "gaussian", sigma = 0.3, delay = 1.2 }
)";

class Shots : public Commands {
 protected:
  Shots() { put_model("vs.f32", 1500); }

  void put_model(const char* file, float vs_at_corner) {
    const std::array<float, 8> vs{vs_at_corner, 2500, 1600, 2600, 1700, 2700, 1800, 2800};
    put(file, {reinterpret_cast<const char*>(vs.data()), sizeof vs});
  }
  Case load(const std::string& more = "") {
    put("shots.toml", kShots + more);
    return Case::load(at("shots.toml"));
  }

  const Options on_cores{.cpus = 2, .gpus = 0};
};

using LibrarySurveys = Shots;
using Contexts = Shots;

/// The system's numbers of the threads that StarPU has named as its CPU workers.
std::set<std::string> workers() {
  std::set<std::string> threads;
  for (const std::filesystem::path& thread : list_folder("/proc/self/task")) {
    std::string name;
    std::getline(std::ifstream(thread / "comm"), name);
    if (name.starts_with("CPU ")) threads.insert(thread.filename());
  }
  return threads;
}

TEST_F(LibrarySurveys, GiveTheProgramsAnswer) {
  const Case shots = load("[survey]\naperture = 620");
  const Json expected = json_of({"survey", "shots.toml", "-o", "out"});
  const SurveyResult stored = survey(shots, {.output = at("own")});
  EXPECT_EQ(fmt::format("{:016x}", stored.checksum), expected["checksum"]);
  EXPECT_EQ(Json::parse(stored.json)["files"], expected["files"]);
  EXPECT_TRUE(read_file(at("own/survey.sgy")) == read_file(at("out/survey.sgy")));
  EXPECT_TRUE(stored.shots.at(0).seismograms.empty());

  const SurveyResult held = survey(shots);
  EXPECT_EQ(held.checksum, stored.checksum);
  ASSERT_EQ(held.shots.size(), 3);
  for (const SurveyResult::Shot& shot : held.shots) {
    const Result alone = run(shots.shot(shot.name));
    EXPECT_EQ(alone.checksum, run(Case::load(at("shots.toml"), shot.name)).checksum);
    EXPECT_EQ(shot.seismograms.at(0).channels[2].samples, alone.seismograms[0].channels[2].samples);
  }
}

TEST_F(LibrarySurveys, StopAndResume) {
  const Case shots = load();
  Options options{.cpus = 1, .gpus = 0, .output = at("out")};
  options.progress = [](const Status& status) { return status.shots_done == 0; };
  EXPECT_THROW(survey(shots, options), Stopped);

  Status last;
  options.progress = [&](const Status& status) { return last = status, true; };
  options.resume = true;
  const SurveyResult resumed = survey(shots, options);
  EXPECT_GE(Json::parse(resumed.json)["shots_resumed"], 1);
  EXPECT_EQ(resumed.checksum, survey(shots).checksum);
  EXPECT_EQ(last.shots_done, 3);
  EXPECT_EQ(last.steps_done, last.steps);
}

TEST_F(LibrarySurveys, TakeTheShotsAndRunsTheSources) {
  const Case shots = load();
  EXPECT_THAT(error_of<BadInput>([&] { run(shots); }), HasSubstr("--shot"));
  EXPECT_THAT(error_of<BadInput>([&] { survey(Case::parse(kCase)); }), HasSubstr("shot"));
  EXPECT_THAT(error_of<BadInput>([&] { survey(shots.shot("s0001")); }), HasSubstr("single shot"));
  EXPECT_THAT(error_of<BadInput>([&] { return shots.shot("s1"); }), HasSubstr("no shot 's1'"));

  const Case both = load(
      "[[source]]\nposition = [900, 600, 300]\nforce = [0, 0, 1e9]\n"
      "time_function = { shape = 'gaussian', sigma = 0.3 }");
  EXPECT_EQ(run(both).seismograms.size(), 1);
  EXPECT_EQ(survey(both).checksum, survey(shots).checksum);
}

TEST_F(Contexts, GiveTheAnswersOfRunsWithoutOne) {
  const Case whole = load();
  const Case cropped = load("[survey]\naperture = 620");
  put_model("other.f32", 1550);
  std::filesystem::rename(at("other.f32"), at("vs.f32"));
  const std::vector<Case> cases{whole.shot("s0001"),   whole.shot("s0003"),  cropped.shot("s0002"),
                                cropped.shot("s0003"), load().shot("s0003"), Case::parse(kCase)};
  std::vector<std::uint64_t> expected;
  expected.reserve(cases.size());
  for (const Case& one : cases) expected.push_back(run(one).checksum);
  const std::uint64_t of_survey = survey(cropped).checksum;

  Context context;
  for (const Options& options : {Options{}, Options{.scheduler = "lws", .block_size = {{9, 20}}}}) {
    for (std::size_t n = 0; n < cases.size(); ++n)
      EXPECT_EQ(context.run(cases[n], options).checksum, expected[n]) << n;
    EXPECT_EQ(context.survey(cropped, options).checksum, of_survey);
  }
}

TEST_F(Contexts, KeepTheirWorkersWhilePlansAllow) {
  const Case shots = load();
  const Case scenario = Case::parse(kCase);
  Context context;
  context.run(scenario, on_cores);
  const std::set<std::string> first = workers();
  EXPECT_EQ(first.size(), 2);
  context.survey(shots, on_cores);
  context.run(scenario, {.cpus = 2, .gpus = 0, .block_size = {{9, 20}}, .output = at("out")});
  EXPECT_EQ(workers(), first);

  context.run(scenario, {.cpus = 1, .gpus = 0});
  EXPECT_EQ(workers().size(), 1);
  context.run(scenario, {.cpus = 2, .gpus = 0, .calibrate = true});
  EXPECT_EQ(workers().size(), 2);
  EXPECT_NE(workers(), first);
  for (const char* name : {"traced", "again"}) {
    context.run(scenario, {.gpus = 0, .output = at(name), .trace = true});
    EXPECT_EQ(call({"trace", name}).status, 0);
  }
}

TEST_F(Contexts, LeaveTheProcessAloneBetweenCalls) {
  const Case scenario = Case::parse(kCase);
  std::uint64_t checksum = 0;
  {
    Context context;
    checksum = context.run(scenario, {.cpus = 2, .gpus = 0, .scheduler = "eager"}).checksum;
    EXPECT_EQ(environment_variable("STARPU_HOSTNAME"), std::nullopt);
    const std::clock_t before = std::clock();
    std::this_thread::sleep_for(std::chrono::milliseconds(300));
    EXPECT_LT(std::clock() - before, CLOCKS_PER_SEC / 20);

    EXPECT_THAT(error_of<Error>([&] { run(scenario); }), HasSubstr("Context is open"));
    Options options{.progress = [&](const Status&) { return context.run(scenario).seconds > 0; }};
    EXPECT_THAT(error_of<Error>([&] { context.run(scenario, options); }), HasSubstr("another run"));
    EXPECT_EQ(context.run(scenario).checksum, checksum);
  }
  EXPECT_EQ(run(scenario).checksum, checksum);
}

/// A gridded medium that counts the points that are read from it.
struct CountingMedium final : Medium {
  void sample(const SampleBox& box, std::span<Material> values) const override {
    points_read += values.size();
    real->sample(box, values);
  }
  [[nodiscard]] MediumBounds bounds() const override { return real->bounds(); }
  [[nodiscard]] std::uint64_t fingerprint() const override { return real->fingerprint(); }

  std::shared_ptr<const Medium> real;
  mutable std::atomic<std::size_t> points_read = 0;
};

struct Nobody final : Listener {
  void warn(const std::string& /*warning*/) override {}
  void follow(const Status& /*status*/) override {}
  void conclude(const std::string& /*json*/, const std::string& /*summary*/) override {}
  bool wants_to_stop() override { return false; }
};

TEST_F(Contexts, BuildAMediumOnce) {
  constexpr std::size_t kNodes = std::size_t{25} * 13 * 7;
  Warnings ignored;
  Survey shots = parse_survey(kShots, at("shots.toml"), Use::survey, ignored);
  const auto medium = std::make_shared<CountingMedium>();
  medium->real = std::exchange(shots.common.medium, medium);
  Resources resources(Ranks::alone(), Engine::Keeps::any_medium);
  Nobody nobody;
  const Workflow::Call call{resources, nobody, on_cores};

  RunWorkflow(shots.scenario_of(0), call).perform();
  EXPECT_GE(medium->points_read.exchange(0), kNodes);
  RunWorkflow(shots.scenario_of(1), call).perform();
  SurveyWorkflow(shots, call).perform();
  EXPECT_LT(medium->points_read, kNodes);  // only around the sources
}

}  // namespace
}  // namespace starquake::test

/// FxT loses 10 kB each time that it starts again in a process, and has no call that frees them.
[[gnu::visibility("default")]] const char* known_leaks() __asm__("__lsan_default_suppressions");
const char* known_leaks() { return "leak:fxt_setinfos\nleak:fxt_get_cpu_info\n"; }
