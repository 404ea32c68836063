// Seismograms against answers that were found in other ways.

#include <fmt/format.h>

#include <iostream>
#include <numbers>

#include "codelets/equations/synthetic.hpp"
#include "formats/case/case_file.hpp"
#include "formats/seismograms/seismogram_csv.hpp"
#include "scenario/beginning.hpp"
#include "scenario/expected_error.hpp"
#include "store/results/results_folder.hpp"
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
    EXPECT_LE(misfit(found[n], full_space_seismogram(scenario, kRock, scenario.receivers[n])),
              0.0025)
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
  for (const int n : {0, 1}) EXPECT_LE(misfit(coarse[n], fine[n]), 0.015) << fine[n].name;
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

TEST(Reciprocity, HoldsInARoughMediumWithAttenuationAndAbsorbingLayers) {
  Scenario scenario = layered_scenario({14, 10, 8}, 100, {{0, kRock}}, {.absorbing_cells = 6}, 0);
  Dice dice(1);
  scenario.medium = rough_medium(dice, scenario.domain, 2, 1200, /*lossy=*/true);
  scenario.attenuation.emplace(1, scenario.source_band());
  scenario.time_step = scenario.default_time_step();
  expect_reciprocal(scenario);
}

TEST(FullSpace, AnExplosionLeavesItsStaticOffset) {
  Scenario scenario = layered_scenario({31, 21, 21}, 100, {{0, kRock}}, {.free_surface = false}, 5);
  scenario.output.quantity = Quantity::displacement;
  scenario.sources = {{.position = {530, 1000, 1000},
                       .moment = {1e15, 1e15, 1e15},
                       .time_function = TimeFunction::triangle(1.5, 0)}};
  scenario.receivers = {{"", {2530, 1000, 1000}}};
  const double expected = 1e15 / (4 * std::numbers::pi * kRock.p_modulus() * 2000 * 2000);
  EXPECT_NEAR(simulate(scenario)[0].channels[0].samples.back() / expected, 1, 0.002);
}

TEST(TimeStep, LeavesNoTraceInAnyQuantityOrTimeFunction) {
  const std::array functions{TimeFunction::gaussian(0.1, 0.6), TimeFunction::triangle(0.8, 0),
                             TimeFunction::brune(0.7, 0), TimeFunction::ricker(1.5, 1)};
  for (int n = 0; n < 4; ++n) {
    const auto record = [&](double share) {
      Scenario scenario = layered_scenario({50, 9, 12}, 100, {{0, kRock}}, {}, 0);
      scenario.output.quantity = static_cast<Quantity>(n % 3);
      scenario.lowpass = n == 1 || n == 2 ? std::optional(2.5) : std::nullopt;
      scenario.time_step *= share;
      // A rupture that runs slowly towards the receiver, which is cut off while it still shakes.
      for (int part = 0; part < 8; ++part) {
        scenario.sources.push_back({.position = {200.0 + 90 * part, 400, 520},
                                    .moment = kGeneralMoment,
                                    .force = {0, 1e12, 0},
                                    .time_function = functions[n].delayed(0.27 * part)});
      }
      scenario.receivers = {{"", {4800, 500, 0}}};
      scenario.set_duration(4.5);
      return simulate(scenario)[0];
    };
    EXPECT_LE(misfit(record(1), record(0.4)), n == 2 ? 0.003 : 0.0015) << n;
  }
}

/// With a source 420 m under the surface, and a spacing of 50 m.
std::vector<Seismogram> in_model(Scratch& scratch, const std::string& model,
                                 const std::string& more) {
  std::string text =
      case_around(model + "\nderive = 'brocher'",
                  "position = [150, -250, 420]\nstrike = 30\ndip = 60\nrake = 100\nmoment = 1e15\n"
                  "time_function = { shape = 'gaussian', sigma = 0.125 }",
                  "[[receiver]]\nname = 'A'\nposition = [950, 350, 0]\n" + more);
  text.replace(text.find("spacing = 100"), 13, "spacing = 50");
  Warnings ignored;
  return simulate(read_case(scratch.put("case.toml", text), ignored));
}

TEST(Cubes, LayersAsAFineCubeGiveTheSameSeismograms) {
  Scratch scratch;
  std::vector<float> vs(400, 2100);
  std::fill_n(vs.begin(), 47, 1200);
  scratch.put("vs.bin", bytes_of(vs));
  scratch.put("layers.csv", "top,vs\n0,1200\n235,2100\n");
  for (const std::string more : {"", "[attenuation]\nqs_per_vs = 0.01"}) {
    EXPECT_LE(
        misfit(in_model(scratch,
                        "vs = 'vs.bin'\nshape = [1, 1, 400]\nspacing = 5\ncorner = [0, 0, 2.5]",
                        more)[0],
               in_model(scratch, "file = 'layers.csv'", more)[0]),
        0.003);
  }
}

