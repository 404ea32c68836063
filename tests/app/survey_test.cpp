#include <array>
#include <chrono>
#include <cstddef>
#include <filesystem>
#include <set>
#include <string>
#include <thread>
#include <vector>

#include "store/results/manifest_file.hpp"
#include "tests/helpers/commands.hpp"
#include "tests/helpers/lab.hpp"
#include "tests/helpers/launcher.hpp"
#include "traces/trace_folder.hpp"

namespace starquake::test {
namespace {

using testing::HasSubstr;

constexpr const char* kLayered = "layer = [{ top = 0, vp = 3000, vs = 1600, density = 2200 }]\n";
constexpr const char* kGridded =
    "model = { vs = 'vs.f32', shape = [2, 2, 2], spacing = 2400, corner = [0, 0, 0], derive = "
    "'brocher' }\n"
    "attenuation = { qs = 50 }\n";

constexpr const char* kSurvey = R"({}
[domain]
x = [0, 2400]
y = [0, 1200]
depth = 600
spacing = 100
[time]
duration = {}
[boundaries]
absorbing_cells = 4
[[receiver]]
name = "fixed"
position = [1230, 640, 0]
[[receiver]]
name = "S"
relative = true
line = {{ from = [-450, 0, 0], to = [450, 0, 0], count = 2 }}
[[shot]]
name = "s"
line = {{ from = [150, 500, 50], to = [2250, 730, 50], count = {} }}
force = [0, 1e8, 1e9]
time_function = {{ shape = "gaussian", sigma = 0.3, delay = 1.2 }}
{})";

class Surveys : public Commands {
 protected:
  static constexpr std::size_t kFileHead = 3600;
  static constexpr std::size_t kTraceHead = 240;
  static constexpr std::size_t kTraces = 9;  // of a shot

  Surveys() {
    const std::array<float, 8> vs{1500, 2500, 1600, 2600, 1700, 2700, 1800, 2800};
    put("vs.f32", {reinterpret_cast<const char*>(vs.data()), sizeof vs});
  }

  void put_case(const char* medium, int shots, const std::string& more = "",
                double duration = 1.5) {
    put("case.toml", fmt::format(kSurvey, medium, duration, shots, more));
  }

  /// Those of a SEG-Y file, without the numbers of the traces and of the shot.
  std::vector<std::string> traces_of(const std::string& file, std::size_t count) {
    const std::string bytes = read_file(at(file));
    const std::size_t size = (bytes.size() - kFileHead) / count;
    std::vector<std::string> traces;
    for (std::size_t n = 0; n < count; ++n)
      traces.push_back(bytes.substr(kFileHead + n * size + 20, size - 20));
    return traces;
  }

  void expect_as_their_own_runs(std::size_t shots, const std::vector<Words>& ways,
                                const std::string& prelude = "") {
    std::vector<std::string> expected;
    for (std::size_t shot = 1; shot <= shots; ++shot) {
      json_of({"run", "case.toml", "-o", "one", "--overwrite", "--gpus", "0", "--shot",
               fmt::format("s{:04}", shot)});
      for (const std::string& trace : traces_of("one/seismograms.sgy", kTraces))
        expected.push_back(trace);
    }
    EXPECT_NE(expected[8].find_first_not_of('\0', kTraceHead), std::string::npos);
    for (const Words& flags : ways) {
      EXPECT_EQ(json_of(anywhere + Words{"--overwrite"} + flags, prelude)["shots_done"], shots);
      EXPECT_TRUE(traces_of("out/survey.sgy", shots * kTraces) == expected)
          << testing::PrintToString(flags);
    }
  }

  std::size_t finished() {
    Warnings ignored;
    return read_manifest(at("out/manifest.jsonl"), ignored).entries.size();
  }

  /// Resumes it, and holds it against a survey that was never stopped.
  void expect_only_the_rest_to_run(std::size_t shots) {
    const std::size_t before = finished();
    EXPECT_FALSE(exists(at("out/survey.sgy")));
    const Json json = json_of(resume);
    EXPECT_EQ(json["shots_resumed"], before);
    EXPECT_EQ(json["shots_done"], shots - before);
    EXPECT_EQ(json["checksum"], json_of({"survey", "case.toml", "-o", "whole"})["checksum"]);
    EXPECT_TRUE(read_file(at("out/survey.sgy")) == read_file(at("whole/survey.sgy")));
  }

