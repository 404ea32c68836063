#include "scenario/medium/medium.hpp"

#include <algorithm>

#include "scenario/medium/lossy.hpp"
#include "support/numerics/hash.hpp"

namespace starquake {
namespace {

/// 0 stands for none.
double least_of(double a, double b) { return a == 0 || b == 0 ? a + b : std::min(a, b); }

void include_in_octave(Material& octave, const Material& material) {
  octave.vp = std::max(octave.vp, material.vp);
  octave.qp = least_of(octave.qp, material.qp);
}

}  // namespace

std::uint64_t Material::fingerprint() const { return hash_rounded(vp, vs, density, qp, qs); }

void MediumBounds::include(const Material& material) {
  vp_min = least_of(vp_min, material.vp);
  vp_max = std::max(vp_max, material.vp);
  density_min = least_of(density_min, material.density);
  density_max = std::max(density_max, material.density);
  if (material.vs == 0) return;
  vs_min = least_of(vs_min, material.vs);
  vs_max = std::max(vs_max, material.vs);
  if (material.qp == 0) return;
  q_min = least_of(q_min, std::min(material.qp, material.qs));
  const int octave = std::clamp<int>(std::ilogb(material.qp), 0, fastest_by_q.size() - 1);
  include_in_octave(fastest_by_q[octave], material);
}

void MediumBounds::include(const MediumBounds& other) {
  vp_min = least_of(vp_min, other.vp_min);
  vp_max = std::max(vp_max, other.vp_max);
  density_min = least_of(density_min, other.density_min);
  density_max = std::max(density_max, other.density_max);
  vs_min = least_of(vs_min, other.vs_min);
  vs_max = std::max(vs_max, other.vs_max);
  is_sharp = is_sharp || other.is_sharp;
  lies_under_water = lies_under_water || other.lies_under_water;
  vp_max_in_cells = std::max(vp_max_in_cells, other.vp_max_in_cells);
  vs_step = std::max(vs_step, other.vs_step);
  q_min = least_of(q_min, other.q_min);
  for (std::size_t n = 0; n < fastest_by_q.size(); ++n)
    include_in_octave(fastest_by_q[n], other.fastest_by_q[n]);
}

Material Medium::at(const Vec3& position) const {
  Material material;
  sample({position, 0, {1, 1, 1}}, {&material, 1});
  return material;
}

std::size_t layer_at(std::span<const Layer> layers, double depth) {
  const auto begun = [&](const Layer& layer) { return layer.top <= depth; };
  return std::partition_point(layers.begin() + 1, layers.end(), begun) - layers.begin() - 1;
}

void LayeredMedium::sample(const SampleBox& box, std::span<Material> values) const {
  const auto column = static_cast<std::size_t>(box.count[2]);
  for (std::size_t k = 0; k < column; ++k) {
    const std::size_t layer =
        layer_at(layers_, box.corner[2] + static_cast<double>(k) * box.spacing);
    for (std::size_t at = k; at < values.size(); at += column) values[at] = layers_[layer].material;
  }
}

MediumBounds LayeredMedium::bounds() const {
  MediumBounds bounds;
  for (const Layer& layer : layers_) bounds.include(layer.material);
  return bounds;
}

MediumBounds LayeredMedium::bounds_between(double top, double bottom) const {
  MediumBounds bounds;
  std::size_t layer = layer_at(layers_, top);
  do {
    bounds.include(layers_[layer].material);
  } while (++layer < layers_.size() && layers_[layer].top < bottom);
  return bounds;
}

std::uint64_t LayeredMedium::fingerprint() const {
  std::uint64_t hash = 0;
  for (const auto& [top, material] : layers_)
    hash = hash_of(hash, hash_rounded(top), material.fingerprint());
  return hash;
}

ModelSamples LayeredMedium::samples() const {
  if (given_.by_values) return given_.samples;
  Samples own{Samples::Kind::layers, {{{0}, {0}, {}}}};
  for (const Layer& layer : layers_) own.axes[2].push_back(layer.top);
  return {own, layers_.back().material.vs > 0 ? own : Samples{}, own};
}

void Medium::pull_back_point(const Vec3& position, const ByMaterial& by, SampleSums& sums) const {
  pull_back({position, 0, {1, 1, 1}}, {&by, 1}, sums);
}

void LayeredMedium::pull_back(const SampleBox& box, std::span<const ByMaterial> by,
                              SampleSums& sums) const {
  for (std::size_t n = 0; n < by.size(); ++n) {
    const double depth = box.corner[2] + static_cast<double>(n % box.count[2]) * box.spacing;
    pull_back_points({0, 0, static_cast<int>(layer_at(layers_, depth))}, 1, by.subspan(n, 1), sums);
  }
}

void LayeredMedium::pull_back_points(const std::array<int, 3>& first, int columns,
                                     std::span<const ByMaterial> by, SampleSums& sums) const {
  for (std::size_t n = 0; n < by.size(); ++n) {
    const int layer = first[2] + static_cast<int>(n % (by.size() / columns));
    const Material own = given_.by_values ? given_.by_values(layer, by[n])
                                          : by[n].by_members(layers_[layer].material);
    for (std::size_t p = 0; p < kSampled; ++p)
      sums.at(p, 0, 0, layer, layer + 1)[0] += own.*kMaterialMembers[p];
  }
}

}  // namespace starquake