TEST(Cubes, AnUprightInterfaceIsAsRightAsAFlatOne) {
  Scratch scratch;
  std::vector<float> vs(161, 2100);
  std::fill_n(vs.begin(), 83, 1200);  // to 825 m
  scratch.put("vs.bin", bytes_of(vs));
  // Turned about the diagonal, so that z becomes each axis in turn.
  const auto record = [&](int axis) {
    const auto turned = [&](const Vec3& v) {
      return fmt::format("[{}, {}, {}]", v[(5 - axis) % 3], v[(6 - axis) % 3], v[(7 - axis) % 3]);
    };
    const std::string text = fmt::format(
        "domain = {{ x = [0, 1600], y = [0, 1600], depth = 1600, spacing = 40 }}\n"
        "time = {{ duration = 2.2 }}\nboundaries = {{ top = 'absorbing' }}\n"
        "model = {{ vs = 'vs.bin', shape = {}, spacing = 10, derive = 'brocher' }}\n"
        "source = [{{ position = {}, force = {}, time_function = {{ shape = 'gaussian', sigma = "
        "0.1 }} }}]\n"
        "receiver = [{{ name = 'A', position = {} }}]",
        turned({1, 1, 161}), turned({200, 500, 1010}), turned({1e9, 2e9, 3e9}),
        turned({1400, 1100, 700}));
    Warnings ignored;
    Seismogram found = simulate(read_case(scratch.put("case.toml", text), ignored))[0];
    const Seismogram own = found;
    for (int n = 0; n < 3; ++n)
      found.channels[(n + 5 - axis) % 3].samples = own.channels[n].samples;
    return found;
  };
  const Seismogram flat = record(2);
  for (const int axis : {0, 1}) EXPECT_LE(misfit(record(axis), flat), 0.004) << axis;
}

struct ReferenceCase {
  std::string name;
  double limit;
  bool is_long = false;  // for cores
  bool is_kept_uniform = false;
};

void PrintTo(const ReferenceCase& reference, std::ostream* out) {
  *out << (reference.is_kept_uniform ? "uniform_" : "") << reference.name;
}

using WavenumberIntegration = testing::TestWithParam<ReferenceCase>;

TEST_P(WavenumberIntegration, AgreesAtEveryReceiver) {
  if (GetParam().is_long) {
    SKIP_WITHOUT_GPU();
  }
  const std::filesystem::path folder = project_path("tests/references") / GetParam().name;
  Warnings ignored;
  Scenario scenario = read_case(folder / "case.toml", ignored);
  if (GetParam().is_kept_uniform) scenario = on_uniform_grid(scenario);

  const std::vector<Seismogram> found = simulate(scenario);

  ASSERT_EQ(found.size(), list_seismograms(folder / "expected").size());
  double worst = 0;
  for (const Seismogram& seismogram : found) {
    const Seismogram exact = read_seismogram_csv(folder / "expected" / (seismogram.name + ".csv"));
    EXPECT_LE(misfit(seismogram, exact), GetParam().limit) << seismogram.name;
    worst = std::max(worst, misfit(seismogram, exact));
  }
  const double expected = expected_error(scenario).value();
  std::cout << "misfit " << 100 * worst << "%, expected " << 100 * expected << "%\n";
  EXPECT_THAT(expected / worst, testing::AllOf(testing::Gt(0.5), testing::Lt(3)));
}

INSTANTIATE_TEST_SUITE_P(
    References, WavenumberIntegration,
    testing::Values(ReferenceCase{"three_layers", 0.002}, ReferenceCase{"loh1", 0.002},
                    ReferenceCase{"force", 0.0065}, ReferenceCase{"loh1_sharp", 0.015},
                    ReferenceCase{"halfspace", 0.009}, ReferenceCase{"attenuation", 0.003},
                    ReferenceCase{"loh3", 0.0015}, ReferenceCase{"soft_layers", 0.0045, true, true},
                    ReferenceCase{"soft_layers", 0.005, true}, ReferenceCase{"slope", 0.003, true},
                    ReferenceCase{"ocean", 0.002, true}),
    testing::PrintToStringParamName());

}  // namespace
}  // namespace starquake::test
