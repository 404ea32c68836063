// The acoustic equation through the commands.

#include <array>
#include <filesystem>

#include "tests/helpers/commands.hpp"
#include "tests/helpers/lab.hpp"
#include "tests/helpers/launcher.hpp"

namespace starquake::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

constexpr const char* kSeabed =
    "layer = [{ top = 0, vp = 1500, density = 1000 }, { top = 430, vp = 2400, density = 2100 }]";
constexpr const char* kSpeedCube =
    "model = { vp = 'vp.f32', shape = [2, 2, 2], spacing = 2700, corner = [0, 0, 0] }";
constexpr const char* kTwoCubes =
    "model = { vp = 'vp.f32', density = 'vp.f32', shape = [2, 2, 2], spacing = 2700, corner = [0, "
    "0, 0] }";

/// Tests refer to its line numbers.
constexpr const char* kFluidCase = R"(physics = "acoustic"
{}
[domain]
x = [0, 2700]
y = [0, 2300]
depth = 1000
spacing = 100
[time]
duration = {}
[boundaries]
absorbing_cells = 8
[[source]]
position = [1350, 1150, 230]
pressure = 1e4
time_function = {{ shape = "ricker", frequency = 1.2 }}
[[receiver]]
name = "node"
position = [700, 1200, 300]
[[receiver]]
name = "G"
grid = {{ from = [0, 0, 20], to = [2700, 2300, 20], count = [3, 3] }}
[output]
formats = ["csv", "segy"]
snapshots = {{ every = 0.25 }}
)";

class Fluids : public Commands {
 protected:
  Fluids() {
    const std::array<float, 8> vp{1500, 2500, 1600, 2600, 1700, 2700, 1800, 2800};
    put("vp.f32", {reinterpret_cast<const char*>(vp.data()), sizeof vp});
  }

  static std::string text_of(const char* medium = kSeabed, double duration = 2.5) {
    return fmt::format(kFluidCase, medium, duration);
  }
  static std::string changed(std::string text, std::string_view passage, std::string_view to) {
    return text.replace(text.find(passage), passage.size(), to);
  }
  Json run(const std::string& folder, const Words& flags = {}, const std::string& prelude = "") {
    return json_of(Words{"run", "case.toml", "-o", folder, "--overwrite"} + flags, prelude);
  }
  void expect_as_plain(const Json& json) {
    EXPECT_EQ(json["checksum"], Json::parse(read_file(at("plain/run.json")))["checksum"]);
    for (const std::string file : {"seismograms.sgy", "snapshots.nc"})
      EXPECT_TRUE(read_file(at("out/" + file)) == read_file(at("plain/" + file))) << file;
  }

  /// With shots, and streamers that follow them.
  void expect_shots_as_their_own_runs(const Words& flags) {
    for (const char* medium : {kSeabed, kSpeedCube, kTwoCubes}) {
      std::string text =
          changed(text_of(medium, 1.5), "[[source]]\nposition = [1350, 1150, 230]",
                  "[survey]\naperture = 900\n[[shot]]\nname = 's'\n"
                  "line = { from = [350, 1150, 80], to = [1500, 900, 80], count = 3 }");
      put("case.toml", text);
      const Json survey = json_of(Words{"survey", "case.toml", "-o", "out", "--overwrite"} + flags);
      for (const Json& shot : survey["shots"]) {
        const std::string name = shot["name"];
        run("one", {"--gpus", "0", "--shot", name});
        for (const std::string file : {"seismograms/node.csv", "snapshots.nc"}) {
          EXPECT_TRUE(read_file(at("out/shots/" + name) / file) == read_file(at("one") / file))
              << medium << ", " << name << ", " << file;
        }
      }
      EXPECT_EQ(survey["shots_done"], 3);
    }
  }
};

TEST_F(Fluids, ARunNeedsNoShearSpeedAndRecordsPressure) {
  put("case.toml", text_of(kSpeedCube));
  const Json json = run("out");
  EXPECT_EQ(json["physics"], "acoustic");
  EXPECT_EQ(json["max_frequency"], 1500.0 / 500);
  EXPECT_THAT(json["tasks"].dump(), HasSubstr("pressure"));
  EXPECT_THAT(read_file(at("out/seismograms/node.csv")), testing::StartsWith("time,p\n"));
  EXPECT_THAT(read_file(at("out/report.html")), HasSubstr("pressure"));
  EXPECT_FALSE(exists(at("out/peak_motion.nc")));
  put("case.toml", text_of(kTwoCubes));
  EXPECT_EQ(run("other")["physics"], "acoustic-density");
  EXPECT_GT(json_of({"misfit", "out", "other"})["worst"], 0.01);
}

