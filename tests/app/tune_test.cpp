#include <csignal>

#include "store/studies/tuning_file.hpp"
#include "tests/helpers/commands.hpp"
#include "tests/helpers/lab.hpp"

namespace starquake::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

class Tune : public Commands {
 protected:
  Tune() {
    environment_.set("STARQUAKE_CACHE", at("cache").string());
    environment_.set("STARQUAKE_SYSFS", at("sys").string());
    environment_.set("STARQUAKE_CORE_SHARE", "1");
  }

  std::string saved_by(const Json& json) {
    return at("cache/models/" + json["tuning_file"].get<std::string>());
  }

  /// Leaves a file with settings that no planner would choose, and returns its name.
  std::string save_odd_settings() {
    std::string file = saved_by(json_of(tune + Words{"--sample", "1"}));
    Tuning tuning = read_tuning_file(file);
    tuning.settings = {.scheduler = "lws", .block_size = {{12, 24}}, .wavefront = 7, .cpu_tile = 5};
    write_tuning_file(file, tuning);
    return file;
  }

  void expect_ignored(const std::string& cause) {
    const Outcome outcome = call(bench + Words{"--json"});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(Json::parse(outcome.out)["tuned"], false);
    EXPECT_THAT(outcome.err, ContainsRegex("warning: [^\n]*tuning/elastic-[0-9a-f]*.json[^\n]*" +
                                           cause + "[^\n]*is ignored"));
  }

  const Words tune{"tune", "--grid", "48x48x32", "--gpus", "0", "--budget", "2"};
  const Words bench{"bench", "--grid", "48x48x32", "--gpus", "0", "--steps", "9"};

 private:
  ScopedEnvironment environment_;
};

TEST_F(Tune, ReportsItsModelsAndLaterRunsUseItsChoice) {
  const Json before = json_of({"run", "case.toml", "-o", "before"});
  const Json json = json_of({"tune", "case.toml", "--sample", "12", "--budget", "8"});
  EXPECT_LE(json["timed"], 12);
  EXPECT_LE(json["best"]["cost"], json["default"]["cost"]);
  EXPECT_EQ(json["middle_layer"]["figures"].empty(), false);
  EXPECT_EQ(json["models"].is_null(), json["timed"] < 8);

  const Outcome after = call({"run", "case.toml", "-o", "after", "--json"});
  const Json used = Json::parse(after.out);
  EXPECT_THAT(after.err, HasSubstr("tuned      settings from " + saved_by(json)));
  EXPECT_EQ(before["tuned"], false);
  EXPECT_EQ(used["tuned"], true);
  EXPECT_EQ(used["checksum"], before["checksum"]);
  for (const auto& [key, value] : json["best"]["settings"].items()) {
    if (!value.is_null()) {
      EXPECT_EQ(used[key], value) << key;
    }
  }
}

TEST_F(Tune, TimesAllOfItsListsIfAsked) {
  const Words problem{"--grid", "48x48x32", "--physics", "heat", "--gpus", "0", "--cpus", "1"};
  const Words lists{"--block-size", "9,17,25x48", "--cpu-tile",  "3",
                    "--scheduler",  "dmda",       "--wavefront", "0,3"};
  const std::string all = "Timed 13 of 13 settings";
  Outcome outcome;
  // The tuner spends what it is given, so only a slow machine gets a long budget.
  for (const char* budget : {"8", "40", "200"}) {
    outcome =
        call(Words{"tune", "--sample", "all", "--budget", budget, "--no-tuning"} + problem + lists);
    if (outcome.out.find(all) != std::string::npos) break;
  }
  EXPECT_THAT(outcome.out, HasSubstr(all));
  for (const char* text : {"held-out R^2", "RMSE", "two layers", "The middle layer has",
                           "--block-size with --halo", "It is not saved"})
    EXPECT_THAT(outcome.out, HasSubstr(text));
  EXPECT_FALSE(exists(at("cache/models/tuning")));
}

TEST_F(Tune, FlagsAndVariablesBeatSavedSettings) {
  save_odd_settings();
  const Json plain = json_of(bench);
  EXPECT_EQ(plain["block_size"], Json({12, 24}));
  EXPECT_EQ(plain["cpu_tile"], 5);
  const Json mixed = json_of(bench + Words{"--wavefront", "1"}, "export STARPU_SCHED=eager");
  EXPECT_EQ(mixed["wavefront"], 1);
  EXPECT_EQ(mixed["scheduler"], "eager");
  EXPECT_EQ(mixed["block_size"], Json({12, 24}));
  const Json without = json_of(bench + Words{"--no-tuning"});
  EXPECT_EQ(without["tuned"], false);
  EXPECT_EQ(without["scheduler"], "resident");
  EXPECT_EQ(without["checksum"], plain["checksum"]);
}

TEST_F(Tune, SavedSettingsHoldForTheirClassAlone) {
  save_odd_settings();
  const auto on = [&](const std::string& grid, const Words& flags = {}) {
    return json_of(Words{"bench", "--grid", grid, "--gpus", "0", "--steps", "3"} + flags);
  };
  EXPECT_EQ(on("51x40x30")["block_size"], Json({13, 20}));  // still 4 by 2
  EXPECT_EQ(on("96x48x32")["tuned"], false);
  EXPECT_EQ(on("48x48x32", {"--physics", "acoustic"})["tuned"], false);
  EXPECT_EQ(on("48x48x32", {"--absorbing", "4"})["tuned"], false);
  EXPECT_EQ(on("48x48x32", {"--host-memory", "1G"})["tuned"], false);
}

