#include <gmock/gmock.h>

#include <cmath>
#include <complex>
#include <numbers>

#include "mesh/averaging.hpp"
#include "mesh/blocks.hpp"
#include "mesh/points.hpp"
#include "mesh/step_integrals.hpp"
#include "mesh/vertical.hpp"
#include "tests/helpers/scenarios.hpp"

namespace starquake::test {
namespace {

TEST(Vertical, TheSurfaceRowsDifferentiateAParabolaExactly) {
  for (int to = 0; to < 7; ++to) {
    double forward = 0;
    double backward = 0;
    for (int from = 0; from < 12; ++from) {
      forward += forward_coefficient(true, to, from) * (1 + from + from * from);
      // What goes back is a traction, which is 0 at the surface.
      backward += backward_coefficient(true, to, from) * (from + 0.5) * (from + 1.5);
    }
    EXPECT_NEAR(forward, 1 + 2 * (to + 0.5), 1e-12) << to;
    EXPECT_NEAR(backward, 1 + 2 * to, 1e-12) << to;
  }
}

TEST(Backus, AveragesTwoLayersByThickness) {
  // mu is 1 and 4; lambda + 2 mu is 4 and 36.
  const std::vector<Layer> layers{{0, {2, 1, 1}}, {10, {3, 1, 4}}};
  const EffectiveMaterial mixed = backus_average(layers, 7, 11);
  EXPECT_DOUBLE_EQ(mixed.density, 1.75);
  EXPECT_DOUBLE_EQ(mixed.c66, 1.75);
  EXPECT_DOUBLE_EQ(mixed.c44, 16.0 / 13);
  EXPECT_DOUBLE_EQ(mixed.c33, 36.0 / 7);
  EXPECT_DOUBLE_EQ(mixed.c13, 41.0 / 14);
  EXPECT_NEAR(mixed.c11, 209.0 / 36 + 41.0 * 41 / (28 * 36), 1e-12);
  EXPECT_DOUBLE_EQ(backus_average(layers, 10, 20).c11, 36);
}

TEST(Partition, GivesEachColumnToOneBlock) {
  Dice dice(1);
  for (int trial = 0; trial < 100; ++trial) {
    const std::array grid{dice.between(1, 30), dice.between(1, 30), 8};
    Plan plan{.block_size = {dice.between(1, 35), dice.between(1, 35)}};
    if (const int first = dice.between(0, grid[0] - 1); first > 0 && dice.coin()) {
      plan.bands = {{first, dice.between(1, 35)}, {grid[0] - first, dice.between(1, 35)}};
    }
    const Partition partition(grid, plan);
    int columns = 0;
    for (std::int64_t index = 0; index < partition.count(); ++index) {
      const auto [begin, size, sides, halo] = partition.block(index);
      ASSERT_EQ(partition.owner(begin[0], begin[1]), index);
      ASSERT_EQ(partition.owner(begin[0] + size[0] - 1, begin[1] + size[1] - 1), index);
      columns += size[0] * size[1];
    }
    ASSERT_EQ(columns, grid[0] * grid[1]);
  }
}

TEST(PointStencil, ReadsAQuinticExactlyUpToTheSurface) {
  const Grid grid(layered_scenario({9, 9, 9}, 100, {{0, kRock}}, {}, 0));
  const auto quintic = [](double x) { return std::pow(x / 400 - 0.3, 5); };
  for (const Field field : kFields) {
    for (const Vec3& position : {Vec3{0, 800, 0}, Vec3{123, 450, 31}, Vec3{777, 5, 799}}) {
      const PointStencil stencil = point_stencil(grid, field, position);
      for (int axis = 0; axis < 3; ++axis) {
        const double first = stencil[axis].first + (on_half_nodes(field, axis) ? 0.5 : 0);
        double sum = 0;
        for (int n = 0; n < stencil[axis].count; ++n) {
          sum += stencil[axis].weights[n] * quintic(grid.position(axis, first + n));
        }
        EXPECT_NEAR(sum, quintic(position[axis]), 1e-10) << name_of(field) << axis;
      }
    }
  }
}

TEST(StepIntegrals, KeepTheAreaOfAPulseShorterThanAStep) {
  const StepIntegrals pulse = integrate_over_steps(
      {.time_step = 0.01, .steps = 9}, {.time_function = TimeFunction::triangle(0.002, 0.029)}, 0);
  EXPECT_EQ(pulse.first_step, 2);
  EXPECT_THAT(pulse.values, testing::ElementsAre(testing::FloatEq(0.5), testing::FloatEq(0.5)));
}

TEST(StepIntegrals, TheFilterIsAButterworthBothWaysAndIgnoresTheDuration) {
  Scenario scenario{.sources = {{.time_function = TimeFunction::triangle(1e-6, 0.5005)}},
                    .lowpass = 2,
                    .time_step = 0.001,
                    .output_interval = 0.001};
  scenario.set_duration(5);
  const StepIntegrals pulse = integrate_over_steps(scenario, scenario.sources[0], 0);
  for (const double frequency : {0.0, 1.0, 2.0, 4.0}) {
    std::complex<double> response = 0;
    for (int n = 0; n < std::ssize(pulse.values); ++n) {
      const double lag = scenario.time_at(pulse.first_step + n + 0.5) - 0.5005;
      response += std::polar(1.0, 2 * std::numbers::pi * frequency * lag) * double{pulse.values[n]};
    }
    EXPECT_LE(std::abs(response - 1 / (1 + std::pow(frequency / 2, 8))), 5e-4) << frequency;
  }

  scenario.set_duration(0.4);
  const std::vector<float> cut = integrate_over_steps(scenario, scenario.sources[0], 0).values;
  ASSERT_LT(cut.size(), pulse.values.size());
  EXPECT_TRUE(std::equal(cut.begin(), cut.end(), pulse.values.begin()));
}

}  // namespace
}  // namespace starquake::test