TEST_F(Fluids, WhatAFluidLacksIsRefused) {
  struct Fault {
    const char* passage;
    const char* replacement;
    const char* message;
  };
  for (const auto& [passage, replacement, message] : std::vector<Fault>{
           {"pressure = 1e4", "force = [0, 0, 1]", ":14: .*In a fluid, use pressure"},
           {"pressure = 1e4\n", "", ":12: .*pressure is missing"},
           {"\"acoustic\"", "\"elastic\"", ":2: .*vs"},
           {"absorbing_cells = 8", "sides = 'rigid'", ":11: .*Use \"free\""},
           {"[output]", "[output]\npeak_motion = true", ":23: .*only pressure"},
           {"[output]", "[output]\nquantity = 'velocity'", ":23: .*can only be"},
           {"[output]", "[attenuation]\nqs = 50\n[output]", ":22: .*has none"},
           {"[time]", "[time]\nstep = 0.0176", ":9: .*unstable.*densities"},
           {", density = 1000", "", ":2: .*every layer"},
           {"density = 1000", "density = 1.2", ":2: .*ratio of 8"}}) {
    put("case.toml", changed(text_of(), passage, replacement));
    expect_failure(2, {"check", "case.toml"}, std::string("case.toml") + message);
  }
  put("case.toml", case_with("moment_tensor = { xy = 1e15 }", "pressure = 1"));
  expect_failure(2, {"check", "case.toml"}, ":20: .*needs physics = \"acoustic\"");
}

TEST_F(Fluids, PointsOnTheFreeSurfaceGiveWarnings) {
  put("case.toml", changed(changed(text_of(), "1150, 230]", "1150, 0]"), "1200, 300]", "1200, 0]"));
  const std::string warnings = call({"check", "case.toml"}).err;
  EXPECT_THAT(warnings, ContainsRegex(":15: .*radiates nothing"));
  EXPECT_THAT(warnings, HasSubstr("where 1 of the receivers"));
}

TEST_F(Fluids, ObspySegyioAndXarrayReadThePressure) {
  SKIP_WITHOUT("python-with-readers");
  // Snapshots keep the step's dispersion, so it takes a short one for them to match a seismogram.
  const std::string text = changed(text_of(), "duration =", "step = 0.004\nduration =");
  put("case.toml", changed(changed(text, R"("segy"])", R"("segy", "sac", "mseed", "netcdf"])"),
                           "every = 0.25", "every = 0.25, volume = true"));
  run("out");
  const int status = ChildProcess({"python-with-readers",
                                   project_path("tests/readers/read_pressure.py"), at("out")},
                                  at("stdout"), at("stderr"))
                         .wait();
  EXPECT_EQ(status, 0) << read_file(at("stderr"));
  put("case.toml", text_of());
  run("out");
  EXPECT_FALSE(exists(at("out/seismograms/node.P.sac")));
}

TEST_F(Fluids, RanksGiveTheAnswerOfOneProcess) {
  SKIP_WITHOUT_MPI();
  for (const char* medium : {kSeabed, kTwoCubes}) {
    put("case.toml", text_of(medium));
    run("plain", {"--gpus", "0"});
    expect_as_plain(run("out", {}, on_ranks(2)));
    expect_as_plain(
        run("out", {"--gpus", "0", "--block-size", "4x9", "--halo", "tasks"}, on_ranks(3)));
    expect_as_plain(run("out", {"--gpus", "0", "--wavefront", "3"}, on_ranks(4)));
  }
  const Words heat{"bench", "--grid", "40x30x20", "--steps", "7", "--physics", "heat"};
  EXPECT_EQ(json_of(heat, on_ranks(4))["checksum"], json_of(heat)["checksum"]);
}

TEST_F(Fluids, ARunResumesAfterAnOddOrEvenStep) {
  put("case.toml", text_of(kTwoCubes));
  run("plain");
  for (const int step : {51, 40}) {
    const std::string keys = fmt::format("[checkpoint]\nevery_steps = {}", step);
    put("case.toml", text_of(kTwoCubes, 1) + keys);
    run("out", {"--block-size", "13"});
    put("case.toml", text_of(kTwoCubes));
    const Json json =
        json_of({"run", "case.toml", "-o", "out", "--resume", "--block-size", "30x5"});
    EXPECT_EQ(json["resumed_from_step"], step);
    expect_as_plain(json);
  }
}

TEST_F(Fluids, CapsOnMemoryChangeNothing) {
  for (const char* physics : {"acoustic-density", "heat"}) {
    const Words bench{"bench", "--grid", "640x128x128", "--steps", "9", "--physics", physics};
    const Json whole = json_of(bench);
    const Json capped = json_of(bench + Words{"--gpus", "0", "--host-memory", "64M"});
    EXPECT_EQ(capped["out_of_core"], true);
    EXPECT_EQ(capped["checksum"], whole["checksum"]);
    if (this_machine().gpus.empty()) continue;
    const Json on_gpu = json_of(bench + Words{"--gpus", "1", "--gpu-memory", "48M"});
    EXPECT_EQ(on_gpu["out_of_core"], true);
    EXPECT_EQ(on_gpu["checksum"], whole["checksum"]);
  }
}

TEST_F(Fluids, EachShotEqualsItsOwnRun) { expect_shots_as_their_own_runs({"--gpus", "0"}); }

TEST_F(Fluids, EachShotOnAGpuEqualsItsOwnRun) {
  SKIP_WITHOUT_GPU();
  expect_shots_as_their_own_runs({"--gpus", "1", "--cpus", "0"});
}

TEST_F(Fluids, ATraceCountsThePressureTasks) {
  put("case.toml", text_of());
  const Json json = run("out", {"--trace", "--block-size", "22", "--wavefront", "2"});
  EXPECT_EQ(json_of({"trace", "out"})["tasks"], json["tasks"]);
}

}  // namespace
}  // namespace starquake::test
