// A case's topography and water, and where its points and models then lie.

#include <fmt/format.h>

#include <cmath>

#include "tests/helpers/case_text.hpp"
#include "tests/helpers/media.hpp"

namespace starquake::test {
namespace {

using testing::Contains;
using testing::DoubleNear;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr std::string_view kSquare =
    "time.duration = 1\n"
    "domain = { x = [0, 2000], y = [0, 1000], depth = 3000, spacing = 100, origin = { latitude = "
    "40, longitude = 10 } }\n";
constexpr std::string_view kBedrock =
    "layer = [{ top = 0, vp = 4000, vs = 2000, density = 2500 }]\n";
constexpr std::string_view kHills = "topography.file = 'ground.csv'\n";
constexpr std::string_view kSeas = "topography.file = 'ground.csv'\nocean = {}\n";

std::string source_at(std::string_view place, std::string_view kind = "force = [0, 0, 1]") {
  return fmt::format(
      "source = [{{ {}, {}, time_function = {{ shape = 'gaussian', sigma = 0.4 }} }}]\n", place,
      kind);
}

class Terrains : public Media {
 protected:
  /// The ground falls from 400 m above sea level at x = 0 to 600 m below it at x = 2000.
  Terrains() {
    put_ground([](double x, double /*y*/) { return 400 - x / 2; });
  }

  void put_ground(const std::function<double(double, double)>& height, int apart = 500) {
    std::string table = "x,y,elevation\n";
    for (int x = -3000; x <= 5000; x += apart) {
      for (int y = -3000; y <= 4000; y += apart)
        table += fmt::format("{},{},{}\n", x, y, height(x, y));
    }
    scratch.put("ground.csv", table);
  }

