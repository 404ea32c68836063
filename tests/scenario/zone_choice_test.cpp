// The zones and the spacing that a case gets.

#include <fmt/format.h>

#include <cmath>

#include "scenario/beginning.hpp"
#include "tests/helpers/case_files.hpp"
#include "tests/helpers/scenarios.hpp"

namespace starquake::test {
namespace {

using Speeds = std::vector<std::pair<double, double>>;  // layers' tops and their vs

class ZoneChoice : public CaseFiles {
 protected:
  /// 12 x 10 x 9 km, with a source whose band ends at 0.93 Hz.
  static std::string text(const Speeds& speeds, const std::string& domain = "spacing = 50",
                          const std::string& time = "",
                          const std::string& receiver = "9000, 9000, 0") {
    std::string layers;
    for (const auto& [top, vs] : speeds)
      layers += fmt::format("{{ top = {}, vp = {}, vs = {}, density = 2400 }},", top, 1.8 * vs, vs);
    return fmt::format(R"(layer = [{}]
receiver = [{{ name = "A", position = [{}] }}]
[[source]]
position = [3130, 2870, 4340]
force = [0, 0, 1e9]
time_function = {{ shape = "gaussian", sigma = 0.4 }}
[domain]
x = [0, 12000]
y = [0, 10000]
depth = 9000
{}
[time]
duration = 16
{})",
                       layers, receiver, domain, time);
  }

  /// To 40 x 40 km, where the absorbing layers cost little.
  static std::string widened(std::string text) {
    text.replace(text.find("[0, 12000]"), 10, "[0, 40000]");
    return text.replace(text.find("[0, 10000]"), 10, "[0, 40000]");
  }

  static double updates_of(const Scenario& scenario) {
    return scenario.zoning.points(scenario.domain, scenario.boundaries) * scenario.steps;
  }

