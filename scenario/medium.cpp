#include "scenario/medium.hpp"

#include <algorithm>

namespace starquake {

void LayeredMedium::sample(const SampleBox& box, std::span<Material> values) const {
  const auto column = static_cast<std::size_t>(box.count[2]);
  std::size_t layer = 0;
  for (std::size_t k = 0; k < column; ++k) {
    const double depth = box.corner[2] + static_cast<double>(k) * box.spacing;
    while (layer + 1 < layers_.size() && layers_[layer + 1].top <= depth) ++layer;
    for (std::size_t at = k; at < values.size(); at += column) values[at] = layers_[layer].material;
  }
}

MediumBounds LayeredMedium::bounds() const {
  const Material& first = layers_.front().material;
  MediumBounds bounds{.vs_min = first.vs, .uniform = true};
  for (const auto& [top, material] : layers_) {
    bounds.vp_max = std::max(bounds.vp_max, material.vp);
    bounds.vs_min = std::min(bounds.vs_min, material.vs);
    bounds.vs_max = std::max(bounds.vs_max, material.vs);
    bounds.vp_over_vs_max = std::max(bounds.vp_over_vs_max, material.vp / material.vs);
    bounds.uniform = bounds.uniform && material == first;
  }
  return bounds;
}

}  // namespace starquake
