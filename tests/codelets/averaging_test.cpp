#include <gmock/gmock.h>

#include <cmath>

#include "codelets/equations/acoustic/fluid.hpp"
#include "codelets/equations/elastic/solid.hpp"
#include "codelets/equations/elastic/vertical.hpp"
#include "tests/helpers/scenarios.hpp"

namespace starquake::test {
namespace {

constexpr Material kSoft{.vp = 2400, .vs = 1300, .density = 2000};

const Grid kUnderSurface{Scenario()};

std::vector<SolidCell> levels_of(const Scenario& scenario) {
  return Solid(scenario).cells({{}, {1, 1, Grid(scenario).size[2]}});
}

TEST(Averaging, MixesTwoLayersByBackussRule) {
  // mu is 1 and 4; lambda + 2 mu is 4 and 36. They alternate so finely that every cell has 3 to 1.
  std::vector<Layer> layers;
  for (int n = 0; n < 3000; ++n)
    layers.insert(layers.end(), {{1.0 * n, {2, 1, 1}}, {n + 0.75, {3, 1, 4}}});
  const SolidCell mixed = levels_of(layered_scenario({3, 3, 30}, 100, layers, {}, 0))[15];
  EXPECT_NEAR(mixed.density[0], 1.75, 1e-4);
  EXPECT_NEAR(mixed.moduli.shear[2], 1.75, 1e-4);
  EXPECT_NEAR(mixed.moduli.shear[0], 16.0 / 13, 1e-4);
  EXPECT_NEAR(mixed.moduli.along[2], 36.0 / 7, 1e-4);
  EXPECT_NEAR(mixed.moduli.between[0], 41.0 / 14, 1e-4);
  EXPECT_NEAR(mixed.moduli.along[0], 209.0 / 36 + 41.0 * 41 / (28 * 36), 1e-4);
  EXPECT_NEAR(mixed.moduli.along[1] - 2 * mixed.moduli.shear[2], mixed.moduli.between[2], 1e-9);
}

TEST(Averaging, KeepsAnInterfacesPlaceAndItsMoments) {
  for (const double depth : {10.0, 10.2, 10.5, 10.9}) {
    const std::vector<SolidCell> levels =
        levels_of(layered_scenario({3, 3, 30}, 1, {{0, kSoft}, {depth, kRock}}, {}, 0));
    for (const int power : {0, 1, 2}) {
      double sum = 0;
      for (int k = 0; k < 30; ++k) {
        sum += level_weight(kUnderSurface, false, k) * std::pow(k, power) *
               (kRock.density - levels[k].density[0]);
      }
      EXPECT_NEAR(sum / (kRock.density - kSoft.density), std::pow(depth, power + 1) / (power + 1),
                  1e-9)
          << depth << ", " << power;
    }
  }
}

TEST(Averaging, KeepsThemAmongTheUnequalCellsAtTheSurfaceAndAtInterfaces) {
  constexpr Material kSofter{0.98 * kRock.vp, 0.98 * kRock.vs, 0.98 * kRock.density};
  for (double depth = 0.13; depth < 42; depth += 0.71) {
    Scenario scenario = layered_scenario({3, 3, 61}, 1, {{0, kSofter}, {depth, kRock}}, {}, 0);
    scenario.zoning = {{{1, 18, 18}, {2, 21, 60}}};
    const Grid grid(scenario, scenario.zoning.zone_at(depth));
    const std::vector<SolidCell> levels =
        Solid(scenario, grid.zone).cells({{}, {1, 1, grid.size[2]}});
    const double top = scenario.zoning.top(grid.zone);
    NodeBox{{}, {1, 2, 3}}.for_each([&](int, int half, int power) {
      double sum = 0;
      for (int k = grid.first(2); k + half <= grid.last(2); ++k) {
        sum += grid.spacing * level_weight(grid, half == 1, k) *
               std::pow(grid.position(2, k + 0.5 * half) - depth, power) *
               (kRock.density - levels[k].density[half == 1 ? 2 : 0]);
      }
      EXPECT_NEAR(sum / (kRock.density - kSofter.density),
                  -std::pow(top - depth, power + 1) / (power + 1), 1e-6)
          << depth << ", " << half << ", " << power;
    });
  }
}

TEST(Averaging, KeepsTheMassOfASkinOfSoil) {
  const std::vector<SolidCell> levels =
      levels_of(layered_scenario({3, 3, 30}, 100, {{0, kSoft}, {5, kRock}}, {}, 0));
  for (const bool half : {false, true}) {
    double metres = 0;
    for (int k = 0; k < 30; ++k) {
      metres += 100 * level_weight(kUnderSurface, half, k) *
                (kRock.density - levels[k].density[half ? 2 : 0]) / (kRock.density - kSoft.density);
    }
    EXPECT_NEAR(metres, 5, 1e-9);
  }
}

TEST(Averaging, LeavesEveryCellOfARoughModelPhysicalWhateverTheBox) {
  Dice dice(7);
  for (int trial = 0; trial < 6; ++trial) {
    Scenario scenario =
        layered_scenario({9, 8, 12}, 100, {{0, kRock}}, {dice.coin(), dice.coin(), 2}, 0);
    scenario.medium = rough_medium(dice, scenario.domain, 1 + trial % 3, 100, /*lossy=*/true);
    scenario.time_step = scenario.default_time_step();
    const Solid solid(scenario);
    const NodeBox all{{}, Grid(scenario).size};
    const std::vector<SolidCell> cells = solid.cells(all);
    for (const SolidCell& cell : cells) {
      for (int n = 0; n < 3; ++n) {
        const Moduli& c = cell.moduli;
        ASSERT_GT(std::min({cell.density[n], c.shear[n], c.along[n], cell.losses.shear[n],
                            cell.losses.along[n]}),
                  0);
        ASSERT_GT(c.along[(n + 1) % 3] * c.along[(n + 2) % 3], c.between[n] * c.between[n]);
        ASSERT_LE(c.along[n] / cell.density[n], 2 * 5250.0 * 5250);
      }
    }
    const NodeBox part{{dice.between(0, 5), dice.between(0, 5), dice.between(0, 8)}, {3, 1, 2}};
    const std::vector<SolidCell> some = solid.cells(part);
    part.for_each([&](int i, int j, int k) {
      EXPECT_EQ(some[part.place(i, j, k)].moduli.between, cells[all.place(i, j, k)].moduli.between);
      EXPECT_EQ(some[part.place(i, j, k)].density, cells[all.place(i, j, k)].density);
    });
  }
}

TEST(Averaging, KeepsAFluidsSlownessAtTheLongestStep) {
  const Material water{1500, 0, 1000};
  const Material salt{4500, 0, 1000};
  Scenario scenario = fluid_scenario(
      {3, 3, 30}, 10, std::make_shared<LayeredMedium>(std::vector<Layer>{{0, water}, {143, salt}}),
      {}, 0);
  for (const double step : {scenario.default_time_step(), scenario.longest_time_step()}) {
    scenario.time_step = step;
    double cells = -0.5;
    for (const FluidNode& node : Fluid(scenario).nodes({{}, {1, 1, 30}})) {
      EXPECT_LE(node.vp * step, 0.43 * 10 * (1 + 1e-12));
      cells += (std::pow(salt.vp / node.vp, 2) - 1) / (std::pow(salt.vp / water.vp, 2) - 1);
    }
    EXPECT_NEAR(cells, 14.3, 1e-9);
  }
}

}  // namespace
}  // namespace starquake::test
