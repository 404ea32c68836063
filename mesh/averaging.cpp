#include "mesh/averaging.hpp"

#include <algorithm>

namespace starquake {
namespace {

Material material_at(const Grid& grid, const Medium& medium, int i, int j, int k) {
  return medium.at(grid.position(i, j, k));
}

}  // namespace

EffectiveMaterial backus_average(std::span<const Layer> layers, double top, double bottom) {
  EffectiveMaterial mean;
  double p_compliance = 0;
  double s_compliance = 0;
  double coupling = 0;
  for (std::size_t n = layer_at(layers, top); n <= layer_at(layers, bottom); ++n) {
    const double from = n == 0 ? top : std::max(top, layers[n].top);
    const double to = n + 1 == layers.size() ? bottom : std::min(bottom, layers[n + 1].top);
    if (to <= from) continue;
    const double share = (to - from) / (bottom - top);
    const Material& m = layers[n].material;
    mean.density += share * m.density;
    mean.c11 += share * (m.p_modulus() - m.lambda() * m.lambda() / m.p_modulus());
    mean.c66 += share * m.mu();
    p_compliance += share / m.p_modulus();
    s_compliance += share / m.mu();
    coupling += share * m.lambda() / m.p_modulus();
  }
  mean.c33 = 1 / p_compliance;
  mean.c44 = 1 / s_compliance;
  mean.c13 = mean.c33 * coupling;
  mean.c11 += mean.c13 * coupling;
  return mean;
}

EffectiveMaterial level_material(const Grid& grid, std::span<const Layer> layers, bool half,
                                 int k) {
  const double centre = k + (half ? 0.5 : 0);
  const double top = grid.boundaries.free_surface ? std::max(0.0, centre - 0.5) : centre - 0.5;
  return backus_average(layers, grid.position(2, top), grid.position(2, centre + 0.5));
}

double density_at(const Grid& grid, const Medium& medium, Field velocity, int i, int j, int k) {
  if (!medium.layers().empty()) {
    return level_material(grid, medium.layers(), on_half_nodes(velocity, 2), k).density;
  }
  std::array next{i, j, k};
  ++next[static_cast<int>(velocity)];
  next[2] = std::min(next[2], grid.size[2] - 1);
  return (material_at(grid, medium, i, j, k).density +
          material_at(grid, medium, next[0], next[1], next[2]).density) /
         2;
}

double surface_coupling(const Grid& grid, const Medium& medium, int i, int j) {
  if (!medium.layers().empty()) {
    const EffectiveMaterial top = level_material(grid, medium.layers(), false, 0);
    return top.c13 / top.c33;
  }
  const Material top = material_at(grid, medium, i, j, 0);
  return top.lambda() / top.p_modulus();
}

}  // namespace starquake
