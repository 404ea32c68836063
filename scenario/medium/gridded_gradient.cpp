// The members of GriddedMedium that take a misfit's derivatives back to the model's samples.

#include <algorithm>
#include <cmath>
#include <numeric>

#include "scenario/medium/given_values.hpp"
#include "scenario/medium/gridded_medium.hpp"

namespace starquake {

ModelSamples GriddedMedium::samples() const {
  ModelSamples all;
  for (std::size_t p = 0; p < kSampled; ++p) {
    if (kMaterialMembers[p] == &Material::vs && !model_.rules.needs.vs && !model_.rules.derive)
      continue;
    if (model_.cubes[p]) {
      all[p] = model_.cubes[p]->samples();
    } else if (!std::isnan(model_.constants.*kMaterialMembers[p])) {
      all[p] = {Samples::Kind::constant, {{{0}, {0}, {0}}}};
    } else {
      all[p].is_derived = model_.rules.derive && (model_.cubes[0] || model_.cubes[1]);
    }
  }
  return all;
}

void GriddedMedium::pull_back_at(Readers& readers, const Vec2& point, const Depths& depths,
                                 std::size_t first, std::span<const ByMaterial> by,
                                 SampleSums& sums) const {
  std::vector<Material> found(by.size());
  interpolate_at(readers, point, depths, first, found);
  take_before_rules(found, model_.background ? &*model_.background : nullptr,
                    std::span(depths.all).subspan(first), model_.rules, by);
  std::vector<double> own(by.size());
  for (std::size_t p = 0; p < kSampled; ++p) {
    if (!model_.cubes[p] && std::isnan(model_.constants.*kMaterialMembers[p])) continue;
    for (std::size_t n = 0; n < by.size(); ++n) own[n] = found[n].*kMaterialMembers[p];
    if (model_.cubes[p]) {
      model_.cubes[p]->pull_back(point, std::span(depths.in_cubes[p]).subspan(first, by.size()),
                                 own, p, sums);
    } else {
      sums.at(p, 0, 0, 0, 1)[0] += std::accumulate(own.begin(), own.end(), 0.0);
    }
  }
}

void GriddedMedium::pull_back_nodes(Readers& readers, int i, int j, int first,
                                    std::span<const ByMaterial> by, SampleSums& sums) const {
  if (parts_ == std::array{1, 1, 1})
    return pull_back_at(readers, {part_at(0, i, 0), part_at(1, j, 0)}, part_depths_, first, by,
                        sums);
  std::vector<Material> nodes(by.size());
  evaluate(readers, i, j, first, nodes);
  const double share = 1.0 / (parts_[0] * parts_[1] * parts_[2]);
  const auto in_series = [&](ByLossy by_mean, Lossy mean, Lossy part) {
    const Lossy ratio = mean * part.inverse();
    return part.value > 0 ? by_mean * (ratio * ratio) * share : ByLossy{};
  };
  const std::size_t first_part = std::size_t{1} * first * parts_[2];
  std::vector<Material> parts(by.size() * parts_[2]);
  std::vector<ByMaterial> by_parts(parts.size());
  for (int part = 0; part < parts_[0] * parts_[1]; ++part) {
    const Vec2 point{part_at(0, i, part / parts_[1]), part_at(1, j, part % parts_[1])};
    evaluate_at(readers, point, part_depths_, first_part, parts);
    for (std::size_t n = 0; n < parts.size(); ++n) {
      const Material& node = nodes[n / parts_[2]];
      const ByMaterial& own = by[n / parts_[2]];
      by_parts[n] = {share * own.density,
                     in_series(own.p_modulus, lossy_p_modulus(node), lossy_p_modulus(parts[n])),
                     in_series(own.mu, lossy_mu(node), lossy_mu(parts[n]))};
    }
    pull_back_at(readers, point, part_depths_, first_part, by_parts, sums);
  }
}

void GriddedMedium::pull_back(const SampleBox& box, std::span<const ByMaterial> by,
                              SampleSums& sums) const {
  const int first = node_at(box, 2, 0);
  const bool are_nodes = steps_by_nodes(box);
  std::vector<ByMaterial> column;
  Readers own = readers();
  auto next = by.begin();
  for (int i = 0; i < box.count[0]; ++i) {
    for (int j = 0; j < box.count[1]; ++j) {
      std::span<const ByMaterial> given(next, box.count[2]);
      next += box.count[2];
      if (!are_nodes) {
        column.assign(node_at(box, 2, box.count[2] - 1) - first + 1, {});
        for (int k = 0; k < box.count[2]; ++k) column[node_at(box, 2, k) - first] += given[k];
        given = column;
      }
      pull_back_nodes(own, node_at(box, 0, i), node_at(box, 1, j), first, given, sums);
    }
  }
}

void GriddedMedium::pull_back_point(const Vec3& position, const ByMaterial& by,
                                    SampleSums& sums) const {
  const double depth = std::clamp(position[2], domain_.corner[2], domain_.end(2));
  Readers own = readers();
  pull_back_at(own, in_domain({position[0], position[1]}), located({depth}), 0, {&by, 1}, sums);
}

void GriddedMedium::pull_back_points(const std::array<int, 3>& first, int columns,
                                     std::span<const ByMaterial> by, SampleSums& sums) const {
  Readers own = readers();
  const std::size_t levels = by.size() / columns;
  for (int j = 0; j < columns; ++j) {
    pull_back_at(own, {points_[0][first[0]], points_[1][first[1] + j]}, point_depths_, first[2],
                 by.subspan(j * levels, levels), sums);
  }
}

}  // namespace starquake
