#include "scenario/medium/gridded_medium.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <mutex>

#include "scenario/medium/bend_search.hpp"
#include "scenario/medium/mixture.hpp"
#include "scenario/medium/sea.hpp"
#include "support/numerics/hash.hpp"
#include "support/system/parallel.hpp"
#include "support/text/sizes.hpp"

namespace starquake {
namespace {

constexpr std::array<double, 3> kMostParts{4, 4, 16};
constexpr std::ptrdiff_t kMostPointsAcross = 16;  // in a cell, along x or y
constexpr int kMostBands = 4096;
constexpr double kSamePlace = 1e-4;  // cells

}  // namespace

GriddedMedium::GriddedMedium(GriddedModel model, const Domain& domain, const Ranks& ranks)
    : model_(std::move(model)), domain_(domain) {
  for (int axis = 0; axis < 3; ++axis) {
    double samples = 1;  // in a cell
    for (const auto& cube : model_.cubes) {
      if (cube)
        samples = std::max(samples, std::ceil(domain.spacing / cube->finest_spacing(axis) - 1e-3));
    }
    // Interfaces mostly lie across z, and their depth matters most.
    parts_[axis] = static_cast<int>(
        std::min(kMostParts[axis], axis == 2 && samples > 1 ? 2 * samples : samples));
  }
  std::vector<double> depths(std::size_t{1} * domain.nodes[2] * parts_[2]);
  for (int n = 0; n < std::ssize(depths); ++n) depths[n] = part_at(2, n / parts_[2], n % parts_[2]);
  part_depths_ = located(std::move(depths));

  bool are_nodes = true;
  for (int axis = 0; axis < 3; ++axis) {
    points_[axis] = find_points(axis);
    are_nodes = are_nodes && std::ssize(points_[axis]) == domain.nodes[axis];
    for (int n = 0; are_nodes && n < domain.nodes[axis]; ++n)
      are_nodes =
          std::abs(points_[axis][n] - domain.position(axis, n)) < kSamePlace * domain.spacing;
  }
  if (are_nodes) points_ = {};
  point_depths_ = located(points_[2]);
  survey(ranks);
}

GriddedMedium::Readers GriddedMedium::readers() const {
  Readers all;
  for (std::size_t p = 0; p < kMaterialMembers.size(); ++p) {
    if (model_.cubes[p]) all.of_cubes[p].emplace(*model_.cubes[p]);
  }
  return all;
}

GriddedMedium::Depths GriddedMedium::located(std::vector<double> depths) const {
  Depths found{std::move(depths)};
  for (std::size_t p = 0; p < kMaterialMembers.size(); ++p) {
    if (!model_.cubes[p]) continue;
    for (const double depth : found.all)
      found.in_cubes[p].push_back(model_.cubes[p]->locate_depth(depth));
  }
  return found;
}

std::vector<double> GriddedMedium::find_points(int axis) const {
  const double h = domain_.spacing;
  const double begin = domain_.corner[axis];
  const double end = domain_.end(axis);
  std::vector<double> samples{begin, end};
  bool are_known = true;
  for (const auto& cube : model_.cubes) {
    if (!cube || cube->finest_spacing(axis) > (1 + kSamePlace) * h) continue;
    const std::optional<std::vector<double>> own = cube->coordinates(axis);
    are_known = are_known && own;
    for (std::size_t n = 0; own && n < own->size(); ++n) {
      // Two samples in one place mark a jump, and the first needs a place of its own.
      const bool jumps = n + 1 < own->size() && (*own)[n + 1] == (*own)[n];
      const double at = (*own)[n] - (jumps ? 2 * kSamePlace * h : 0);
      if (at > begin + kSamePlace * h && at < end - kSamePlace * h) samples.push_back(at);
    }
  }
  std::ranges::sort(samples);
  samples.erase(std::unique(samples.begin(), samples.end(),
                            [&](double a, double b) { return b - a < kSamePlace * h; }),
                samples.end());

  const bool are_few = axis == 2 || std::ssize(samples) <= kMostPointsAcross * domain_.nodes[axis];
  if (!are_known || !are_few) samples = {begin, end};
  // Between samples further apart than the nodes, the model is interpolated.
  const double step = h / (are_few ? parts_[axis] : kMostPointsAcross);
  std::vector<double> points{begin};
  for (std::size_t n = 1; n < samples.size(); ++n) {
    const double gap = samples[n] - samples[n - 1];
    const int count =
        gap > (1 + kSamePlace) * h ? static_cast<int>(std::ceil(gap / step - kSamePlace)) : 1;
    for (int m = 1; m <= count; ++m)
      points.push_back(std::lerp(samples[n - 1], samples[n], 1.0 * m / count));
  }
  return points;
}

double GriddedMedium::part_at(int axis, int node, int part) const {
  if (parts_[axis] == 1) return domain_.position(axis, node);
  const double from = std::max(0.0, node - 0.5);
  const double to = std::min(domain_.nodes[axis] - 1.0, node + 0.5);
  return domain_.position(axis, from + (to - from) * (part + 0.5) / parts_[axis]);
}

Vec2 GriddedMedium::in_domain(const Vec2& point) const {
  return {std::clamp(point[0], domain_.corner[0], domain_.end(0)),
          std::clamp(point[1], domain_.corner[1], domain_.end(1))};
}

void GriddedMedium::interpolate_at(Readers& readers, const Vec2& point, const Depths& depths,
                                   std::size_t first, std::span<Material> materials) const {
  const std::size_t count = materials.size();
  std::ranges::fill(materials, model_.constants);
  std::vector<float>& values = readers.values;
  values.resize(count);
  for (std::size_t p = 0; p < kMaterialMembers.size(); ++p) {
    if (!model_.cubes[p]) continue;
    readers.of_cubes[p]->interpolate(point, std::span(depths.in_cubes[p]).subspan(first, count),
                                     values);
    for (std::size_t n = 0; n < count; ++n) materials[n].*kMaterialMembers[p] = values[n];
  }
}

void GriddedMedium::raise_solid(Readers& readers, const Vec2& point, std::span<const double> depths,
                                std::span<Material> materials) const {
  const std::size_t guide = model_.cubes[1] ? 1 : 0;
  const double first = materials[0].*kMaterialMembers[guide];
  if (!model_.cubes[guide] ||
      !((guide == 1 && first == 0) || (domain_.terrain && std::isnan(first))))
    return;
  const std::optional<Cube::Top> top = readers.of_cubes[guide]->top(point);
  if (!top) return;
  // Zeros above sea level are air.
  const bool is_wet = guide == 1 && top->has_zeros;
  readers.met_water = readers.met_water || (is_wet && top->floor > 0);
  const double ground = domain_.ground_at({point[0], point[1], 0});
  if (!is_wet && top->first_positive > std::max(0.0, ground) + top->gap + 2 * domain_.spacing)
    return;
  Material solid;
  interpolate_at(readers, point, located({top->first_positive}), 0, {&solid, 1});
  for (std::size_t n = 0; n < materials.size() && depths[n] < top->first_positive; ++n)
    materials[n] = solid;
}

double GriddedMedium::floor_at(const Vec2& point) const {
  return Cube::Reader(*model_.cubes[1]).top(in_domain(point)).value_or(Cube::Top{}).floor;
}

bool GriddedMedium::sample_water(const Vec2& point, double top, double spacing,
                                 std::span<Material> values) const {
  Readers own = readers();
  const Vec2 inside = in_domain(point);
  const std::optional<Cube::Top> solid = own.of_cubes[1]->top(inside);
  if (!solid || !(solid->last_zero >= 0)) return false;
  std::vector<double> depths(values.size());
  for (int k = 0; k < std::ssize(depths); ++k)
    depths[k] = std::clamp(top + k * spacing, 0.0, solid->last_zero);
  interpolate_at(own, inside, located(depths), 0, values);
  if (domain_.terrain && model_.cubes[0] && !(values[0].vp >= kSlowestWater)) return false;
  for (std::size_t k = 0; k < values.size(); ++k) {
    // A constant, or what would be derived, is meant for the solid.
    values[k] = completed_water({.vp = model_.cubes[0] ? values[k].vp : kSeaWater.vp,
                                 .density = model_.cubes[2] ? values[k].density : kMissing});
    if (const std::optional<MaterialFault> fault = fault_of_water(values[k]))
      refuse({inside[0], inside[1], depths[k]}, *fault);
  }
  return true;
}

void GriddedMedium::evaluate_at(Readers& readers, const Vec2& point, const Depths& depths,
                                std::size_t first, std::span<Material> materials) const {
  interpolate_at(readers, point, depths, first, materials);
  if (model_.rules.needs.vs)
    raise_solid(readers, point, std::span(depths.all).subspan(first), materials);
  if (!model_.background) model_.rules.complete_all(materials);
  if (!model_.background && !readers.checks) return;
  for (std::size_t n = 0; n < materials.size(); ++n) {
    const double depth = depths.all[first + n];
    if (model_.background)
      materials[n] = completed(materials[n], &*model_.background, depth, model_.rules);
    if (!model_.rules.accept(materials[n]))
      refuse({point[0], point[1], depth}, model_.rules.fault_of(materials[n]));
  }
}

bool GriddedMedium::evaluate(Readers& readers, int i, int j, int first,
                             std::span<Material> nodes) const {
  if (parts_ == std::array{1, 1, 1}) {
    evaluate_at(readers, {part_at(0, i, 0), part_at(1, j, 0)}, part_depths_, first, nodes);
    return false;
  }
  std::vector<Mixture> mixtures(nodes.size());
  std::vector<Material> parts(nodes.size() * parts_[2]);
  for (int part = 0; part < parts_[0] * parts_[1]; ++part) {
    evaluate_at(readers, {part_at(0, i, part / parts_[1]), part_at(1, j, part % parts_[1])},
                part_depths_, std::size_t{1} * first * parts_[2], parts);
    for (std::size_t n = 0; n < parts.size(); ++n) mixtures[n / parts_[2]].add(parts[n]);
  }
  std::ranges::transform(mixtures, nodes.begin(), &Mixture::mean);
  return model_.rules.needs.vs && std::ranges::any_of(mixtures, &Mixture::is_sharp);
}

void GriddedMedium::refuse(const Vec3& position, const MaterialFault& fault) const {
  std::vector<std::string> files;
  for (const auto& cube : model_.cubes) {
    if (cube && std::count(files.begin(), files.end(), cube->name()) == 0)
      files.push_back(cube->name());
  }
  std::string where =
      fmt::format("x = {:.8g}, y = {:.8g}, z = {:.8g} m", position[0], position[1], position[2]);
  if (domain_.frame.origin()) {
    const LatLon place = domain_.frame.to_geographic({position[0], position[1]});
    where += fmt::format(" (latitude {:.4f}, longitude {:.4f})", place.latitude, place.longitude);
  }
  throw InputError({fmt::format("{}", fmt::join(files, ", "))},
                   fmt::format("at {}, {}", where, fault.in_model()));
}

void GriddedMedium::survey(const Ranks& ranks) {
  struct Findings {
    std::vector<MediumBounds> bands;
    std::uint64_t fingerprint = 0;

    void include(const std::vector<MediumBounds>& other_bands, std::uint64_t other_fingerprint) {
      for (std::size_t n = 0; n < bands.size(); ++n) bands[n].include(other_bands[n]);
      fingerprint += other_fingerprint;
    }
  };
  const Findings none{std::vector<MediumBounds>(band_at(HUGE_VAL) + 1)};
  const auto first_plane = [&](std::int64_t rank) {
    return static_cast<int>(domain_.nodes[0] * rank / ranks.count());
  };
  const int first = first_plane(ranks.rank());
  const int end = first_plane(ranks.rank() + 1);
  const int thickness = std::clamp((end - first) / available_threads(), 1, 16);
  std::mutex mutex;
  Findings own = none;
  parallel_for(divide_up(end - first, thickness), available_threads(), [&](std::size_t n) {
    const int begin = first + static_cast<int>(n) * thickness;
    const int own_end = std::min(end, begin + thickness);
    Findings slab = none;
    bool& is_sharp = slab.bands[0].is_sharp;
    BendSearch search(domain_.nodes[1], domain_.nodes[2]);
    const auto searches = [&] { return model_.rules.needs.vs && !is_sharp; };
    std::vector<Material> column(domain_.nodes[2]);
    Readers of_slab = readers();
    // A bend may end in one of the next slab's first two planes.
    for (int i = begin; i < (searches() ? std::min(own_end + 2, domain_.nodes[0]) : own_end); ++i) {
      std::uint64_t hash = i;
      for (int j = 0; j < domain_.nodes[1]; ++j) {
        if (evaluate(of_slab, i, j, 0, column) || (searches() && search.take(i - begin, j, column)))
          is_sharp = true;
        for (int k = 0; i < own_end && k < std::ssize(column); ++k) {
          MediumBounds& band = slab.bands[std::min(k, kMostBands - 1)];
          band.include(column[k]);
          const auto [slow, fast] = std::minmax(column[std::max(k - 1, 0)].vs,
                                                column[std::min(k + 1, domain_.nodes[2] - 1)].vs);
          if (fast > band.vs_step * slow) band.vs_step = fast / slow;
          hash = hash * kGoldenRatio + column[k].fingerprint();
        }
      }
      if (i < own_end) slab.fingerprint += mix(hash);
    }
    slab.bands[0].lies_under_water = of_slab.met_water;
    if (!searches()) include_points(begin, own_end, slab.bands);
    const std::scoped_lock lock(mutex);
    own.include(slab.bands, slab.fingerprint);
  });
  Findings all = none;
  for (const auto& [bands, fingerprint] : ranks.all_gather(std::pair(own.bands, own.fingerprint)))
    all.include(bands, fingerprint);
  bands_ = std::move(all.bands);
  for (const MediumBounds& band : bands_) bounds_.include(band);
  fingerprint_ = all.fingerprint;
}

std::size_t GriddedMedium::band_at(double depth) const {
  return static_cast<std::size_t>(std::clamp((depth - domain_.corner[2]) / domain_.spacing + 0.5,
                                             0.0, std::min(domain_.nodes[2], kMostBands) - 1.0));
}

MediumBounds GriddedMedium::bounds_between(double top, double bottom) const {
  MediumBounds bounds{.is_sharp = bounds_.is_sharp};
  for (std::size_t band = band_at(top); band <= band_at(bottom); ++band)
    bounds.include(bands_[band]);
  return bounds;
}

void GriddedMedium::include_points(int begin, int end, std::span<MediumBounds> bands) const {
  const auto first_from = [&](int plane) {
    return static_cast<int>(std::ranges::lower_bound(points_[0], domain_.position(0, plane - 0.5)) -
                            points_[0].begin());
  };
  std::vector<Material> column(points_[2].size());
  std::vector<double> fastest(column.size());
  Readers own = readers();
  for (int x = first_from(begin); x < first_from(end); ++x) {
    for (int y = 0; y < std::ssize(points_[1]); ++y) {
      evaluate_at(own, {points_[0][x], points_[1][y]}, point_depths_, 0, column);
      for (std::size_t n = 0; n < column.size(); ++n)
        fastest[n] = std::max(fastest[n], column[n].vp);
    }
  }
  for (std::size_t n = 0; n < fastest.size(); ++n)
    bands[band_at(points_[2][n])].include(MediumBounds{.vp_max_in_cells = fastest[n]});
}

void GriddedMedium::sample_points(const std::array<int, 3>& first, int columns,
                                  std::span<Material> values) const {
  Readers own = readers();
  const std::size_t levels = values.size() / columns;
  for (int j = 0; j < columns; ++j) {
    evaluate_at(own, {points_[0][first[0]], points_[1][first[1] + j]}, point_depths_, first[2],
                values.subspan(j * levels, levels));
  }
}

Material GriddedMedium::at_point(const Vec3& position) const {
  const double depth = std::clamp(position[2], domain_.corner[2], domain_.end(2));
  Readers own = readers();
  Material material;
  evaluate_at(own, in_domain({position[0], position[1]}), located({depth}), 0, {&material, 1});
  return material;
}

int GriddedMedium::node_at(const SampleBox& box, int axis, int index) const {
  const double at =
      (box.corner[axis] + index * box.spacing - domain_.corner[axis]) / domain_.spacing;
  return static_cast<int>(std::clamp(at + 0.5, 0.0, domain_.nodes[axis] - 1.0));
}

bool GriddedMedium::steps_by_nodes(const SampleBox& box) const {
  return box.spacing == domain_.spacing &&
         node_at(box, 2, box.count[2] - 1) - node_at(box, 2, 0) == box.count[2] - 1;
}

void GriddedMedium::sample(const SampleBox& box, std::span<Material> values) const {
  const auto node = [&](int axis, int index) { return node_at(box, axis, index); };
  const int first = node(2, 0);
  const bool are_nodes = steps_by_nodes(box);
  std::vector<Material> column(are_nodes ? 0 : node(2, box.count[2] - 1) - first + 1);
  Readers own = readers();
  own.checks = false;
  auto next = values.begin();
  for (int i = 0; i < box.count[0]; ++i) {
    for (int j = 0; j < box.count[1]; ++j, next += box.count[2]) {
      evaluate(own, node(0, i), node(1, j), first,
               are_nodes ? std::span(next, box.count[2]) : column);
      for (int k = 0; !are_nodes && k < box.count[2]; ++k) next[k] = column[node(2, k) - first];
    }
  }
}

}  // namespace starquake
