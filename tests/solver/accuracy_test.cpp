// Seismograms against answers that were found in other ways.

#include "formats/case_file.hpp"
#include "formats/results_folder.hpp"
#include "formats/seismogram_csv.hpp"
#include "scenario/synthetic.hpp"
#include "tests/helpers/field_files.hpp"
#include "tests/helpers/full_space.hpp"
#include "tests/helpers/lab.hpp"
#include "tests/helpers/places.hpp"
#include "tests/helpers/scenarios.hpp"

namespace starquake::test {
namespace {

constexpr MomentTensor kGeneralMoment{1e15, -2e15, 1.5e15, 3e15, -1e15, 2e15};

void expect_matches_full_space(Source source) {
  Scenario scenario =
      layered_scenario({41, 41, 41}, 100, {{0, kRock}}, {.free_surface = false}, 3.4);
  ASSERT_NEAR(kRock.vs / source.time_function.bandwidth() / scenario.domain.spacing, 10, 0.01);
  source.position = {1430, 1570, 1810};
  scenario.sources = {source};
  scenario.receivers = {
      {"far", {3350, 3120, 2940}}, {"near", {1900, 1200, 1400}}, {"below", {1430, 1570, 3800}}};

  const std::vector<Seismogram> found = simulate(scenario);

  ASSERT_EQ(found.size(), scenario.receivers.size());
  for (std::size_t n = 0; n < found.size(); ++n) {
    EXPECT_LE(misfit(found[n], full_space_seismogram(scenario, kRock, scenario.receivers[n])), 0.01)
        << found[n].name;
  }
}

TEST(FullSpace, MomentTensor) {
  expect_matches_full_space(
      {.moment = kGeneralMoment, .time_function = TimeFunction::gaussian(0.1852, 0.95)});
}

TEST(FullSpace, Force) {
  expect_matches_full_space(
      {.force = {1e12, -2e12, 3e12}, .time_function = TimeFunction::gaussian(0.1852, 0.95)});
}

TEST(FreeSurface, AMomentHalfACellDeepMatchesAFinerGrid) {
  const auto seismograms = [](int refinement) {
    Scenario scenario =
        layered_scenario({14 * refinement + 1, 12 * refinement + 1, 8 * refinement + 1},
                         100.0 / refinement, {{0, kRock}}, {}, 2.8);
    scenario.sources = {{.position = {300, 330, 50},
                         .moment = kGeneralMoment,
                         .time_function = TimeFunction::gaussian(0.3, 1.4)}};
    scenario.receivers = {{"surface", {1200, 1000, 0}}, {"buried", {1100, 500, 600}}};
    return simulate(scenario);
  };
  const std::vector<Seismogram> coarse = seismograms(1);
  const std::vector<Seismogram> fine = seismograms(6);
  for (const int n : {0, 1}) EXPECT_LE(misfit(coarse[n], fine[n]), 0.02) << fine[n].name;
}

/// A force along i at one place, read along j at the other, equals the reverse.
void expect_reciprocal(Scenario scenario) {
  const std::array<Vec3, 2> places{{{330, 470, 30}, {1210, 880, 640}}};
  scenario.initial_state = {};
  scenario.output_interval = scenario.time_step;
  scenario.set_duration(1.5);
  Lab lab(1, 0);
  const auto record = [&](int from, int axis) {
    scenario.sources = {{.position = places[from], .time_function = TimeFunction::ricker(3, 0.5)}};
    scenario.sources[0].force[axis] = 1e12;
    scenario.receivers = {{"", places[1 - from]}};
    return lab.run(scenario)->seismograms()[0];
  };
  Seismogram there{.interval = 1};
  Seismogram back{.interval = 1};
  for (int i = 0; i < 3; ++i) {
    const Seismogram out = record(0, i);
    const Seismogram in = record(1, i);
    for (int j = 0; j < 3; ++j) {
      there.channels.push_back({std::to_string(3 * i + j), out.channels[j].samples});
      back.channels.push_back({std::to_string(3 * j + i), in.channels[j].samples});
    }
  }
  EXPECT_THAT(there.channels[2].samples, testing::Contains(testing::Gt(1e-3)));
  EXPECT_LE(misfit(back, there), 1e-5);
}

TEST(Reciprocity, HoldsInLayers) {
  expect_reciprocal(
      layered_scenario({17, 15, 12}, 100, {{0, {2400, 1200, 2000}}, {270, kRock}}, {}, 0));
}

TEST(Reciprocity, HoldsInAGriddedMedium) {
  expect_reciprocal(synthetic_scenario({17, 15, 12}, 0, 0));
}

TEST(Cubes, LayersAsAFineCubeGiveTheSameSeismograms) {
  Scratch scratch;
  std::vector<float> vs(400, 2100);
  std::fill_n(vs.begin(), 47, 1200);
  scratch.put("vs.bin", bytes_of(vs));
  scratch.put("layers.csv", "top,vs\n0,1200\n235,2100\n");
  const auto seismograms = [&](const std::string& model) {
    std::string text = case_around(
        model + "\nderive = 'brocher'",
        "position = [150, -250, 420]\nstrike = 30\ndip = 60\nrake = 100\nmoment = 1e15\n"
        "time_function = { shape = 'gaussian', sigma = 0.125 }",
        "[[receiver]]\nname = 'A'\nposition = [950, 350, 0]\n[attenuation]\nqs_per_vs = 0.02");
    text.replace(text.find("spacing = 100"), 13, "spacing = 50");
    Warnings ignored;
    return simulate(read_case(scratch.put("case.toml", text), ignored));
  };
  EXPECT_LE(misfit(seismograms(
                       "vs = 'vs.bin'\nshape = [1, 1, 400]\nspacing = 5\ncorner = [0, 0, 2.5]")[0],
                   seismograms("file = 'layers.csv'")[0]),
            0.04);
}

struct ReferenceCase {
  std::string name;
  double limit;
};

void PrintTo(const ReferenceCase& reference, std::ostream* out) { *out << reference.name; }

using WavenumberIntegration = testing::TestWithParam<ReferenceCase>;

TEST_P(WavenumberIntegration, AgreesAtEveryReceiver) {
  const std::filesystem::path folder = project_path("tests/references") / GetParam().name;
  Warnings ignored;

  const std::vector<Seismogram> found = simulate(read_case(folder / "case.toml", ignored));

  ASSERT_EQ(found.size(), list_seismograms(folder / "expected").size());
  for (const Seismogram& seismogram : found) {
    const Seismogram exact = read_seismogram_csv(folder / "expected" / (seismogram.name + ".csv"));
    EXPECT_LE(misfit(seismogram, exact), GetParam().limit) << seismogram.name;
  }
}

INSTANTIATE_TEST_SUITE_P(References, WavenumberIntegration,
                         testing::Values(ReferenceCase{"three_layers", 0.012},
                                         ReferenceCase{"loh1", 0.02}, ReferenceCase{"force", 0.03},
                                         ReferenceCase{"loh1_sharp", 0.065},
                                         ReferenceCase{"halfspace", 0.075},
                                         ReferenceCase{"attenuation", 0.02},
                                         ReferenceCase{"loh3", 0.022}),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace starquake::test
