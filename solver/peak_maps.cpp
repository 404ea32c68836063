#include "solver/peak_maps.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

namespace starquake {
namespace {

/// Some top nodes of the domain, and the peak velocity, acceleration and displacement at each.
using Patch = std::pair<Rect, std::vector<std::array<float, 3>>>;

std::size_t place_in(const Rect& nodes, int x, int y) {
  return std::size_t{1} * (x - nodes.i0) * (nodes.j1 - nodes.j0) + (y - nodes.j0);
}

Patch read_patch(const Scenario& scenario, const Rect& nodes, const BlockStore& store) {
  Patch patch{nodes, std::vector<std::array<float, 3>>(nodes.count())};
  const int margin = Grid(scenario).first(0);
  store.visit_planes([&](std::span<const BlockPhase> block, int i) {
    if (block[0].zone != scenario.zoning.ground_zone()) return;
    const BlockPhase& data = *std::ranges::max_element(
        block, {}, [](const BlockPhase& each) { return each.phase->motion_steps; });
    const int x = data.block.begin[0] + i - margin;
    const float* kept = data.state.host() + data.layout.motion_column(i, 0);
    for (int j = 0; j < data.layout.ny; ++j, kept += motion_values) {
      const int y = data.block.begin[1] + j - margin;
      if (!nodes.holds(x, y)) continue;
      patch.second[place_in(nodes, x, y)] = {
          kept[peak_velocity], static_cast<float>(kept[peak_difference] / scenario.time_step),
          static_cast<float>(kept[peak_sum] * scenario.time_step)};
    }
  });
  return patch;
}

}  // namespace

PeakMotion gather_peak_maps(const Scenario& scenario, const Block& territory,
                            const BlockStore& store, const Ranks& ranks) {
  const Rect all{0, scenario.domain.nodes[0], 0, scenario.domain.nodes[1]};
  const Grid grid(scenario);
  const Block own = territory.refined(grid.fineness);
  const int x0 = own.begin[0] - grid.first(0);
  const int y0 = own.begin[1] - grid.first(1);
  Patch patch =
      read_patch(scenario, Rect{x0, x0 + own.size[0], y0, y0 + own.size[1]}.within(all), store);
  if (!ranks.is_first()) {
    ranks.send(0, Ranks::Topic::kMaps, pack(patch));
    return {};
  }
  const std::vector<float> zeros(all.count());
  PeakMotion maps{zeros, zeros, zeros};
  for (int patches = 0; patches < ranks.count(); ++patches) {
    if (patches > 0) patch = unpack<Patch>(ranks.receive(Ranks::Topic::kMaps).bytes);
    const auto& [nodes, peaks] = patch;
    for (int x = nodes.i0; x < nodes.i1; ++x) {
      for (int y = nodes.j0; y < nodes.j1; ++y) {
        const std::array<float, 3>& peak = peaks[place_in(nodes, x, y)];
        const std::size_t at = place_in(all, x, y);
        maps.velocity[at] = peak[0];
        maps.acceleration[at] = peak[1];
        maps.displacement[at] = peak[2];
      }
    }
  }
  return maps;
}

}  // namespace starquake
