#include "schedulers/planner/division.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "codelets/equations/synthetic.hpp"
#include "mesh/blocks.hpp"
#include "mesh/grid.hpp"
#include "runtime/node_share.hpp"
#include "solver/workload.hpp"
#include "tests/helpers/scenarios.hpp"

namespace starquake::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;

Workload grid_of(const std::array<int, 3>& grid, int absorbing = 0) {
  return workload_of(synthetic_scenario(grid, absorbing, 10));
}

std::vector<Offer> offers_of(const std::vector<double>& rates) {
  std::vector<Offer> offers;
  offers.reserve(rates.size());
  for (const double rate : rates)
    offers.push_back({0, static_cast<int>(offers.size()), rate, 1e18, 1e18});
  return offers;
}

std::vector<int> planes_of(const Division& division, int axis) {
  std::vector<int> planes;
  for (const Band& band : division.bands[axis]) planes.push_back(band.planes);
  return planes;
}

TEST(Division, IsCompact) {
  const Division square =
      divide(grid_of({8192, 8192, 512}), offers_of(std::vector(1024, 1.0)), false);
  EXPECT_EQ(planes_of(square, 0), std::vector(32, 256));
  EXPECT_EQ(planes_of(square, 1), std::vector(32, 256));
  const Division strip = divide(grid_of({100, 1600, 64}), offers_of({1, 1, 1, 1}), false);
  EXPECT_EQ(planes_of(strip, 1), std::vector(4, 400));
  EXPECT_EQ(divide(grid_of({1600, 100, 64}), offers_of({1, 1, 1, 1}), true).rows(0), 1);
}

TEST(Division, FollowsRatesMemoryAndAbsorbingLayers) {
  const Workload workload = grid_of({1000, 100, 100});
  std::vector<Offer> offers = offers_of({1, 6, 3});
  EXPECT_THAT(planes_of(divide(workload, offers, false), 0), ElementsAre(100, 600, 300));

  offers[1].fast_bytes = workload.bytes(workload.extent(), workload.extent()) * 0.2 / 0.9;
  EXPECT_THAT(planes_of(divide(workload, offers, false), 0), ElementsAre(200, 200, 600));

  const std::vector<int> planes =
      planes_of(divide(grid_of({300, 50, 100}, 20), offers_of({1, 1, 1}), false), 0);
  EXPECT_GT(planes[1], planes[0] + 5);
  EXPECT_EQ(planes[0], planes[2]);
}

TEST(Division, IgnoresNoiseButNotASlowNode) {
  std::vector<Offer> offers = offers_of({100, 95, 104, 60, 300});
  offers[4].kind = 1;
  level_rates(offers);
  EXPECT_THAT(offers, testing::Pointwise(testing::Truly([](const auto& pair) {
                                           return std::get<0>(pair).rate == std::get<1>(pair);
                                         }),
                                         std::vector<double>{100, 100, 100, 60, 300}));
}

/// Every column that a block reads from another rank is in a face that is sent, under one number.
void expect_matching_faces(const std::vector<Partition>& ranks, int rank) {
  std::map<int, Crossing> incoming;
  for (const Crossing& in : ranks[rank].incoming()) {
    EXPECT_TRUE(incoming.emplace(in.number, in).second);
    EXPECT_EQ(std::ranges::count_if(ranks[in.rank].outgoing(),
                                    [&](const Crossing& out) {
                                      return out.rank == rank && out.number == in.number &&
                                             out.side == in.side &&
                                             out.block.begin == in.block.begin &&
                                             out.block.size == in.block.size;
                                    }),
              1);
  }
  const Partition& own = ranks[rank];
  const int halo = own.halo_width();
  for (std::int64_t index = 0; index < own.count(); ++index) {
    const Block block = own.block(index);
    NodeBox{{-halo, -halo, 0}, {block.size[0] + 2 * halo, block.size[1] + 2 * halo, 1}}.for_each(
        [&](int i, int j, int) {
          if (i >= 0 && i < block.size[0] && j >= 0 && j < block.size[1]) return;
          const std::optional<FaceColumn> column = own.beyond(index, i, j);
          if (!column) return;
          const Crossing face =
              column->remote ? incoming.at(static_cast<int>(column->block))
                             : Crossing{.block = own.block(column->block), .side = column->side};
          EXPECT_EQ(face.side, column->side);
          EXPECT_LT(column->depth, halo);
          const int axis = face.side / 2;
          std::array at = face.block.begin;
          at[axis] +=
              face.side % 2 == 0 ? column->depth : face.block.size[axis] - 1 - column->depth;
          at[1 - axis] += column->along;
          EXPECT_EQ(at, (std::array{block.begin[0] + i, block.begin[1] + j}));
        });
  }
}

TEST(Division, CoversTheGridWithFacesThatMatch) {
  Dice dice(6);
  for (int trial = 0; trial < 100; ++trial) {
    const std::array grid{dice.between(27, 60), dice.between(6, 40), 8};
    std::vector<double> rates(dice.between(2, 9));
    for (double& rate : rates) rate = dice.real(1, trial % 2 == 0 ? 1.1 : 20);
    GridCut cut{.division = divide(grid_of(grid), offers_of(rates), false)};
    for (std::vector<Band>& bands : cut.division.bands) {
      for (Band& band : bands) band.thickness = dice.between(1, band.planes);
    }
    std::vector<Partition> ranks;
    int columns = 0;
    std::size_t sent = 0;
    std::size_t received = 0;
    for (; cut.division.rank < std::ssize(rates); ++cut.division.rank) {
      const Block own = ranks.emplace_back(grid, cut).territory();
      columns += own.size[0] * own.size[1];
      sent += ranks.back().outgoing().size();
      received += ranks.back().incoming().size();
    }
    EXPECT_EQ(columns, grid[0] * grid[1]);
    EXPECT_EQ(sent, received);
    for (int rank = 0; rank < std::ssize(ranks); ++rank) expect_matching_faces(ranks, rank);
  }
}

TEST(NodeShare, SplitsGpusOrSharesThem) {
  const auto gpus = [](std::initializer_list<const char*> ids) {
    std::vector<GpuInfo> all;
    for (const char* id : ids)
      all.push_back({.memory_bytes = 100,
                     .bus_id = "one card, in MIG slices",
                     .device = static_cast<int>(all.size()),
                     .uuid = id});
    return all;
  };
  const auto summary = [](const std::vector<std::vector<GpuInfo>>& seen) {
    std::string text;
    for (std::size_t rank = 0; rank < seen.size(); ++rank) {
      for (const GpuInfo& gpu : own_gpus(seen, rank))
        text += gpu.uuid + std::to_string(gpu.sharers);
      text += " ";
    }
    return text;
  };
  EXPECT_EQ(summary(std::vector(2, gpus({"a", "b", "c", "d"}))), "a1b1 c1d1 ");
  EXPECT_EQ(summary(std::vector(3, gpus({"a", "b"}))), "a2 a2 b1 ");
  EXPECT_EQ(summary({gpus({"a"}), gpus({"b"}), gpus({"b"}), gpus({})}), "a1 b2 b2  ");
  EXPECT_THAT(own_gpus(std::vector(2, gpus({"a"})), 1).at(0).usable_bytes(60),
              DoubleNear(30, 1e-9));
}

}  // namespace
}  // namespace starquake::test