  const std::string as_segy = "[output]\nformats = ['segy']\n";
  const std::string cropped = as_segy + "[survey]\naperture = 620\n";
  const Words anywhere{"survey", "case.toml", "-o", "out"};
  const Words survey = anywhere + Words{"--gpus", "0"};
  const Words resume = survey + Words{"--resume"};
};

TEST_F(Surveys, EachShotEqualsItsOwnRun) {
  put_case(kLayered, 3, as_segy);
  expect_as_their_own_runs(3, {{"--gpus", "0"}});
  put_case(kGridded, 4, cropped);
  expect_as_their_own_runs(4, {{"--gpus", "0"},
                               {"--gpus", "0", "--cpus", "3", "--block-size", "7x9"},
                               {"--gpus", "0", "--scheduler", "lws"}});
}

TEST_F(Surveys, EachShotOnAGpuEqualsItsOwnRun) {
  SKIP_WITHOUT_GPU();
  const Words on_gpu{"--gpus", "1", "--cpus", "0"};
  for (const char* medium : {kLayered, kGridded}) {
    put_case(medium, 11, cropped);  // more than its slots, so that buffers are used again
    expect_as_their_own_runs(11, {on_gpu, on_gpu + Words{"--block-size", "9"}, {}});
  }
  put_case(kGridded, 3, as_segy + "peak_motion = true");
  expect_as_their_own_runs(3, {on_gpu});
  EXPECT_EQ(Json::parse(read_file(at("out/shots/s0003/run.json")))["checksum"],
            Json::parse(read_file(at("one/run.json")))["checksum"]);
  EXPECT_TRUE(read_file(at("out/shots/s0003/peak_motion.nc")) ==
              read_file(at("one/peak_motion.nc")));
}

TEST_F(Surveys, AShotTooLargeForADeviceGoesOutOfCore) {
  std::string text = fmt::format(kSurvey, kLayered, 0.6, 2, as_segy);
  put("case.toml", text.replace(text.find("spacing = 100"), 13, "spacing = 20"));
  std::vector<Words> ways{{"--gpus", "0", "--host-memory", "8M"}};
  if (!this_machine().gpus.empty()) ways.push_back({"--gpus", "1", "--gpu-memory", "10M"});
  expect_as_their_own_runs(2, ways);

  const Json json = Json::parse(read_file(at("out/run.json")));
  EXPECT_EQ(json["out_of_core"], true);
  EXPECT_EQ(json["devices"].at(0)["name"], "all");
}

TEST_F(Surveys, RanksTakeShotsOnDemand) {
  SKIP_WITHOUT_MPI();
  put_case(kGridded, 6, cropped);
  expect_as_their_own_runs(6, {{}}, on_ranks(2, "tcp"));
  std::set<char> ranks;
  const Json json = Json::parse(read_file(at("out/run.json")));
  for (const Json& shot : json["shots"]) ranks.insert(shot["device"].get<std::string>().back());
  EXPECT_THAT(ranks, testing::ElementsAre('0', '1'));
}

TEST_F(Surveys, ATraceShowsEachShotAsABlock) {
  put_case(kGridded, 4, "", 0.3);
  for (const std::string& prelude : {std::string(), can_launch() ? on_ranks(2) : ""}) {
    json_of(anywhere + Words{"--overwrite", "--trace"}, prelude);
    std::set<int> begun;
    const Timeline timeline = read_trace(at("out/trace"));
    for (const Timeline::Task& task : timeline.tasks) {
      if (task.step == 0) begun.insert(task.block);
    }
    EXPECT_THAT(begun, testing::ElementsAre(0, 1, 2, 3));
    EXPECT_EQ(call({"trace", "out"}).status, 0);
  }
  json_of(anywhere + Words{"--overwrite"});
  EXPECT_FALSE(exists(at("out/trace")));
}

TEST_F(Surveys, SegyioFindsTheGeometryInShotOrder) {
  SKIP_WITHOUT("python-with-readers");
  put_case(kLayered, 3, "[output]\nformats = ['segy', 'csv']");
  json_of(survey);
  const int status =
      ChildProcess({"python-with-readers", project_path("tests/readers/read_survey.py"), at("out")},
                   at("stdout"), at("stderr"))
          .wait();
  EXPECT_EQ(status, 0) << read_file(at("stderr"));
}

TEST_F(Surveys, OtherFormatsGoToAFolderForEachShot) {
  put_case(kGridded, 2,
           "[survey]\naperture = 900\n[output]\nformats = ['csv', 'netcdf']\npeak_motion = "
           "true\nsnapshots = { every = 0.5 }");
  const Json run = json_of({"run", "case.toml", "-o", "one", "--shot", "s0002"});
  for (const Words& flags : {Words{}, Words{"--overwrite", "--scheduler", "eager"}}) {
    json_of(anywhere + flags);
    EXPECT_EQ(Json::parse(read_file(at("out/shots/s0002/run.json")))["checksum"], run["checksum"]);
    for (const std::string file :
         {"seismograms/S0001.csv", "seismograms.nc", "peak_motion.nc", "snapshots.nc"}) {
      EXPECT_TRUE(read_file(at("out/shots/s0002/" + file)) == read_file(at("one/" + file))) << file;
    }
  }
  EXPECT_FALSE(exists(at("out/survey.sgy")));
  remove(at("out/shots/s0001/snapshots.nc"));
  EXPECT_EQ(json_of(resume)["shots_done"], 1);

  put("out/shots/s0001/notes.txt", "mine");
  put_case(kLayered, 1);
  json_of(survey + Words{"--overwrite"});
  EXPECT_THAT(list_folder(at("out/shots")), testing::ElementsAre(at("out/shots/s0001")));
  EXPECT_THAT(list_folder(at("out/shots/s0001")),
              testing::ElementsAre(at("out/shots/s0001/notes.txt")));
}

TEST_F(Surveys, AShotThatFailsLeavesTheOthers) {
  const auto with_last = [&](const std::string& force) {
    put_case(kLayered, 2,
             "[[shot]]\nname = '<b>'\nposition = [900, 600, 50]\nforce = [0, 0, " + force +
                 "]\ntime_function = { shape = 'gaussian', sigma = 0.3 }\n"
                 "[[shot]]\nposition = [0, 0, 0]\nforce = [0, 0, 1]\ntime_function = { shape = "
                 "'gaussian', sigma = 0.3 }");
  };
  with_last("1e60");
  const Outcome outcome = call(survey + Words{"--json"});

  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, testing::ContainsRegex("shot '<b>' failed on .*blew up"));
  EXPECT_THAT(outcome.err, HasSubstr("error: 1 of 4 shots failed"));
  EXPECT_EQ(Json::parse(outcome.out)["shots"][3]["status"], "done");
  EXPECT_THAT(read_file(at("out/report.html")), HasSubstr("&#60;b&#62;"));
  EXPECT_EQ(traces_of("out/survey.sgy", 4 * kTraces)[2 * kTraces][29 - 20], 2);  // dead

