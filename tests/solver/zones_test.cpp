// Zones and crowded levels: what they conserve, and how right they are.

#include <cmath>

#include "scenario/zone_choice.hpp"
#include "tests/helpers/full_space.hpp"
#include "tests/helpers/lab.hpp"
#include "tests/helpers/places.hpp"
#include "tests/helpers/wave_energy.hpp"

namespace starquake::test {
namespace {

constexpr MomentTensor kGeneralMoment{1e15, -2e15, 1.5e15, 3e15, -1e15, 2e15};

/// At its longest step, in lumps of hard and soft rock.
Scenario rough_zones(unsigned seed, const std::vector<int>& ratios, bool is_closed,
                     bool lossy = false) {
  Dice dice(seed);
  Scenario scenario = random_zoned_scenario(dice, ratios, /*gridded=*/true, lossy, is_closed);
  scenario.medium = rough_medium(dice, scenario.domain, 2, 600, lossy);
  scenario.time_step = scenario.output_interval = scenario.longest_time_step();
  scenario.sources.clear();
  scenario.receivers.clear();
  return scenario;
}

TEST(Zones, ConserveEnergyBetweenRigidWalls) {
  Lab lab(1, 0);
  for (const auto& [seed, ratios, steps] : {std::tuple{1U, std::vector{1, 2, 6}, 2000},
                                            {2U, {1, 3}, 2000},
                                            {3U, {1, 2, 4}, 2000},
                                            {5U, {1, 2}, 50'000},
                                            {4U, {1}, 2000}}) {
    SCOPED_TRACE(seed);
    expect_constant_energy(lab, rough_zones(seed, ratios, /*is_closed=*/true), steps);
  }
}

TEST(Zones, AreStableWithEachAtItsLimit) {
  Lab lab(1, 0);
  for (unsigned seed = 0; seed < 12; ++seed) {
    Dice dice(seed);
    const int ratio = 2 + static_cast<int>(seed % 2);
    Scenario scenario = random_zoned_scenario(dice, {1, ratio}, false, false, /*is_closed=*/true);
    const double share = seed % 3 == 0 ? 0.2 : 0.65;
    scenario.medium = std::make_shared<LayeredMedium>(std::vector<Layer>{
        {0, {2000, 2000 * share, 1500}},
        {scenario.zoning.top(1), {2000.0 * ratio, 1200.0 * ratio, seed % 4 < 2 ? 1500.0 : 3000}}});
    scenario.time_step = scenario.default_time_step();
    scenario.sources.clear();
    scenario.receivers.clear();
    const auto simulation = lab.start(scenario, {.wavefront = 4});
    const double first = energy_after(3, *simulation, scenario);
    EXPECT_NEAR(energy_after(600, *simulation, scenario) / first, 1, 1e-4) << seed;
  }
}

TEST(Zones, LetNoiseDieInTheirAbsorbingLayers) {
  const int gpus = this_machine().gpus.empty() ? 0 : 1;
  Lab lab(2 - 2 * gpus, gpus);
  for (const auto& [ratios, cells] :
       {std::pair{std::vector{1, 2, 4}, 1}, {{1, 3}, 2}, {{1, 2}, 7}}) {
    Scenario scenario = rough_zones(5, ratios, /*is_closed=*/true);
    scenario.boundaries = {.absorbing_cells = cells};
    const auto simulation = lab.start(scenario, {.wavefront = 1});
    double before = energy_after(3, *simulation, scenario);
    for (const int steps : {300, 2000}) {
      const double energy = energy_after(steps, *simulation, scenario);
      EXPECT_GT(energy, 0);
      EXPECT_LT(energy, before) << cells << ", " << steps;
      before = energy;
    }
  }
}

TEST(Zones, AreReciprocalAcrossAnInterface) {
  Lab lab(1, 0);
  for (const auto& [seed, ratios] :
       {std::pair{6U, std::vector{1, 3}}, {7U, {1, 2, 4}}, {8U, {1, 2}}}) {
    Scenario scenario = rough_zones(seed, ratios, /*is_closed=*/true, /*lossy=*/seed == 8);
    if (seed == 6) scenario.boundaries = {.absorbing_cells = 3};
    if (scenario.attenuation) scenario.attenuation.emplace(1, scenario.source_band());
    scenario.has_wide_relaxation = true;
    scenario.initial_state = {};
    scenario.time_step = scenario.output_interval = scenario.default_time_step();
    scenario.set_duration(2.5);
    const double depth = scenario.zoning.top(1);
    const std::array<Vec3, 2> places{{{130, 270, depth - 170}, {310, 180, depth + 240}}};
    const auto response = [&](int from, int force, int reading) {
      scenario.sources = {
          {.position = places[from], .time_function = TimeFunction::gaussian(0.1, 0.8)}};
      scenario.sources[0].force[force] = 1e12;
      scenario.receivers = {{"R", places[1 - from]}};
      Seismogram seismogram = lab.run(scenario, {.wavefront = 1})->seismograms()[0];
      seismogram.channels = {{"v", seismogram.channels[reading].samples}};
      return seismogram;
    };
    for (const auto& [i, j] : {std::pair{0, 2}, {2, 1}})
      EXPECT_LE(misfit(response(0, i, j), response(1, j, i)), 1e-4) << seed << ": " << i << j;
  }
}

/// Ten points per shortest wavelength in the coarse zone, which begins 1,500 m down.
Scenario full_space_in_zones(int ratio) {
  const double h = 100.0 / ratio;
  const int cells = 14 * ratio + (ratio == 2 ? 2 : 0);
  Scenario scenario =
      layered_scenario({22 * ratio + 1, 16 * ratio + 1, 30 * ratio + 1}, h, {{0, kRock}},
                       {.free_surface = false, .absorbing_cells = 20}, 1);
  scenario.zoning = {{{1, cells, 1500}, {ratio, 15, 3000}}};
  scenario.time_step = scenario.output_interval = scenario.default_time_step();
  scenario.set_duration(2.7);
  return scenario;
}

TEST(Zones, GiveTheClosedFormForSourcesAndReceiversOnAnInterface) {
  for (const auto& [ratio, depth] : {std::pair{2, 1500.0}, {2, 1530.0}, {3, 820.0}}) {
    Scenario scenario = full_space_in_zones(ratio);
    ASSERT_TRUE(scenario.zoning.fits(scenario.domain, scenario.boundaries));
    scenario.sources = {{.position = {430, 370, depth},
                         .moment = kGeneralMoment,
                         .time_function = TimeFunction::gaussian(0.1852, 0.95)}};
    for (const double at : {300.0, 1440.0, 1500.0, 1501.0, 1620.0, 2700.0})
      scenario.receivers.push_back({std::to_string(at), {1850, 1320, at}});
    const std::vector<Seismogram> found = simulate(scenario);
    for (std::size_t n = 0; n < found.size(); ++n) {
      EXPECT_LE(misfit(found[n], full_space_seismogram(scenario, kRock, scenario.receivers[n])),
                0.01)
          << "from " << depth << " to " << found[n].name;
    }
  }
}

TEST(Zones, ShowInSnapshotsAndMapsWhatReceiversRecord) {
  Scenario scenario = layered_scenario({22, 18, 50}, 100, {{0, kRock}}, {.absorbing_cells = 6}, 1);
  scenario.zoning = {{{1, 18, 100 * LevelDepths::crowded(18, 0.6)}, {3, 14, 5400}}, 0.6};
  scenario.time_step = scenario.default_time_step();
  scenario.output_interval = scenario.time_step / 2;
  scenario.set_duration(6);
  scenario.sources = {{.position = {530, 470, 2720},
                       .moment = kGeneralMoment,
                       .time_function = TimeFunction::gaussian(0.7, 3.5)}};
  const std::array levels{0, 3, 13, 14, 46};
  for (const int level : levels) scenario.receivers.push_back({"R", {2000, 1600, 100.0 * level}});
  scenario.output.peak_motion = true;
  add_snapshots(scenario, 70.3);
  const Scratch scratch;
  SnapshotFile file(scratch / "a.nc", scenario);
  Lab lab(2, 0);
  const auto simulation = lab.start(scenario, {{30, 27}, false, 2}, &file);
  simulation->advance(scenario.steps);

  const NetcdfFile written(scratch / "a.nc");
  const std::vector<Seismogram> seismograms = simulation->seismograms();
  constexpr int kNode = 20 * 18 + 16;
  for (std::size_t n = 0; n < levels.size(); ++n) {
    const std::vector<Channel>& channels = seismograms[n].channels;
    double peak = 0;
    for (std::size_t at = 0; at < seismograms[n].samples(); ++at)
      peak = std::max<double>(peak, std::hypot(channels[0].samples[at], channels[1].samples[at]));
    if (n == 0) {
      EXPECT_NEAR(simulation->peak_motion().velocity[kNode] / peak, 1, 3e-3);
    }
    for (int frame = 0; frame < scenario.output.snapshots.frames; ++frame) {
      const auto sample = std::lround(scenario.snapshot_time(frame) / scenario.output_interval);
      for (int c = 0; c < 3; ++c) {
        EXPECT_NEAR(read_snapshot_level(written, scenario, frame, 0, c, levels[n])[kNode],
                    channels[c].samples.at(sample), 0.01 * peak)
            << "level " << levels[n];
      }
    }
  }
}

/// From an earthquake in rock that is faster from a depth on, in a domain of 6 x 0.8 x 8 km.
Scenario two_rocks(int spacing, double jump, double source_depth, double sigma) {
  Scenario scenario =
      layered_scenario({6000 / spacing + 1, 800 / spacing + 1, 8000 / spacing + 1}, spacing,
                       {{0, {3800, 2200, 2400}}, {jump, {6000, 3500, 2700}}}, {}, 1);
  scenario.sources = {{.position = {430, 370, source_depth},
                       .moment = kGeneralMoment,
                       .time_function = TimeFunction::gaussian(sigma, 4.5 * sigma)}};
  scenario.receivers = {{"surface", {5410, 620, 0}}};
  scenario.duration = 22 * sigma;
  return scenario;
}

Seismogram in_zones(Scenario scenario, const std::vector<Zone>& zones) {
  scenario.zoning = {zones};
  scenario.time_step = scenario.default_time_step();
  scenario.output_interval = 0.05;
  scenario.set_duration(scenario.duration);
  return simulate(scenario)[0];
}

TEST(Zones, AbsorbTheLongWavesOfRockInTheFinestOne) {
  Scenario wide = two_rocks(200, 4000, 2500, 0.8);
  wide.boundaries.absorbing_cells = 28;
  const Scenario scenario = two_rocks(100, 4000, 2500, 0.8);
  EXPECT_LT(
      misfit(in_zones(scenario, {{1, 14, 1400}, {2, 13, 4000}, {4, 10, 8000}}), in_zones(wide, {})),
      0.003);
}

/// At the surface, 1.7 km from an earthquake under one layer, on a grid so much finer than 100 m.
Seismogram under_a_layer(double thickness, double source_depth, int refinement, bool may_crowd) {
  Survey survey{layered_scenario(
      {20 * refinement + 1, 10 * refinement + 1, 10 * refinement + 1}, 100.0 / refinement,
      {{0, {2000, 1000, 2000}}, {thickness, {3600, 2000, 2400}}}, {}, 1)};
  Scenario& scenario = survey.common;
  scenario.sources = {{.position = {230, 270, source_depth},
                       .moment = kGeneralMoment,
                       .time_function = TimeFunction::gaussian(0.37, 1.9)}};
  scenario.receivers = {{"surface", {1810, 820, 0}}};
  if (may_crowd) choose_zoning(survey);
  scenario.time_step = scenario.default_time_step();
  scenario.output_interval = 0.02;
  scenario.set_duration(4.6);
  return simulate(scenario)[0];
}

TEST(CrowdedLevels, MakeAThinLayerAsRightAsAFinerGridDoes) {
  const Seismogram fine = under_a_layer(130, 740, 4, false);
  EXPECT_GT(misfit(under_a_layer(130, 740, 1, false), fine), 0.012);
  EXPECT_LT(misfit(under_a_layer(130, 740, 1, true), fine), 0.004);
}

TEST(OneSidedStencils, StopShortOfAJumpUnderTheSurface) {
  EXPECT_LT(misfit(under_a_layer(570, 30, 1, false), under_a_layer(570, 30, 2, false)), 0.008);
}

TEST(OneSidedStencils, StopShortOfAJumpBesideAnInterface) {
  const Scenario scenario = two_rocks(100, 2420, 1420, 0.5);
  EXPECT_LT(misfit(in_zones(scenario, {{1, 14, 1400}, {2, 33, 8000}}), in_zones(scenario, {})),
            0.008);
}

TEST(MomentSources, BesideAJumpLieInTheirOwnMaterial) {
  for (const double depth : {560.0, 590.0})
    EXPECT_LT(misfit(under_a_layer(575, depth, 1, false), under_a_layer(575, depth, 3, false)),
              0.05)
        << depth;
}

}  // namespace
}  // namespace starquake::test
