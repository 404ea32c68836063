#include "scenario/medium/jumps.hpp"

#include <algorithm>
#include <cmath>

namespace starquake {

std::vector<Jump> jumps_between(std::span<const Layer> layers) {
  std::vector<Jump> found;
  for (std::size_t n = 1; n < layers.size(); ++n) {
    const double size = std::abs(std::log(layers[n].material.vs / layers[n - 1].material.vs));
    if (size > kLeastJump) found.push_back({layers[n].top, size});
  }
  return found;
}

std::vector<Jump> bends_in(std::span<const double> speeds, double top, double spacing) {
  std::vector<Jump> found;
  for (int k = 1; k + 1 < std::ssize(speeds); ++k) {
    const double size = std::abs(std::log(speeds[k - 1] * speeds[k + 1] / std::pow(speeds[k], 2)));
    if (size > kLeastJump) found.push_back({top + k * spacing, size});
  }
  return found;
}

double first_jump(const Medium& medium, double spacing, const Vec3& from, double to) {
  const double rounding = 1e-6 * spacing;
  const auto [top, bottom] = std::minmax(from[2], to);
  const bool goes_down = to > from[2];
  if (const std::span<const Layer> layers = medium.layers(); !layers.empty()) {
    const std::size_t first = layer_at(layers, top + rounding);
    const std::vector<Jump> jumps =
        jumps_between(layers.subspan(first, layer_at(layers, bottom - rounding) + 1 - first));
    return jumps.empty() ? to : (goes_down ? jumps.front() : jumps.back()).depth;
  }
  if (!medium.bounds().is_sharp) return to;
  const double first = std::round(top / spacing) * spacing;
  std::vector<Material> column(static_cast<std::size_t>((bottom - first) / spacing) + 2);
  medium.sample({{from[0], from[1], first}, spacing, {1, 1, static_cast<int>(column.size())}},
                column);
  std::vector<double> speeds(column.size());
  std::ranges::transform(column, speeds.begin(), &Material::vs);
  const std::vector<Jump> bends = bends_in(speeds, first, spacing);
  if (bends.empty()) return to;
  return goes_down ? bends.front().depth + spacing : bends.back().depth - spacing;
}

}  // namespace starquake