  with_last("1e9");
  EXPECT_EQ(json_of(resume)["shots_done"], 1);
  EXPECT_EQ(traces_of("out/survey.sgy", 4 * kTraces)[2 * kTraces][29 - 20], 14);
}

TEST_F(Surveys, KillsLoseNoFinishedShot) {
  put_case(kLayered, 60, "", 4);
  Dice dice(3);
  for (const int signal : {SIGKILL, SIGKILL, SIGTERM, SIGKILL, SIGINT, SIGKILL}) {
    Program program(at("."), resume);
    ASSERT_TRUE(program.wait_for(" of 60: "));
    std::this_thread::sleep_for(std::chrono::microseconds(dice.between(0, 30'000)));
    program.signal(signal);
    const Outcome outcome = program.finish();
    ASSERT_EQ(outcome.status, signal == SIGKILL ? 128 + SIGKILL : 3) << outcome.err;
    EXPECT_GE(finished(), std::stoul(outcome.err.substr(outcome.err.rfind("\nshot ") + 6)));
  }
  expect_only_the_rest_to_run(60);
}

TEST_F(Surveys, KillingARankOrTheLauncherLeavesNoProcess) {
  SKIP_WITHOUT_MPI();
  put_case(kLayered, 100, "", 6);
  for (const int victim : {1, 0, -1}) {
    Program job(at("."), resume, on_ranks(2));
    ASSERT_TRUE(job.wait_for(" of 100: "));
    victim < 0 ? job.signal(SIGKILL)
               : static_cast<void>(kill(id_of_rank(at("."), victim), SIGKILL));
    const Outcome outcome = job.finish();
    EXPECT_NE(outcome.status, 0);
    EXPECT_EQ(survivors(at("."), 2), 0);
    EXPECT_GE(finished(), std::stoul(outcome.err.substr(outcome.err.rfind("\nshot ") + 6)));
  }
  expect_only_the_rest_to_run(100);
}

TEST_F(Surveys, StopWhereTheirModelIsRewritten) {
  // Each shot of a fluid with a density reads its own part, and the cube outgrows the cache.
  std::vector<float> values(std::size_t{4000} * 64 * 60, 2000);
  for (std::size_t n = 59; n < values.size(); n += 60) values[n] = 2400;
  put("cube.f32", {reinterpret_cast<const char*>(values.data()), sizeof(float) * values.size()});
  put("case.toml", R"(physics = "acoustic"
domain = { x = [0, 399900], y = [0, 6300], depth = 5900, spacing = 100 }
time = { duration = 0.2 }
model = { vp = 2000, density = "cube.f32", shape = [4000, 64, 60], spacing = 100 }
survey = { aperture = 200 }
[[shot]]
line = { from = [0, 3000, 500], to = [399900, 3000, 500], count = 4000 }
pressure = 1
time_function = { shape = "ricker", frequency = 1.5 })");
  Program job(at("."), survey + Words{"--cpus", "1"});
  ASSERT_TRUE(job.wait_for("shot 1 of"));
  RandomAccessFile(at("cube.f32"), RandomAccessFile::Mode::update)
      .write(0, std::as_bytes(std::span(values).last(1)));
  const Outcome outcome = job.finish();
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, testing::ContainsRegex(
                               "error: cube.f32: this file has changed.* of 4000 shots are done"));
  EXPECT_FALSE(exists(at("out/run.json")));
}

TEST_F(Surveys, ResumingMendsDamageAndRefusesAnotherCase) {
  put_case(kLayered, 4);
  json_of(survey + Words{"--cpus", "1"});
  const std::string whole = read_file(at("out/survey.sgy"));
  expect_failure(2, survey, "already holds a survey");
  expect_failure(2, {"compare", "out", "out"}, "sums up a survey");

  std::string bytes = whole;
  bytes[kFileHead + 500] ^= 1;
  put("out/survey.sgy", bytes);
  const std::string manifest = read_file(at("out/manifest.jsonl"));
  put("out/manifest.jsonl", manifest.substr(0, manifest.size() - 9));
  const Outcome outcome = call(resume + Words{"--json"});
  EXPECT_THAT(outcome.err, HasSubstr("manifest.jsonl:5: this line is damaged"));
  EXPECT_THAT(outcome.err, HasSubstr("the first being 's0001'"));
  EXPECT_EQ(Json::parse(outcome.out)["shots_done"], 2);

  put_case(kLayered, 4, "", 2);
  expect_failure(2, resume, "has changed .* in its duration");
  for (const auto& [table, key, part] :
       {std::array{"[domain]\n", "origin = { easting = 5e5, northing = 4e6 }\n", "domain.origin"},
        {"[time]\n", "origin = 2020-03-04T05:06:07Z\n", "time.origin"}}) {
    put_case(kLayered, 4);
    std::string text = read_file(at("case.toml"));
    put("case.toml", text.insert(text.find(table) + std::string_view(table).size(), key));
    expect_failure(2, resume, std::string("has changed .* in its ") + part);
  }
  put_case(kLayered, 5);
  expect_failure(2, resume, "has changed .* in shot [234], 's000");
  put("out/manifest.jsonl", R"({"kind": "starquake survey manifest", "format": 4})");
  expect_failure(2, resume, "from a later release");
  EXPECT_TRUE(read_file(at("out/survey.sgy")) == whole);
}

TEST_F(Surveys, ResumingMendsTheFileHeader) {
  put_case(kLayered, 2);
  json_of(survey);
  const std::string whole = read_file(at("out/survey.sgy"));
  for (const std::size_t place : {2, 700, 3217, 3599}) {
    std::string bytes = whole;
    bytes[place] ^= 1;
    put("out/survey.sgy", bytes);
    EXPECT_THAT(call(resume).err, HasSubstr("file header was damaged"));
    EXPECT_TRUE(read_file(at("out/survey.sgy")) == whole) << place;
  }
}

TEST_F(Surveys, AFinishedSurveyStaysUntilItsSuccessorIsWhole) {
  const std::string first =
      "[[shot]]\nposition = [0, 0, 0]\ntime_function = { shape = 'gaussian', sigma = 0.3 }\nforce "
      "= ";
  const auto contents = [&] {
    return read_file(at("out/survey.sgy")) + read_file(at("out/run.json")) +
           read_file(at("out/report.html"));
  };
  const auto stop_after_a_shot = [&](const Words& words, int signal) {
    Program program(at("."), words);
    ASSERT_TRUE(program.wait_for(" of 40: "));
    program.signal(signal);
    EXPECT_NE(program.finish().status, 0);
  };
  put_case(kLayered, 2, "", 4);
  json_of(survey);
  const std::string before = contents();

  put_case(kLayered, 1, first + "[0, 0, 1e60]");
  EXPECT_THAT(call(survey + Words{"--overwrite"}).err, HasSubstr("are in out/replacement-1"));
  EXPECT_TRUE(contents() == before);

  put_case(
      kLayered, 2,
      "[[shot]]\nname = 't'\nline = { from = [200, 500, 50], to = [2200, 500, 50], count = 38 }\n"
      "force = [0, 1e8, 1e9]\ntime_function = { shape = 'gaussian', sigma = 0.3, delay = 1.2 }",
      4);
  stop_after_a_shot(resume, SIGTERM);
  EXPECT_TRUE(contents() == before);
  EXPECT_GT(finished(), 2);

  put_case(kLayered, 40, "[output]\nformats = ['segy', 'csv']", 3);
  stop_after_a_shot(survey + Words{"--overwrite"}, SIGKILL);
  EXPECT_TRUE(contents() == before);
  EXPECT_GT(json_of(resume)["shots_resumed"], 0);

  json_of({"survey", "case.toml", "-o", "whole"});
  for (const std::string file : {"survey.sgy", "shots/s0001/seismograms/fixed.csv"})
    EXPECT_TRUE(read_file(at("out/" + file)) == read_file(at("whole/" + file))) << file;
  EXPECT_EQ(list_folder(at("out")).size(), list_folder(at("whole")).size());
  EXPECT_EQ(json_of(resume)["shots_resumed"], 40);
}

TEST_F(Surveys, ResultsThatNoDiskHoldsAreRefused) {
  put_case(kLayered, 5000,
           "[output]\nformats = ['csv']\nsnapshots = { every = 0.1, volume = true }", 5e4);
  expect_failure(2, survey, "TiB for the shots' snapshots", "ulimit -f 100000");
  EXPECT_FALSE(exists(at("out")));
}

TEST_F(Surveys, OtherCommandsKnowOfShots) {
  put_case(kLayered, 3, "[survey]\naperture = 300");
  const Json plan = json_of({"check", "case.toml"});
  EXPECT_EQ(plan["shots"].size(), 3);
  EXPECT_EQ(plan["grid"], Json({15, 16, 11}));
  EXPECT_EQ(json_of({"check", "case.toml", "--shot", "s0001"})["grid"], Json({14, 15, 11}));
  expect_failure(2, {"run", "case.toml", "-o", "out"}, "use `starquake survey`, or --shot");
  expect_failure(2, {"run", "case.toml", "-o", "out", "--shot", "s001"}, "there is no shot 's001'");
  expect_failure(2, survey + Words{"--trace", "--scheduler", "eager"},
                 "trace one, with run --shot");
  EXPECT_FALSE(exists(at("out")));
}

}  // namespace
}  // namespace starquake::test
