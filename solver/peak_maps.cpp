#include "solver/peak_maps.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

namespace starquake {
namespace {

/// Some top nodes of the domain. Each has its peak velocity, acceleration and displacement, and
/// then its spectrum.
using Patch = std::pair<Rect, std::vector<float>>;

constexpr std::size_t kPlainPeaks = 3;

double mapped_rotd50(const Oscillator& oscillator, const float* kept) {
  static const auto directions = half_circle(kMapDirections);
  std::array<double, kMapDirections> peaks{};
  std::copy_n(kept + first_response_peak, kMapDirections, peaks.begin());
  return median_peak(oscillator,
                     {{kept[response_x], kept[response_y]}, {kept[change_x], kept[change_y]}},
                     directions, peaks);
}

std::size_t place_in(const Rect& nodes, int x, int y) {
  return std::size_t{1} * (x - nodes.i0) * (nodes.j1 - nodes.j0) + (y - nodes.j0);
}

Patch read_patch(const Scenario& scenario, const Rect& nodes, const BlockStore& store) {
  const std::size_t each = kPlainPeaks + scenario.output.periods.size();
  Patch patch{nodes, std::vector<float>(each * nodes.count())};
  const int margin = Grid(scenario).first(0);
  store.visit_planes([&](std::span<const BlockPhase> block, int i) {
    if (block[0].zone != scenario.zoning.ground_zone()) return;
    const BlockPhase& data = *std::ranges::max_element(
        block, {}, [](const BlockPhase& one) { return one.phase->motion_steps; });
    const int x = data.block.begin[0] + i - margin;
    const float* kept = data.state.host() + data.layout.motion_column(i, 0);
    for (int j = 0; j < data.layout.ny; ++j, kept += data.layout.motion.values()) {
      const int y = data.block.begin[1] + j - margin;
      if (!nodes.holds(x, y)) continue;
      float* peak = &patch.second[each * place_in(nodes, x, y)];
      *peak++ = kept[peak_velocity];
      *peak++ = static_cast<float>(kept[peak_difference] / scenario.time_step);
      *peak++ = static_cast<float>(kept[peak_sum] * scenario.time_step);
      const float* response = kept + motion_values;
      for (const Oscillator& oscillator : data.phase->oscillators) {
        *peak++ = static_cast<float>(mapped_rotd50(oscillator, response) / scenario.time_step);
        response += response_values;
      }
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
  const std::size_t periods = scenario.output.periods.size();
  PeakMotion maps{zeros, zeros, zeros, std::vector<float>(periods * zeros.size())};
  for (int patches = 0; patches < ranks.count(); ++patches) {
    if (patches > 0) patch = unpack<Patch>(ranks.receive(Ranks::Topic::kMaps).bytes);
    const auto& [nodes, peaks] = patch;
    for (int x = nodes.i0; x < nodes.i1; ++x) {
      for (int y = nodes.j0; y < nodes.j1; ++y) {
        const float* peak = &peaks[(kPlainPeaks + periods) * place_in(nodes, x, y)];
        const std::size_t at = place_in(all, x, y);
        maps.velocity[at] = peak[0];
        maps.acceleration[at] = peak[1];
        maps.displacement[at] = peak[2];
        for (std::size_t n = 0; n < periods; ++n)
          maps.spectra[n * zeros.size() + at] = peak[kPlainPeaks + n];
      }
    }
  }
  return maps;
}

}  // namespace starquake
