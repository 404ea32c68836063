// A coast through the commands.

#include <fmt/format.h>

#include <cmath>

#include "formats/common/netcdf_file.hpp"
#include "tests/helpers/launcher.hpp"
#include "tests/helpers/same_runs.hpp"

namespace starquake::test {
namespace {

using testing::ContainsRegex;

/// It lacks a source.
constexpr std::string_view kCoast = R"(
domain = { x = [0, 9000], y = [0, 1400], depth = 24000, spacing = 100 }
topography = { file = "ground.csv" }
ocean = {}
layer = [{ top = 0, vp = 2600, vs = 1300, density = 2000, qs = 40 },
         { top = 700, vp = 6000, vs = 3500, density = 2600, qs = 200 }]
receiver = [{ name = "G", grid = { from = [0, 0], to = [9000, 1400], count = [5, 3] } }]
boundaries = { absorbing_cells = 3 }
time = { duration = 0.5 }
[output]
formats = ["segy"]
snapshots = { every = 0.2, planes = ["z=0", "y=700"] }
)";

class CoastalRuns : public SameRuns {
 protected:
  CoastalRuns() {
    put_ground(0);
    put("case.toml", std::string(kCoast) +
                         "[[source]]\nposition = [4100, 600, 900]\nmoment_tensor = { xz = 1e15 }\n"
                         "time_function = { shape = 'gaussian', sigma = 0.5, delay = 0.3 }");
  }

  void put_ground(double lift) {
    std::string table = "x,y,elevation\n";
    for (int x = 0; x <= 9000; x += 200) {
      for (int y = 0; y <= 1400; y += 200)
        table += fmt::format("{},{},{}\n", x, y, lift + 200 - x / 20.0 + 60 * std::sin(y / 400.0));
    }
    put("ground.csv", table);
  }
};

TEST_F(CoastalRuns, TellOfTheirGroundAndShowIt) {
  EXPECT_THAT(
      call({"check", "case.toml"}).out,
      ContainsRegex("zone 1 +the water.*zone 2 +from the ground down.*200 m apart.*ground +"
                    "elevations from -267 to 259 m.*smoothing +the ground moved by.*sea +up "
                    "to 267.4 m deep; .* only a load"));
  const Json json = json_of({"run", "case.toml", "-o", "out"});
  EXPECT_EQ(json["terrain"]["has_water"], true);
  EXPECT_NEAR(json["receivers"][6]["position"][2].get<double>(), 25, 5);
  const NetcdfFile maps(at("out/peak_motion.nc"));
  double height = 0;
  maps.read(maps.variable("elevation"), {20, 6}, {1, 1}, &height);
  EXPECT_NEAR(height, 160, 1);
  EXPECT_THAT(read_file(at("out/report.html")),
              ContainsRegex(R"(class="relief".*class="sea".*class="air")"));
}

TEST_F(CoastalRuns, AreTheSameWithHaloTasksOnTheDefaultDevices) {
  expect_as_alone({"--wavefront", "0", "--halo", "tasks", "--block-size", "20x14"});
}

TEST_F(CoastalRuns, AreTheSameOutOfCore) {
  std::string text = read_file(at("case.toml"));
  put("case.toml", text.replace(text.find("spacing = 100"), 13, "spacing = 70"));
  expect_as_alone({"--gpus", "0", "--host-memory", "50M"});
  EXPECT_EQ(last["out_of_core"], true);
}

TEST_F(CoastalRuns, AreTheSameOnRanks) {
  SKIP_WITHOUT_MPI();
  expect_as_alone({"--gpus", "0", "--cpus", "1"}, on_ranks(3));
}

TEST_F(CoastalRuns, DoNotResumeOnAnotherGround) {
  put("case.toml", "checkpoint = { every_steps = 20 }\n" + read_file(at("case.toml")));
  ASSERT_EQ(call({"run", "case.toml", "-o", "out"}).status, 0);
  put_ground(3);
  expect_failure(2, {"run", "case.toml", "-o", "out", "--resume"}, "topography");
}

TEST_F(CoastalRuns, InAMarineSurveyAreThoseOfEachShotAlone) {
  put("case.toml", "survey = { aperture = 1130 }" + std::string(kCoast) + R"(quantity = "pressure"
[[shot]]
line = { from = [7000, 700, 20], to = [8300, 700, 20], count = 2 }
pressure = 1e6
time_function = { shape = "ricker", frequency = 0.6, delay = 0.2 })");
  expect_shots_as_alone();
  EXPECT_EQ(last["quantity"], "pressure");
}

}  // namespace
}  // namespace starquake::test