  static std::string text(std::string_view more, std::string_view model = kBedrock,
                          const std::string& source = source_at("position = [500, 500, 1500]")) {
    const bool has_receiver = more.find("receiver") != std::string_view::npos;
    return fmt::format("{}{}{}{}{}", kSquare, model, source,
                       has_receiver ? "" : "receiver = [{ name = 'A', position = [0, 0] }]\n",
                       more);
  }
  std::vector<double> depths_of(std::string_view terrain, std::string_view receivers) {
    std::vector<double> depths;
    for (const Receiver& one :
         read(text(fmt::format("{}receiver = [{}]", terrain, receivers))).receivers)
      depths.push_back(std::round(100 * one.position[2]) / 100);
    return depths;
  }
};

TEST_F(Terrains, RaiseTheDomainAndKeepAPlaneAsItIs) {
  const Scenario scenario = read(text(kSeas));
  EXPECT_THAT(warnings, IsEmpty());
  EXPECT_THAT(scenario.domain.corner[2], testing::AnyOf(-400, -500));
  EXPECT_EQ(scenario.domain.end(2), 3000);
  EXPECT_NEAR(scenario.domain.ground_at({1234, 77, 0}), 217, 1e-3);
  EXPECT_LT(scenario.domain.terrain->ground.changes().most, 1e-3);
  EXPECT_TRUE(scenario.zoning.has_water && scenario.zoning.is_curved);
  EXPECT_EQ(scenario.max_frequency(), 1500.0 / 800);

  EXPECT_FALSE(read(text(kHills)).zoning.has_water);
  EXPECT_THAT(warnings, Contains(HasSubstr("600 m below sea level, and is dry")));
}

TEST_F(Terrains, AreNoneWhereTheGroundIsThePlaneOfAFlatCase) {
  put_ground([](double, double) { return 0; });
  EXPECT_EQ(read(text(kHills)).fingerprints(), read(text("")).fingerprints());
  put_ground([](double x, double) { return -0.2 - x / 1e4; });
  EXPECT_FALSE(read(text(kSeas)).domain.has_water());
  EXPECT_THAT(warnings, Contains(HasSubstr("at most 0.4 m deep, which is thin")));
}

TEST_F(Terrains, AreSmoothedOnlyAsFarAsTheGridNeeds) {
  const auto kept_of = [&](double cells) {
    put_ground([=](double x, double) { return 20 * std::cos(x * 2 * M_PI / (100 * cells)); }, 50);
    return -read(text(kHills)).domain.ground_at({1200, 500, 0}) / 20;
  };
  EXPECT_NEAR(kept_of(12), 1, 0.003);
  EXPECT_NEAR(kept_of(2), 0, 0.03);

  put_ground([](double x, double) { return x < 1000 ? 1500 : 0; }, 50);
  const Scenario cliff = read(text(kHills));
  EXPECT_THAT(cliff.domain.terrain->ground.in_domain().slope,
              testing::AllOf(testing::Gt(1.5), testing::Lt(1.85)));
  EXPECT_NEAR(cliff.domain.terrain->ground.changes().place[0], 1000, 101);
  EXPECT_NEAR(cliff.domain.ground_at({0, 0, 0}), -1500, 40);
}

TEST_F(Terrains, HaveStationsOnTheGroundAndKeepZAsItIs) {
  using Depths = std::vector<double>;
  EXPECT_EQ(depths_of(kSeas,
                      "{ name = 'A', position = [200, 0] }, { name = 'B', position = [1600, 0] },"
                      "{ name = 'C', position = [200, 0, -305] }, { name = 'D', position = "
                      "[200, 0, -100] }, { name = 'E', position = [1600, 0, 50] }"),
            (Depths{-300, 400, -300, -100, 50}));
  EXPECT_EQ(depths_of(kSeas, "{ name = 'L', line = { from = [0, 0], to = [2000, 0], count = 3 } }"),
            (Depths{-400, 100, 600}));
  EXPECT_EQ(depths_of(kSeas, "{ name = 'A', latitude = 40, longitude = 10, depth = 30 }"),
            Depths{-370});

  scratch.put("buried.csv",
              "name,x,y,depth,elevation\nA,200,0,30,310\nB,1600,0,10,-400\nC,0,0,0,900\n");
  EXPECT_EQ(depths_of(kSeas, "{ file = 'buried.csv' }"), (Depths{-270, 410, -400}));
  EXPECT_THAT(warnings, testing::ElementsAre(HasSubstr("'C' has an elevation of 900 m")));
  EXPECT_EQ(
      depths_of(std::string(kSeas) + "output.quantity = 'pressure'\n", "{ file = 'buried.csv' }"),
      (Depths{-270, 10, -400}));
  EXPECT_THAT(warnings, Contains(HasSubstr("a hydrophone in the ground records zeros, and 2")));
  scratch.put("placed.csv", "name,x,y,z\nA,200,0,30\nB,1600,0,10\n");
  EXPECT_EQ(depths_of(kSeas, "{ file = 'placed.csv' }"), (Depths{30, 10}));
  EXPECT_EQ(depths_of(kSeas, "{ name = 'A', position = [200, 0, 0] }"), Depths{0});
  EXPECT_THAT(warnings, Contains(HasSubstr("'A' lies 300 m under the ground")));
}

TEST_F(Terrains, CountASourcesDepthFromSeaLevel) {
  const Scenario scenario =
      read(text(kHills, kBedrock, source_at("latitude = 40, longitude = 10, depth = -150")));
  EXPECT_EQ(scenario.sources[0].position[2], -150);
}

TEST_F(Terrains, MoveRelativeReceiversUpAndDownWithTheirShot) {
  const std::string shots =
      "shot = [{ line = { from = [0, 0], to = [1000, 0], count = 2 }, force = [0, 0, 1], "
      "time_function = { shape = 'gaussian', sigma = 0.4 } }]\n";
  const std::string spread =
      std::string(kSeas) +
      "receiver = [{ name = 'A', position = [200, 0], relative = true }, { name = 'B', position = "
      "[200, 0, -350], relative = true }]";
  const Survey survey =
      read_survey(scratch.put("case.toml", text(spread, kBedrock, shots)), Use::survey, warnings);
  const Scenario second = survey.scenario_of(1);
  EXPECT_NEAR(survey.scenario_of(0).receivers[0].position[2], -300, 1e-3);
  EXPECT_NEAR(second.sources[0].position[2], 100, 1e-3);
  EXPECT_NEAR(second.receivers[0].position[2], 200, 1e-3);
  EXPECT_FALSE(second.zone_of(second.receivers[1])) << "it lies in the air";
}

TEST_F(Terrains, RefuseWhatCannotBe) {
  expect_refusal(text(kHills, kBedrock, source_at("position = [200, 0, -360]")),
                 "case.toml:4: source.position .* is in the air.*surface there lies at z = -300");
  expect_refusal(text(kSeas, kBedrock, source_at("position = [1600, 0, 100]")),
                 "case.toml:4: .*lies in the water, and the ground there at z = 400");
  expect_refusal(text(kSeas, kBedrock, source_at("position = [1600, 0, 500]", "pressure = 1")),
                 "lies in the ground.*A pressure needs water");
  expect_refusal(text(kHills, kBedrock, source_at("position = [1600, 0, 500]", "pressure = 1")),
                 "acoustic\", or a sea");
  expect_refusal(text("ocean = {}\n"), "ocean needs a \\[topography\\]");
  expect_refusal(text(std::string(kHills) + "ocean.density = 1.03\n"), "ocean.density");
  expect_refusal(text(std::string(kHills) + "physics = 'acoustic'\n"), "topography needs physics");
  expect_refusal(text(std::string(kSeas) + "boundaries.top = 'absorbing'\n"),
                 "needs a sea over all");
  expect_refusal(text(std::string(kHills) + "output.quantity = 'pressure'\n"), "output.quantity");
  expect_refusal(
      text(std::string(kHills) +
           "receiver = [{ name = 'L', line = { from = [0, 0], to = [9, 9, 0], count = 3 } }]"),
      "must both have a z");
  put_ground([](double x, double) { return -2 * x; });
  expect_refusal(text(kHills), "domain.depth .* no solid under the ground.*at x = 2000");
}

TEST_F(Terrains, TakeALevelSeaFromLayersAndProfiles) {
  scratch.put("sea.nd", "0 1.48 0 1.02\n0.43 1.52 0 1.02\n0.43 4 2 2.5\n9 4 2 2.5\n");
  scratch.put("sea.csv", "top,vp,vs,density\n0,1480,0,1020\n215,1520,0,1020\n430,4000,2000,2500\n");
  for (const std::string_view model :
       {"model = { file = 'sea.nd', min_vs = 500 }\nattenuation.qs = 50\n",
        "model.file = 'sea.csv'\n",
        "layer = [{ top = 0, vp = 1480, vs = 0, density = 1020 }, { top = 215, vp = 1520, vs = 0, "
        "density = 1020 }, { top = 430, vp = 4000, vs = 2000, density = 2500, qs = 50 }]\n"}) {
    const Scenario scenario = read(text("", model));
    EXPECT_EQ(scenario.receivers[0].position[2], 430) << model;
    EXPECT_FALSE(scenario.zoning.is_curved);
    EXPECT_EQ(scenario.medium->bounds().vp_min, 4000);
    const Medium& water = *scenario.domain.terrain->water;
    EXPECT_NEAR(water.at({0, 0, 0}).vp, 1480, 1);
    EXPECT_NEAR(water.at({0, 0, 430}).vp, 1520, 1);
    EXPECT_NEAR(water.at({0, 0, 0}).density, 1020, 1e-9);
  }
  EXPECT_NEAR(read(text(kHills, "model.file = 'sea.nd'\n")).domain.ground_at({2000, 0, 0}), 600,
              1e-3);
  EXPECT_THAT(warnings, Contains(HasSubstr("the model's water ends on the [topography]")));

  scratch.put("sea.nd", "0 1.5 0 1.02\n0.4 1.5 0 1.02\n0.5 4 2 2.5\n");
  expect_refusal(text("", "model.file = 'sea.nd'\n"), "sea.nd:.* water, .* with a sharp floor");
  expect_refusal(text("",
                      "layer = [{ top = 0, vp = 1500, vs = 0, density = 1.03 }, { top = 300, vp = "
                      "4000, vs = 2000, density = 2500 }]\n"),
                 "layer.density = 1.03 looks like g/cm");
}

TEST_F(Terrains, FindTheFloorOfACubesWater) {
  // Samples lie 20 m apart, and the floor halfway between two of them.
  std::vector<float> vp;
  std::vector<float> vs;
  for (int n = 0; n < 21 * 151; ++n) {
    const int x = n / 151;
    const int z = n % 151;
    const bool is_wet = z <= 10 + x;
    vs.push_back(is_wet ? 0 : 2000);
    vp.push_back(is_wet ? 1480 + static_cast<float>(z) : 4000);
  }
  scratch.put("vp.bin", bytes_of(vp));
  scratch.put("vs.bin", bytes_of(vs));
  constexpr std::string_view kCube =
      "model = { vp = 'vp.bin', vs = 'vs.bin', density = 2500, shape = [21, 1, 151], spacing = "
      "[100, 100, 20] }\n";
  const Scenario scenario = read(text("", kCube));
  EXPECT_NEAR(scenario.domain.ground_at({950, 300, 0}), 400, 0.01);
  EXPECT_THAT(scenario.medium->bounds().vp_min, DoubleNear(4000, 1e-6));
  EXPECT_EQ(scenario.domain.terrain->water->at({1000, 0, 200}), (Material{1490, 0, 1025}));
  EXPECT_EQ(scenario.domain.terrain->water->at({0, 0, 900}).vp, 1490);

  std::ranges::replace_if(
      vp, [](float speed) { return speed < 4000; }, 340);
  scratch.put("vp.bin", bytes_of(vp));
  expect_refusal(text("", kCube), "vp = 340 m/s with vs = 0 is air");
  put_ground([](double x, double) { return -210 - x / 5; });
  EXPECT_FALSE(read(text(kHills, kCube)).domain.has_water());
}

TEST_F(Terrains, KeepAModelsOwnDatum) {
  const auto vs_at = [&](std::string_view model, const Vec3& position) {
    return read(text(kHills, model)).medium->at_point(position).vs;
  };
  constexpr std::string_view kLayers =
      "layer = [{ top = -900, vp = 2000, vs = 1000, density = 2000 }, { top = -150, vp = 4000, vs "
      "= "
      "2000, density = 2500 }]\n";
  EXPECT_EQ(vs_at(kLayers, {0, 0, -300}), 1000);
  EXPECT_EQ(vs_at(kLayers, {0, 0, -100}), 2000);

  const auto put_model = [&](double top, const std::function<bool(double, double)>& is_air) {
    put_netcdf({{{"north", {0, 2000}, "m"},
                 {"east", {0, 1000}, "m"},
                 {"depth", {top, top + 400, 4000}, "m"}}},
               "vs", [&](double x, double, double z) { return is_air(x, z) ? NAN : 2000 + z / 4; });
  };
  constexpr std::string_view kModel = "model = { file = 'model.nc', derive = 'brocher' }\n";
  put_model(-400, [](double, double) { return false; });
  EXPECT_NEAR(vs_at(kModel, {0, 0, -300}), 1925, 0.01);
  put_model(-400, [](double x, double z) { return x > 0 && z < 0; });
  EXPECT_NEAR(vs_at(kModel, {500, 0, -100}), 2000, 0.01) << "it reaches up through its air";
  put_model(0, [](double, double) { return false; });
  EXPECT_NEAR(vs_at(kModel, {0, 0, -300}), 2000, 0.01);
  EXPECT_NEAR(vs_at("model = { file = 'model.nc', derive = 'brocher', depth_from = 'surface' }\n",
                    {0, 0, -300}),
              2025, 0.01);
}

}  // namespace
}  // namespace starquake::test