  const Speeds sediments{{0, 500}, {260, 1500}, {910, 3400}};
};

TEST_F(ZoneChoice, SavesFourFifthsOfTheUpdatesUnderSediments) {
  const Scenario zoned =
      read_case(project_path("tests/references/soft_layers/case.toml"), warnings);
  EXPECT_LT(updates_of(zoned), 4.9e10 / 5);
  const Scenario uniform = read(text(sediments, "spacing = 50\ncoarsen = false"));
  EXPECT_TRUE(uniform.zoning.is_uniform());
  EXPECT_EQ(on_uniform_grid(read(text(sediments))).fingerprints(), uniform.fingerprints());
}

TEST_F(ZoneChoice, LeavesTheGridAloneWhereNothingIsGained) {
  EXPECT_TRUE(read(text({{0, 500}})).zoning.is_uniform());
  EXPECT_TRUE(read(text({{0, 500}, {1000, 900}})).zoning.is_uniform());
  EXPECT_TRUE(read(text({{0, 500}, {8500, 3400}})).zoning.is_uniform());
  std::string fluid = "physics = 'acoustic'\n" + text(sediments);
  fluid.replace(fluid.find("force"), std::string("force = [0, 0, 1e9]").size(), "pressure = 1");
  EXPECT_TRUE(read(fluid).zoning.is_uniform());
}

TEST_F(ZoneChoice, KeepsEnoughPointsInEveryZoneOfAnyLayers) {
  int zoned = 0;
  for (unsigned seed = 0; seed < 60; ++seed) {
    Dice dice(seed);
    Speeds speeds{{0, 500}};
    // Mostly faster with depth, but some are slow again.
    for (int count = dice.between(1, 5); count > 0; --count)
      speeds.emplace_back(speeds.back().first + dice.real(30, 1200),
                          dice.real(dice.coin() ? 500 : 2000, 3600));
    const Scenario scenario = read(text(speeds));
    const Zoning& zoning = scenario.zoning;
    ASSERT_TRUE(zoning.fits(scenario.domain, scenario.boundaries)) << seed;
    zoned += zoning.count() > 1 ? 1 : 0;
    for (int zone = 0; zone + 1 < zoning.count(); ++zone)
      EXPECT_LE(zoning.depths(zone).spacing_at(HUGE_VAL), 1.0501 * 50 * zoning.ratio(zone)) << seed;
    for (int zone = 1; zone < zoning.count(); ++zone) {
      const MediumBounds below =
          scenario.medium->bounds_between(zoning.top(zone), zoning.zones[zone].bottom);
      const double spacing = 50.0 * zoning.ratio(zone);
      EXPECT_GE(below.vs_min / spacing, 500.0 / 50 * (1 - 1e-9)) << seed;
      EXPECT_LE(scenario.time_step * below.vp_max / spacing, 0.45 * (1 + 1e-9)) << seed;
    }
  }
  EXPECT_GT(zoned, 40);
}

TEST_F(ZoneChoice, KeepsAStrongJumpOfA3dModelOutOfAnInterfacesRows) {
  // Along x, the floor of the sediments sinks from 100 m to 1,500 m.
  const auto first_interface = [&](float rock) {
    std::vector<float> vs;
    for (int column = 0; column < 15; ++column) {
      for (int k = 0; k <= 180; ++k) {
        const float soil = std::min(500.0F + 45 * static_cast<float>(k), 2600.0F);
        vs.push_back(k < 2 * (column + 1) ? soil : std::max(rock, soil));
      }
    }
    scratch.put("vs.f32", {reinterpret_cast<const char*>(vs.data()), vs.size() * sizeof(float)});
    std::string model = text(sediments);
    model.replace(0, model.find('\n'),
                  "model = { vs = 'vs.f32', shape = [15, 1, 181], spacing = [860, 860, 50], "
                  "corner = [0, 0, 0], derive = 'brocher' }");
    const Zoning zoning = read(model).zoning;
    return zoning.count() > 1 ? zoning.top(1) : HUGE_VAL;
  };
  const double smooth = first_interface(0);
  EXPECT_LT(smooth, 1000);
  EXPECT_GT(first_interface(3000), smooth + 300);
  EXPECT_LT(first_interface(3000), 2000);
}

TEST_F(ZoneChoice, KeepsTheNearFieldFine) {
  const Zoning zoning = read(text(sediments, "spacing = 50", "", "3130, 2870, 4000")).zoning;
  EXPECT_EQ(zoning.ratio(zoning.zone_at(4340)), 1);
}

TEST_F(ZoneChoice, KeepsAStrongJumpBesideAReceiverOutOfCoarseCells) {
  const Speeds deep{{0, 500}, {260, 1700}, {2030, 3400}};
  const auto holds_jump = [&](const std::string& receiver) {
    const Zoning zoning = read(widened(text(deep, "spacing = 50", "", receiver))).zoning;
    EXPECT_GT(zoning.count(), 1);
    const int zone = zoning.zone_at(2029);
    return zoning.ratio(zone) > 1 && zoning.zones[zone].bottom > 2031;
  };
  EXPECT_TRUE(holds_jump("9000, 9000, 0"));
  EXPECT_FALSE(holds_jump("9000, 9000, 2060"));
}

TEST_F(ZoneChoice, CrowdsTheLevelsOverAShallowJumpOnly) {
  EXPECT_EQ(read(text({{0, 500}, {60, 900}})).zoning.crowding, 0.3);
  EXPECT_EQ(read(text({{0, 500}, {700, 900}})).zoning.crowding, 1);
  EXPECT_EQ(read(text({{0, 500}, {60, 510}})).zoning.crowding, 1);
  Speeds gradient;
  for (int n = 0; n < 20; ++n) gradient.emplace_back(4 * n, 500 * std::pow(1.04, n));
  EXPECT_EQ(read(text(gradient)).zoning.crowding, 0.3);
}

TEST_F(ZoneChoice, LeavesRoomForAGivenStep) {
  const Speeds thin{{0, 500}, {60, 3400}};
  ASSERT_LT(read(text(thin)).time_step, 0.002);
  const Scenario scenario = read(text(thin, "spacing = 50", "step = 0.0039"));
  EXPECT_EQ(scenario.time_step, 0.0039);
  EXPECT_GE(scenario.longest_time_step(), 0.0039);
  EXPECT_EQ(read(text(sediments, "spacing = 50", "step = 0.007")).zoning.count(), 2);
  expect_refusal(text(sediments, "spacing = 50", "step = 0.02"), "time.step = 0.02 s is unstable");
}

TEST_F(ZoneChoice, GivesWayToWorkThatBeganUniformAtTheLongestStep) {
  const std::string lossy = "\n[attenuation]\nqs = 20";
  const double longest =
      on_uniform_grid(read(text(sediments, "spacing = 50", lossy))).longest_time_step();
  const std::string time = fmt::format("step = {}{}", 1.002 * longest, lossy);
  const Scenario uniform = read(text(sediments, "spacing = 50\ncoarsen = false", time));
  Scenario scenario = read(text(sediments, "spacing = 50", time));
  ASSERT_GT(scenario.zoning.count(), 1);
  ASSERT_NE(scenario.attenuation->frequencies(), uniform.attenuation->frequencies());
  Beginning::of(uniform).impose_on(scenario);
  EXPECT_EQ(scenario.fingerprints(), uniform.fingerprints());
}

TEST_F(ZoneChoice, FindsTheSpacingForAFrequency) {
  for (const double frequency : {0.3, 1.0, 2.0}) {
    const Scenario scenario = read(text(sediments, fmt::format("max_frequency = {}", frequency)));
    const double points = 500 / (frequency * scenario.domain.spacing);
    EXPECT_GE(points, 8) << frequency;
    EXPECT_LE(points, 17) << frequency;
  }
  // The first, coarse look at this model misses its slowest part.
  std::vector<float> vs(361, 3000);
  vs[0] = 400;
  scratch.put("vs.f32", {reinterpret_cast<const char*>(vs.data()), vs.size() * sizeof(float)});
  std::string model = text(sediments, "max_frequency = 0.4");
  model.replace(0, model.find('\n'),
                "model = { vs = 'vs.f32', shape = [1, 1, 361], spacing = 25, corner = [0, 0, 0], "
                "derive = 'brocher' }");
  EXPECT_GE(read(model).max_frequency(), 0.4);
}

TEST_F(ZoneChoice, NamesWhatIsWrongWithItsKeys) {
  expect_refusal(text(sediments, "spacing = 50\nmax_frequency = 1"),
                 ":12: domain.max_frequency does not go with domain.spacing");
  expect_refusal(text(sediments, ""), "domain.spacing is missing.*max_frequency");
  expect_refusal(text(sediments, "max_frequency = 0"), ":11: domain.max_frequency");
  expect_refusal(text(sediments, "max_frequency = 1e9"),
                 ":11: domain.max_frequency = 1e.09 Hz gives a grid");
  expect_refusal(text(sediments, "spacing = 50\ncoarsen = 2"),
                 R"(:12: domain.coarsen must be "auto" or false)");
  expect_refusal(text(sediments, "spacing = 50\ncoarsen = 'aut'"), ":12: domain.coarsen.*auto");
}

}  // namespace
}  // namespace starquake::test