TEST_F(Tune, ADamagedOrStaleFileIsIgnoredWithAWarning) {
  const std::string file = save_odd_settings();
  const std::string text = read_file(file);
  const Tuning sound = read_tuning_file(file);
  const auto with = [&](std::string_view passage, std::string_view to) {
    return std::string(text).replace(text.find(passage), passage.size(), to);
  };
  for (const auto& [damaged, cause] : std::vector<std::pair<std::string, std::string>>{
           {text.substr(0, text.size() / 2), "not JSON"},
           {"", "not JSON"},
           {"[1]", "not a tuning file"},
           {with("\"wavefront\": 7", "\"wavefront\": 8"), "has changed"},
           {with("\"format\": 1", "\"format\": 2"), "a later starquake"}}) {
    write_file(file, damaged);
    expect_ignored(cause);
  }
  for (const auto& [change, cause] : std::vector<std::pair<void (*)(Tuning&), std::string>>{
           {[](Tuning& tuning) { --tuning.kernel_revision; }, "stale"},
           {[](Tuning& tuning) { tuning.out_of_core = true; }, "stale"},
           {[](Tuning& tuning) { tuning.core_share = 0.5; }, "was busier"},
           {[](Tuning& tuning) { tuning.machine = "another"; }, "other work"},
           {[](Tuning& tuning) { tuning.settings.scheduler = "none"; }, "cannot run"},
           {[](Tuning& tuning) { tuning.settings.cpu_tile = 0; }, "cannot hold 0"}}) {
    Tuning tuning = sound;
    change(tuning);
    write_tuning_file(file, tuning);
    expect_ignored(cause);
  }
}

TEST_F(Tune, AStoredFileStillOpens) {
  const Tuning tuning = read_tuning_file(project_path("tests/stored/tuning_1/tuning.json"));
  EXPECT_EQ(flags_of(tuning.settings),
            "--block-size 100x200 --cpu-tile 32 --scheduler lws --halo inline --wavefront 6");
  EXPECT_THAT(tuning.grid, testing::ElementsAre(200, 200, 100));
}

TEST_F(Tune, EnergyNeedsAMeterOrAnAssumedPower) {
  const Words edp = tune + Words{"--sample", "2", "--objective", "edp"};
  expect_failure(2, edp, "needs an energy meter");
  const Json assumed = json_of(edp + Words{"--assume-watts", "50"});
  EXPECT_EQ(assumed["energy"]["measured"], false);
  const Json& run = assumed["default"]["runs"][0];
  EXPECT_NEAR(run["joules"].get<double>() / run["seconds"].get<double>(), 50, 1e-6);

  // A board whose one rail draws 10 W.
  const std::string rail = "sys/bus/i2c/drivers/ina3221/1-0040/hwmon/hwmon1/";
  put(rail + "in1_label", "VDD_IN\n");
  put(rail + "in1_input", "5000\n");
  put(rail + "curr1_input", "2000\n");
  const Json measured = json_of(tune + Words{"--sample", "1", "--objective", "energy"});
  EXPECT_EQ(measured["energy"]["measured"], true);
  const Json& best = measured["best"];
  EXPECT_NEAR(best["cost"].get<double>() / best["runs"][0]["seconds"].get<double>(), 10, 2);
}

TEST_F(Tune, ASignalStopsItAndSavesNothing) {
  Program program(at("."), {"tune", "--grid", "48x48x32", "--gpus", "0", "--budget", "600"});
  ASSERT_TRUE(program.wait_for("the default"));
  program.signal(SIGINT);
  EXPECT_EQ(program.finish().status, 3);
  EXPECT_FALSE(exists(at("cache/models/tuning")));
}

TEST_F(Tune, BadUsageIsRefused) {
  expect_failure(2, {"tune"}, "either one case file");
  expect_failure(2, {"tune", "case.toml", "--budget", "0"}, "--budget");
  expect_failure(2, tune + Words{"--objective", "enrgy"}, "Did you mean 'energy'");
  expect_failure(2, tune + Words{"--scheduler", "lws,dmdx"}, "dmdx");
  expect_failure(2, tune + Words{"--wavefront", "1,,2"}, "empty value");
  expect_failure(2, tune + Words{"--host-memory", "1G,2G"}, "not a size");
  expect_failure(2, tune + Words{"--trace"}, "does not go with");
}

TEST_F(Tune, TunesTheGpuInAndOutOfCore) {
  SKIP_WITHOUT_GPU();
  for (const Words& cap : {Words{}, Words{"--gpu-memory", "48M"}}) {
    const Words problem =
        Words{"--grid", "640x128x128", "--physics", "acoustic", "--gpus", "1"} + cap;
    const Json json = json_of(Words{"tune", "--sample", "6", "--budget", "8"} + problem);
    EXPECT_GE(json["timed"], 2);
    const Words run = Words{"bench", "--steps", "20"} + problem;
    const Json tuned = json_of(run);
    EXPECT_EQ(tuned["tuned"], true);
    EXPECT_EQ(tuned["checksum"], json_of(run + Words{"--no-tuning"})["checksum"]);
  }
}

}  // namespace
}  // namespace starquake::test
