// Curved ground and water: what they conserve, and how right they are.

#include <cmath>
#include <numbers>

#include "formats/case/case_file.hpp"
#include "formats/seismograms/seismogram_csv.hpp"
#include "scenario/medium/remapped_medium.hpp"
#include "scenario/medium/sea.hpp"
#include "tests/helpers/lab.hpp"
#include "tests/helpers/places.hpp"
#include "tests/helpers/terrains.hpp"
#include "tests/helpers/wave_energy.hpp"

namespace starquake::test {
namespace {

using enum Landscape;

constexpr MomentTensor kObliqueMoment{1e15, -2e15, 1.5e15, 3e15, -1e15, 2e15};

/// At its longest step, in lumps of hard and soft rock, from noise in the solid.
Scenario rough_terrain(unsigned seed, TerrainKind kind) {
  Dice dice(seed);
  kind.gridded = kind.is_closed = true;
  Scenario scenario = random_terrain_scenario(dice, kind);
  scenario.medium = rough_medium(dice, scenario.domain, 2, 600, kind.lossy);
  scenario.time_step = scenario.output_interval = scenario.longest_time_step();
  scenario.sources.clear();
  scenario.receivers.clear();
  return scenario;
}

TEST(Terrain, ConservesEnergyBetweenRigidWalls) {
  Lab lab(1, 0);
  for (const auto& [seed, kind, steps] : {std::tuple{1U, TerrainKind{hills}, 2000},
                                          {2U, {hills, 3}, 2000},
                                          {3U, {level_sea, 2}, 2000},
                                          {4U, {deep_sea}, 2000},
                                          {5U, {coast, 2}, 50'000}}) {
    SCOPED_TRACE(seed);
    expect_constant_energy(lab, rough_terrain(seed, kind), steps);
  }
}

TEST(Terrain, IsStableAtItsLongestStep) {
  constexpr std::array<Material, 7> kGrounds{{{1500, 200, 1100},
                                              {1600, 1100, 1500},
                                              {2000, 400, 1900},
                                              {3000, 1700, 2300},
                                              {3000, 2100, 2300},
                                              {3000, 2550, 2300},
                                              {6000, 1200, 2700}}};
  Lab lab(1, 0);
  for (unsigned seed = 0; seed < 60; ++seed) {
    Dice dice(seed);
    Scenario scenario =
        random_terrain_scenario(dice, {.landscape = static_cast<Landscape>(seed % 4),
                                       .is_closed = true,
                                       .slope = seed < 40 ? 0.05 : 2});
    std::vector<Layer> layers{{0, kGrounds[seed % 7]}};
    // Some have a crust on something far lighter.
    if (seed % 5 == 4) {
      layers.push_back(
          {scenario.domain.terrain->ground.bottom() + dice.real(20, 300), layers[0].material});
      layers[1].material.density /= dice.real(2, 10);
    }
    scenario.medium = std::make_shared<LayeredMedium>(layers);
    scenario.time_step = scenario.longest_time_step();
    scenario.sources.clear();
    scenario.receivers.clear();
    float peak = 0;
    lab.start(scenario, {.wavefront = 4})->advance(400, [&](const Progress& now) {
      peak = now.peak.value_or(0);
    });
    EXPECT_THAT(peak, testing::AllOf(testing::Gt(0.1), testing::Lt(100))) << seed;
  }
}

TEST(Terrain, LetsNoiseDieInItsAbsorbingLayers) {
  Lab lab(1, 0);
  for (const auto& [kind, cells] : {std::pair{TerrainKind{hills}, 5}, {{coast, 2}, 3}}) {
    Scenario scenario = rough_terrain(6, kind);
    scenario.boundaries = {.absorbing_cells = cells};
    const auto simulation = lab.start(scenario, {.wavefront = 1});
    double before = energy_after(3, *simulation, scenario);
    for (const int steps : {300, 3000}) {
      const double energy = energy_after(steps, *simulation, scenario);
      EXPECT_THAT(energy, testing::AllOf(testing::Gt(0), testing::Lt(before / 2))) << cells;
      before = energy;
    }
  }
}

Seismogram one_channel(Seismogram seismogram, int channel, double factor = 1) {
  seismogram.channels = {{"", seismogram.channels[channel].samples}};
  for (float& sample : seismogram.channels[0].samples) sample *= static_cast<float>(factor);
  return seismogram;
}

Scenario quiet_terrain(unsigned seed, const TerrainKind& kind) {
  Scenario scenario = rough_terrain(seed, kind);
  if (scenario.attenuation) scenario.attenuation.emplace(1, scenario.source_band());
  scenario.has_wide_relaxation = true;
  scenario.initial_state = {};
  scenario.output = {};
  scenario.time_step = scenario.output_interval = scenario.default_time_step();
  scenario.set_duration(2.5);
  return scenario;
}

TEST(Terrain, IsReciprocalUnderRoughGround) {
  Lab lab(1, 0);
  for (const auto& [seed, kind] :
       {std::pair{7U, TerrainKind{.landscape = hills, .lossy = true}}, {8U, {coast, 2}}}) {
    Scenario scenario = quiet_terrain(seed, kind);
    const std::array<Vec3, 2> places{
        {{130, 270, scenario.domain.ground_at({130, 270, 0})}, {510, 380, 740}}};
    const auto response = [&](int from, int force, int reading) {
      scenario.sources = {
          {.position = places[from], .time_function = TimeFunction::gaussian(0.1, 0.8)}};
      scenario.sources[0].force[force] = 1e12;
      scenario.receivers = {{"R", places[1 - from]}};
      return one_channel(lab.run(scenario, {.wavefront = 1})->seismograms()[0], reading);
    };
    for (const auto& [i, j] : {std::pair{0, 2}, {2, 1}})
      EXPECT_LE(misfit(response(0, i, j), response(1, j, i)), 1e-4) << seed << ": " << i << j;
  }
}

// A source of strength A injects water whose volume accelerates by A g / density. The pressure
// that a force F g makes there is then -F density / A times the acceleration that the source makes.
TEST(Terrain, IsReciprocalBetweenWaterAndSolid) {
  Lab lab(1, 0);
  for (const auto& [seed, kind] : {std::pair{9U, TerrainKind{level_sea}}, {10U, {deep_sea, 2}}}) {
    Scenario scenario = quiet_terrain(seed, kind);
    const Vec3 afloat{130, 270, scenario.domain.ground_at({130, 270, 0}) - 160};
    const Vec3 buried{510, 380, scenario.domain.ground_at({510, 380, 0}) + 90};
    const TimeFunction g = TimeFunction::gaussian(0.1, 0.8);
    scenario.sources = {{.position = afloat, .pressure = 1e9, .time_function = g}};
    scenario.receivers = {{"R", buried}};
    scenario.output.quantity = Quantity::acceleration;
    const Seismogram shaken = lab.run(scenario)->seismograms()[0];

    scenario.receivers = {{"R", afloat}};
    scenario.output = {.quantity = Quantity::pressure, .has_hydrophones = true};
    for (const int c : {0, 2}) {
      scenario.sources = {{.position = buried, .time_function = g}};
      scenario.sources[0].force[c] = 1e9;
      EXPECT_LE(misfit(one_channel(lab.run(scenario)->seismograms()[0], 0),
                       one_channel(shaken, c, -kSeaWater.density)),
                1e-4)
          << seed << ": " << c;
    }
  }
}

/// One of the references' first receiver, in a part of its domain and of its time.
double misfit_nearby(const std::string& name, const std::string& from, const std::string& to) {
  const std::filesystem::path folder = project_path("tests/references") / name;
  Scratch scratch;
  if (exists(folder / "ground.nc")) copy(folder / "ground.nc", scratch / "ground.nc");
  std::string text = read_file(folder / "case.toml");
  text.erase(text.find("[[receiver]]\nname = \"S2\""),
             text.find("[output]") - text.find("[[receiver]]\nname = \"S2\""));
  text.replace(text.find("x = ["), text.find(from) + from.size() - text.find("x = ["), to);
  Warnings ignored;
  const Seismogram found = simulate(read_case(scratch.put("case.toml", text), ignored)).at(0);
  Seismogram exact = read_seismogram_csv(folder / "expected" / "S1.csv");
  for (Channel& channel : exact.channels) channel.samples.resize(found.samples());
  return misfit(found, exact);
}

TEST(Terrain, AgreesWithTheReferencesNearTheirSources) {
  EXPECT_LE(misfit_nearby("slope", "duration = 4.5",
                          "x = [-3000, 2000]\ny = [-2500, 2000]\ndepth = 2000\nspacing = 100\n"
                          "[time]\nduration = 2.6"),
            0.01)
      << "most of which comes from the ground's levelling off, 17 cells away";
  EXPECT_LE(misfit_nearby("ocean", "duration = 12",
                          "x = [3000, 5000]\ny = [3000, 4500]\ndepth = 3200\nspacing = 100\n"
                          "[time]\nduration = 7"),
            0.003);
}

TEST(Water, GivesTheClosedFormOfAnAirGunAndItsGhost) {
  constexpr double kStrength = 1e6;
  const Vec3 gun{90, 110, 13};
  const Vec3 at{490, 260, 37};
  const TimeFunction g = TimeFunction::gaussian(0.05, 0.25);
  // The floor slopes, and its echo comes too late.
  Scenario scenario = layered_scenario({31, 19, 60}, 20, {{0, {2000, 1500 * 0.8, 2000}}}, {}, 1);
  set_terrain(
      scenario, [](const Vec2& point) { return 760 + 0.2 * point[0]; }, true);
  scenario.sources = {{.position = gun, .pressure = kStrength, .time_function = g}};
  scenario.receivers = {{"R", at}};
  scenario.output_interval = 0.005;
  fit_zones(scenario, 0.8);

  // The pressure, and the acceleration along each axis, which is minus its gradient over density.
  const auto exact = [&](const Vec3& point, double time) {
    double sum = 0;
    for (const double image : {1, -1}) {
      const double r = std::hypot(point[0] - gun[0], point[1] - gun[1], point[2] - image * gun[2]);
      const double late = time - r / kSeaWater.vp;
      sum += image * kStrength * (g.integral(late + 1e-5) - g.integral(late - 1e-5)) / 2e-5 /
             (4 * std::numbers::pi * r);
    }
    return sum;
  };
  for (const Quantity quantity : {Quantity::pressure, Quantity::acceleration}) {
    scenario.output = {.quantity = quantity, .has_hydrophones = quantity == Quantity::pressure};
    const Seismogram found = simulate(scenario)[0];
    Seismogram expected = found;
    for (int c = 0; c < std::ssize(found.channels); ++c) {
      std::array around{at, at};
      around[0][c] -= 0.5;
      around[1][c] += 0.5;
      for (std::size_t n = 0; n < found.samples(); ++n) {
        const double time = found.time(n);
        expected.channels[c].samples[n] = static_cast<float>(
            scenario.output.has_hydrophones
                ? exact(at, time)
                : (exact(around[0], time) - exact(around[1], time)) / kSeaWater.density);
      }
    }
    EXPECT_LE(misfit(found, expected), 0.003) << names_of(quantity).name;
  }
}

TEST(Water, MeetsASlopingFloorAsItDoesALevelOne) {
  const auto pressure = [](double degrees) {
    const double cosine = std::cos(degrees * std::numbers::pi / 180);
    const double sine = std::sin(degrees * std::numbers::pi / 180);
    // The floor dips along a diagonal, from a point in the middle.
    const auto place = [&](double down_dip, double height) {
      const double across = (cosine * down_dip + sine * height) / std::numbers::sqrt2;
      return Vec3{400 + across, 400 + across, 560 + sine * down_dip - cosine * height};
    };
    Scenario scenario =
        layered_scenario({41, 41, 41}, 20, {{0, {3000, 1700, 2200}}}, {.free_surface = false}, 1);
    set_terrain(
        scenario,
        [&](const Vec2& at) {
          return 560 + sine / cosine * (at[0] + at[1] - 800) / std::numbers::sqrt2;
        },
        true);
    scenario.sources = {{.position = place(-150, 50),
                         .pressure = 1,
                         .time_function = TimeFunction::ricker(3.4, 0.4)}};
    scenario.receivers = {{"R", place(150, 10)}};
    scenario.output = {.quantity = Quantity::pressure, .has_hydrophones = true};
    scenario.output_interval = 0.01;
    fit_zones(scenario, 0.9);
    return simulate(scenario)[0];
  };
  EXPECT_LE(misfit(pressure(20), pressure(0)), 0.005);
}

/// On the ground, 1.7 km from an earthquake.
Scenario under_ground(const std::vector<Layer>& layers, const Ground::Depths& depth,
                      bool has_water) {
  Scenario scenario = layered_scenario({21, 11, 15}, 100, layers, {}, 1);
  if (depth) set_terrain(scenario, depth, has_water);
  const auto below = [&](double x, double y, double burial) {
    return Vec3{x, y, scenario.domain.ground_at({x, y, 0}) + burial};
  };
  scenario.sources = {{.position = below(230, 270, 640),
                       .moment = kObliqueMoment,
                       .time_function = TimeFunction::gaussian(0.24, 1.2)}};
  scenario.receivers = {{"ground", below(1810, 820, 0)}};
  scenario.output_interval = 0.02;
  fit_zones(scenario, 3.6);
  return scenario;
}

TEST(Water, LoadsTheGroundRightlyWhereItFillsFewLevels) {
  const std::vector<Layer> rock{{0, kRock}};
  const Seismogram dry = simulate(under_ground(rock, nullptr, false))[0];
  for (const double depth : {17.0, 95.0}) {
    Scenario scenario = under_ground(
        rock, [=](const Vec2&) { return depth; }, true);
    ASSERT_GT(scenario.zoning.thinnest_water, 2 * depth);
    const Seismogram loaded = simulate(scenario)[0];
    // The reference has all its levels in the water, or the same mass in a thicker, lighter one.
    Terrain thicker = *scenario.domain.terrain;
    const double thickness = std::max(depth, 60.0);
    thicker.water = std::make_shared<LayeredMedium>(std::vector<Layer>{
        {0, {.vp = kSeaWater.vp, .density = kSeaWater.density * depth / thickness}}});
    scenario = under_ground(
        rock, [=](const Vec2&) { return thickness; }, true);
    thicker.ground = scenario.domain.terrain->ground;
    scenario.domain.terrain = std::make_shared<Terrain>(thicker);
    scenario.zoning.thinnest_water = 0;
    scenario.zoning.zones[0].bottom = thickness;
    scenario.time_step = scenario.default_time_step();
    scenario.set_duration(scenario.duration);
    const Seismogram exact = simulate(scenario)[0];
    EXPECT_LE(misfit(loaded, exact), 0.001) << depth;
    EXPECT_GE(misfit(dry, exact), 0.005) << depth;
  }
}

TEST(Water, RingsRightlyWhereItFillsMostLevels) {
  Scenario scenario = under_ground(
      {{0, kRock}}, [](const Vec2&) { return 430; }, true);
  scenario.receivers.push_back({"water", {1810, 820, 170}});
  ASSERT_EQ(scenario.zoning.thinnest_water, 0);
  const std::vector<Seismogram> exact = simulate(scenario);
  scenario.zoning.thinnest_water = 310;
  scenario.zoning.zones[0].bottom = 430 - scenario.zoning.span_under(0, 430)[0];
  const std::vector<Seismogram> found = simulate(scenario);
  for (const int n : {0, 1}) EXPECT_LE(misfit(found[n], exact[n]), 0.002) << found[n].name;
}

TEST(CurvedZones, HaveLayersWhereTheyLie) {
  const std::vector<Layer> layers{{0, {2600, 1400, 2100}}, {870, {4200, 2400, 2500}}};
  const Seismogram flat = simulate(under_ground(layers, nullptr, false))[0];
  // A hill so far out that it only stretches the levels.
  const auto hill = [](double depth) {
    return
        [=](const Vec2& at) { return depth - 300 * std::exp(-std::pow((at[0] + 1900) / 300, 2)); };
  };
  const Scenario curved = under_ground(layers, hill(0), false);
  ASSERT_TRUE(curved.zoning.is_curved);
  EXPECT_LE(misfit(simulate(curved)[0], flat), 0.006);

  Scenario raised = under_ground(layers, hill(-250), false);
  EXPECT_GE(misfit(simulate(raised)[0], flat), 0.1);
  raised.medium = draped(raised.medium, raised.domain);
  EXPECT_LE(misfit(simulate(raised)[0], flat), 0.006);
}

TEST(Terrain, ShowsInSnapshotsAndMapsWhatReceiversRecord) {
  Scenario scenario = layered_scenario({31, 9, 31}, 100, {{0, kRock}}, {.absorbing_cells = 6}, 1);
  set_terrain(
      scenario, [](const Vec2& at) { return 0.5 * at[0] - 330; }, true);
  const Domain& domain = scenario.domain;
  scenario.sources = {{.position = {930, 470, 1720},
                       .moment = kObliqueMoment,
                       .time_function = TimeFunction::gaussian(0.5, 2.5)}};
  // In the hill, in the water, under that and in the flat zone; then on land and on the seafloor.
  const std::vector<Vec3> places{{200, 400, -100},
                                 {2800, 400, 600},
                                 {2800, 400, 1200},
                                 {1500, 400, 3000},
                                 {300, 400, domain.ground_at({300, 400, 0})},
                                 {2500, 400, domain.ground_at({2500, 400, 0})}};
  for (const Vec3& at : places) scenario.receivers.push_back({"R", at});
  scenario.output.peak_motion = true;
  fit_zones(scenario, 4);
  scenario.output_interval = scenario.time_step / 2;
  scenario.set_duration(4);
  add_snapshots(scenario, 90.3);
  scenario.output.snapshots.views.back().follows_ground = true;
  const Scratch scratch;
  SnapshotFile file(scratch / "a.nc", scenario);
  Lab lab(2, 0);
  const auto simulation = lab.start(scenario, {{20, 27}, false, 2}, &file);
  simulation->advance(scenario.steps);

  const NetcdfFile written(scratch / "a.nc");
  const std::vector<Seismogram> seismograms = simulation->seismograms();
  for (std::size_t n = 0; n < places.size(); ++n) {
    const auto node = static_cast<std::size_t>(places[n][0] / 100 * 9 + 4);
    const bool is_on_ground = n >= 4;
    const int level = is_on_ground ? 0 : static_cast<int>((places[n][2] - domain.corner[2]) / 100);
    const std::vector<Channel>& channels = seismograms[n].channels;
    double peak = 0;
    for (std::size_t at = 0; at < seismograms[n].samples(); ++at)
      peak = std::max<double>(peak, std::hypot(channels[0].samples[at], channels[1].samples[at]));
    if (is_on_ground) {
      EXPECT_NEAR(simulation->peak_motion().velocity[node] / peak, 1, 3e-3);
    }
    for (int frame = 0; frame < scenario.output.snapshots.frames; ++frame) {
      const auto sample = std::lround(scenario.snapshot_time(frame) / scenario.output_interval);
      for (int c = 0; c < 3; ++c) {
        EXPECT_NEAR(
            read_snapshot_level(written, scenario, frame, is_on_ground ? 3 : 0, c, level)[node],
            channels[c].samples.at(sample), 0.01 * peak)
            << "receiver " << n;
        EXPECT_EQ(read_snapshot_level(written, scenario, frame, 0, c, 2)[180], 0) << "in the air";
      }
    }
  }
}

}  // namespace
}  // namespace starquake::test
