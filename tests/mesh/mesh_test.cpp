#include <gmock/gmock.h>

#include <cmath>

#include "codelets/equations/elastic/points.hpp"
#include "codelets/equations/elastic/vertical.hpp"
#include "mesh/blocks.hpp"
#include "mesh/points.hpp"
#include "tests/helpers/scenarios.hpp"

namespace starquake::test {
namespace {

TEST(Vertical, TheSurfaceRowsDifferentiateAParabolaExactly) {
  const Grid grid{Scenario()};
  for (int to = 0; to < 8; ++to) {
    double forward = 0;
    double backward = 0;
    for (int from = 0; from < 12; ++from) {
      forward += difference_weight(grid, 2, true, to, from) * (1 + from + from * from);
      // What goes back is a traction, which is 0 at the surface.
      backward += difference_weight(grid, 2, false, to, from) * (from + 0.5) * (from + 1.5);
    }
    EXPECT_NEAR(forward, 1 + 2 * (to + 0.5), 1e-12) << to;
    EXPECT_NEAR(backward, 1 + 2 * to, 1e-12) << to;
  }
}

TEST(Partition, GivesEachColumnToOneBlock) {
  Dice dice(1);
  for (int trial = 0; trial < 100; ++trial) {
    const std::array grid{dice.between(1, 30), dice.between(1, 30), 8};
    GridCut cut{.block_size = {dice.between(1, 35), dice.between(1, 35)}};
    if (const int first = dice.between(0, grid[0] - 1); first > 0 && dice.coin()) {
      cut.bands = {{first, dice.between(1, 35)}, {grid[0] - first, dice.between(1, 35)}};
    }
    const Partition partition(grid, cut);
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
  const Scenario scenario = layered_scenario({9, 9, 9}, 100, {{0, kRock}}, {}, 0);
  const Grid grid(scenario);
  const auto quintic = [](double x) { return std::pow(x / 400 - 0.3, 5); };
  for (const Field field : kVelocities) {
    for (const Vec3& position : {Vec3{0, 800, 0}, Vec3{123, 450, 31}, Vec3{777, 5, 799}}) {
      const PointStencil stencil = staggered_stencil(grid, *scenario.medium, field, position);
      for (int axis = 0; axis < 3; ++axis) {
        const double first = stencil[axis].first + (component_of(field) == axis ? 0.5 : 0);
        double sum = 0;
        for (int n = 0; n < stencil[axis].count; ++n) {
          sum += stencil[axis].weights[n] * quintic(grid.position(axis, first + n));
        }
        EXPECT_NEAR(sum, quintic(position[axis]), 1e-10)
            << "field " << static_cast<int>(field) << " " << axis;
      }
    }
  }
}

}  // namespace
}  // namespace starquake::test
