// The acoustic and heat kernels against the float64 reference, with sources and receivers.

#include <hwy/targets.h>

#include <atomic>
#include <cmath>

#include "codelets/equations/synthetic.hpp"
#include "mesh/step_dispersion.hpp"
#include "tests/helpers/lab.hpp"
#include "tests/helpers/scalar_reference.hpp"

namespace starquake::test {
namespace {

/// Of the largest value. Seven steps of float32 rounding stay below it.
constexpr double kScalarTolerance = 5e-6;

void compare_with_scalar_reference(Lab& lab, unsigned seed) {
  Dice dice(seed);
  const Scenario scenario = random_scalar_scenario(dice, seed);
  const Cut cut{{dice.between(3, 50), dice.between(3, 50)}, dice.coin(), dice.between(0, 1)};
  SCOPED_TRACE(testing::Message() << "seed " << seed << ", " << cut);

  ScalarReference reference(scenario);
  std::vector<std::vector<double>> readings(scenario.receivers.size());
  for (int step = 0; step < scenario.steps; ++step) {
    reference.step();
    for (std::size_t n = 0; n < readings.size(); ++n)
      readings[n].push_back(reference.pressure_at(scenario.receivers[n].position));
  }
  double peak = 0;
  Fields(Grid(scenario).size).for_each_point([&](const Point& p) {
    peak = std::max(peak, std::abs(reference.at(p)));
  });

  const auto simulation = lab.run(scenario, cut);
  std::atomic<int> wrong = 0;
  simulation->visit_columns([&](Field field, int i, int j, std::span<const float> column) {
    if (field != (scenario.steps % 2 == 0 ? kEven : kOdd)) return;
    for (int k = 0; k < std::ssize(column); ++k) {
      const double expected = reference.at({i, j, k});
      if (std::abs(column[k] - expected) <= kScalarTolerance * peak || wrong++ > 0) continue;
      ADD_FAILURE() << "seed " << seed << ": " << testing::PrintToString(Point{i, j, k}) << " is "
                    << column[k] << " instead of " << expected;
    }
  });
  const std::vector<Seismogram> seismograms = simulation->seismograms();
  for (std::size_t n = 0; n < readings.size(); ++n) {
    const std::vector<float>& samples = seismograms[n].channels.at(0).samples;
    const std::vector<double> expected = StepDispersion(scenario).restore(readings[n], 0, 1);
    for (std::size_t at = 1; at < samples.size(); ++at)
      EXPECT_NEAR(samples[at], expected[at - 1], 3 * kScalarTolerance * peak) << n << ", " << at;
  }
}

TEST(ScalarKernels, MatchTheReferenceOnTheCpu) {
  Lab lab(1, 0);
  for (unsigned seed = 0; seed < 60; ++seed) compare_with_scalar_reference(lab, seed);
}

TEST(ScalarKernels, MatchTheReferenceOnTheGpu) {
  SKIP_WITHOUT_GPU();
  Lab lab(0, 1);
  for (unsigned seed = 0; seed < 60; ++seed) compare_with_scalar_reference(lab, seed);
}

TEST(ScalarKernels, GiveTheSameBitsWithEveryInstructionSet) {
  Lab lab(1, 0);
  for (unsigned seed = 100; seed < 140; ++seed) {
    Dice dice(seed);
    const Scenario scenario = random_scalar_scenario(dice, seed);
    const std::uint64_t expected = lab.run(scenario)->checksum();
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
      hwy::SetSupportedTargetsForTest(target);
      EXPECT_EQ(lab.run(scenario)->checksum(), expected)
          << hwy::TargetName(target) << ", seed " << seed;
    }
    hwy::SetSupportedTargetsForTest(0);
  }
}

TEST(ScalarKernels, GiveTheSameBitsOnTheGpuWithManyTiles) {
  SKIP_WITHOUT_GPU();
  for (const auto& [equation, cells] :
       {std::pair{"acoustic", 0}, {"acoustic-density", 12}, {"heat", 0}}) {
    for (const int depth : {65, 130, 203}) {
      const Scenario scenario = synthetic_scenario({230, 101, depth}, cells, 5, equation);
      const Answer expected = answer_on_one_core(scenario);
      EXPECT_EQ(answer_of(*Lab(0, 1).run(scenario)), expected) << equation << ", " << depth;
    }
  }
}

}  // namespace
}  // namespace starquake::test
