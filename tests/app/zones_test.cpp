// A grid with zones through the commands.

#include "tests/helpers/launcher.hpp"
#include "tests/helpers/same_runs.hpp"

namespace starquake::test {
namespace {

using testing::HasSubstr;

/// A basin that deepens along x and y. It lacks a source, and ends in its [domain].
constexpr std::string_view kBasin = R"(
receiver = [{ name = "G", grid = { from = [0, 0, 0], to = [4700, 4100, 2000], count = [5, 4] } }]
boundaries = { absorbing_cells = 3 }
time = { duration = 1.5 }
attenuation = { qs = 40 }
model = { vs = "vs.f32", shape = [2, 2, 11], spacing = [4700, 4700, 900], corner = [0, 0, 0], derive = "brocher" }
output = { formats = ["segy"], snapshots = { every = 0.5, planes = ["z=0", "x=2300"] } }
[domain]
x = [0, 4700]
y = [0, 4100]
depth = 9000
spacing = 100
)";

class ZonedRuns : public SameRuns {
 protected:
  ZonedRuns() {
    std::vector<float> vs;
    for (const float top : {700.0F, 800.0F, 750.0F, 900.0F}) {
      vs.insert(vs.end(), {top, 2 * top, 3 * top});
      vs.insert(vs.end(), 8, 2500 + top);
    }
    put("vs.f32", {reinterpret_cast<const char*>(vs.data()), vs.size() * sizeof(float)});
    put("case.toml", std::string(kBasin) + "[[source]]" + std::string(kZonedSource));
  }
};

TEST_F(ZonedRuns, TellTheirZonesAndTheirGain) {
  put("case.toml", std::string(kZonedCase) + "[[source]]" + std::string(kZonedSource));
  const Json json = json_of({"run", "case.toml", "-o", "out", "--block-size", "10x99"});
  EXPECT_EQ(json["zones"], Json::parse(R"([
      {"top": 0, "spacing": 100, "top_level_spacing": 100, "grid": [21, 21, 16]},
      {"top": 1400, "spacing": 200, "top_level_spacing": 200, "grid": [11, 11, 42]}])"));
  EXPECT_EQ(json["updates"], (21 * 21 * 16 + 11 * 11 * 42) * json["steps"].get<int>());
  EXPECT_NEAR(json["updates_per_second"].get<double>() * json["seconds"].get<double>() /
                  json["updates"].get<double>(),
              1, 1e-9);
  EXPECT_EQ(json["block_size"], Json({10, 21}));
  EXPECT_THAT(call({"check", "case.toml"}).out,
              testing::ContainsRegex("2 zones.* times fewer updates.*zone 2 +from 1400 m down: 11 "
                                     "x 11 x 42 points, 200 m apart"));

  put("case.toml",
      std::string(kZonedCase) + "coarsen = false\n[[source]]" + std::string(kZonedSource));
  const Json uniform = json_of({"check", "case.toml"});
  ASSERT_EQ(uniform["zones"].size(), 1);
  EXPECT_EQ(uniform["zones"][0]["grid"], uniform["grid"]);
}

TEST_F(ZonedRuns, AreTheSameWithHaloTasksOnTheDefaultDevices) {
  expect_as_alone({"--wavefront", "0", "--halo", "tasks", "--block-size", "20x30"});
}

TEST_F(ZonedRuns, AreTheSameOutOfCore) {
  std::string text = read_file(at("case.toml"));
  text.replace(text.find("x = [0, 4700]"), 13, "x = [0, 18800]");
  text.replace(text.find("[4700, 4700, 900]"), 5, "[18800");
  put("case.toml", text.replace(text.find("duration = 1.5"), 14, "duration = 0.6"));
  expect_as_alone({"--gpus", "0", "--host-memory", "40M"});
  EXPECT_EQ(last["out_of_core"], true);
}

TEST_F(ZonedRuns, AreTheSameOnRanks) {
  SKIP_WITHOUT_MPI();
  expect_as_alone({"--gpus", "0", "--cpus", "1"}, on_ranks(4));
  expect_as_alone({"--gpus", "0", "--cpus", "1", "--block-size", "3x9", "--wavefront", "0"},
                  on_ranks(2));
}

TEST_F(ZonedRuns, InASurveyAreThoseOfEachShotAlone) {
  std::string text = "survey = { aperture = 1130 }" + std::string(kBasin);
  text += "[[shot]]\nname = 'a'" + std::string(kZonedSource) + "[[shot]]\nname = 'b'" +
          std::string(kZonedSource);
  put("case.toml", text.replace(text.rfind("830, 770"), 8, "2570, 3390"));
  expect_shots_as_alone();
}

}  // namespace
}  // namespace starquake::test
