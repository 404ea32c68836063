#include "scenario/medium/remapped_medium.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "scenario/medium/jumps.hpp"
#include "scenario/medium/mixture.hpp"
#include "support/numerics/hash.hpp"

namespace starquake {
namespace {

std::vector<double> nodes_along(const Domain& domain, int axis) {
  std::vector<double> nodes(domain.nodes[axis]);
  for (int n = 0; n < domain.nodes[axis]; ++n) nodes[n] = domain.position(axis, n);
  return nodes;
}

std::vector<double> halfway_between(std::span<const double> points) {
  std::vector<double> between;
  for (std::size_t n = 1; n < points.size(); ++n)
    between.push_back(std::midpoint(points[n - 1], points[n]));
  return between;
}

int piece_at(std::span<const double> joints, double depth) {
  return static_cast<int>(std::ranges::upper_bound(joints, depth) - joints.begin());
}

/// Some pieces of a column, for means over stretches that come from the top down.
class PieceWalk {
 public:
  PieceWalk(std::span<const double> joints, int first, std::span<const Material> pieces)
      : joints_(joints.subspan(first, pieces.size() - 1)), pieces_(pieces) {}

  Material between(double top, double bottom) {
    while (at_ < joints_.size() && joints_[at_] <= top) ++at_;
    Mixture mixture;
    bool is_mixed = false;
    std::size_t n = at_;
    for (; n < joints_.size() && joints_[n] < bottom; ++n) {
      if (pieces_[n + 1] == pieces_[n]) continue;
      if (joints_[n] > top) mixture.add(pieces_[n], joints_[n] - top);
      top = joints_[n];
      is_mixed = true;
    }
    if (!is_mixed) return pieces_[at_];
    mixture.add(pieces_[n], bottom - top);
    return mixture.mean();
  }

 private:
  std::span<const double> joints_;
  std::span<const Material> pieces_;
  std::size_t at_ = 0;
};

}  // namespace

RemappedMedium::RemappedMedium(std::shared_ptr<const Medium> source, const Domain& domain, Map map,
                               std::vector<double> depths)
    : source_(std::move(source)),
      domain_(domain),
      map_(std::move(map)),
      points_{nodes_along(domain, 0), nodes_along(domain, 1), std::move(depths)},
      edges_(halfway_between(points_[2])) {
  edges_.insert(edges_.begin(), 2 * points_[2].front() - edges_.front());
  edges_.push_back(2 * points_[2].back() - edges_.back());
  const std::span<const Layer> layers = source_->layers();
  for (std::size_t n = 1; n < layers.size(); ++n) joints_[0].push_back(layers[n].top);
  if (layers.empty()) joints_[0] = halfway_between(nodes_along(domain, 2));
  joints_[1] = halfway_between(source_->points(2));
  for (int axis = 0; axis < 2 && !source_->points(axis).empty(); ++axis)
    points_[axis].assign(source_->points(axis).begin(), source_->points(axis).end());
}

std::vector<Material> RemappedMedium::pieces(bool at_points, const std::array<int, 2>& column,
                                             int columns, int first, int count) const {
  std::vector<Material> found(std::size_t{1} * columns * count);
  if (const std::span<const Layer> layers = source_->layers(); !layers.empty()) {
    for (std::size_t n = 0; n < found.size(); ++n) found[n] = layers[first + n % count].material;
  } else if (at_points) {
    source_->sample_points({column[0], column[1], first}, columns, found);
  } else {
    source_->sample({{domain_.position(0, column[0]), domain_.position(1, column[1]),
                      domain_.position(2, first)},
                     domain_.spacing,
                     {1, columns, count}},
                    found);
  }
  return found;
}

void RemappedMedium::sample(const SampleBox& box, std::span<Material> values) const {
  std::vector<double> depths(box.count[2]);
  for (int k = 0; k < box.count[2]; ++k) depths[k] = box.corner[2] + k * box.spacing;
  for (int i = 0; i < box.count[0]; ++i) {
    for (int j = 0; j < box.count[1]; ++j, values = values.subspan(depths.size())) {
      sample_column({box.corner[0] + i * box.spacing, box.corner[1] + j * box.spacing}, depths,
                    values);
    }
  }
}

// A mean over one of the source's cells interpolates between its nodes.
void RemappedMedium::sample_column(const Vec2& point, std::span<const double> depths,
                                   std::span<Material> values) const {
  const double reach = domain_.spacing / 2;
  const auto node = [&](int axis) {
    return static_cast<int>(std::clamp((point[axis] - domain_.corner[axis]) / domain_.spacing + 0.5,
                                       0.0, domain_.nodes[axis] - 1.0));
  };
  const Column map = map_({domain_.position(0, node(0)), domain_.position(1, node(1))});
  const int first = piece_at(joints_[0], map.of(depths.front()) - reach);
  const int last = piece_at(joints_[0], map.of(depths.back()) + reach);
  const std::vector<Material> found = pieces(false, {node(0), node(1)}, 1, first, last - first + 1);
  PieceWalk walk(joints_[0], first, found);
  for (std::size_t k = 0; k < depths.size(); ++k)
    values[k] = walk.between(map.of(depths[k]) - reach, map.of(depths[k]) + reach);
}

void RemappedMedium::sample_points(const std::array<int, 3>& first, int columns,
                                   std::span<Material> values) const {
  const bool at_points = !source_->points(2).empty();
  const std::vector<double>& joints = joints_[at_points ? 1 : 0];
  const std::size_t levels = values.size() / columns;
  const std::span edges = std::span(edges_).subspan(first[2], levels + 1);
  std::vector<Column> maps;
  int top = static_cast<int>(joints.size());
  int bottom = 0;
  for (int j = 0; j < columns; ++j) {
    maps.push_back(map_({points_[0][first[0]], points_[1][first[1] + j]}));
    top = std::min(top, piece_at(joints, maps[j].of(edges.front())));
    bottom = std::max(bottom, piece_at(joints, maps[j].of(edges.back())));
  }
  const int count = bottom - top + 1;
  const std::vector<Material> found = pieces(at_points, {first[0], first[1]}, columns, top, count);
  for (std::size_t j = 0; j < maps.size(); ++j) {
    PieceWalk walk(joints, top, std::span(found).subspan(j * count, count));
    for (std::size_t k = 0; k < levels; ++k)
      values[j * levels + k] = walk.between(maps[j].of(edges[k]), maps[j].of(edges[k + 1]));
  }
}

Material RemappedMedium::at_point(const Vec3& position) const {
  const auto [x, y, z] = position;
  return source_->at_point({x, y, map_({x, y}).of(z)});
}

MediumBounds RemappedMedium::bounds() const {
  MediumBounds bounds = source_->bounds();
  bounds.is_sharp = bounds.is_sharp || source_->layers().size() > 1;
  return bounds;
}

MediumBounds RemappedMedium::bounds_between(double top, double bottom) const {
  const Ground& ground = domain_.terrain->ground;
  top -= ground.bottom();
  bottom -= ground.top();
  MediumBounds between = source_->bounds_between(top, bottom);
  between.is_sharp = bounds().is_sharp;
  for (const Jump& jump : jumps_between(source_->layers())) {
    if (jump.depth > top && jump.depth < bottom)
      between.vs_step = std::max(between.vs_step, std::exp(jump.size));
  }
  return between;
}

std::uint64_t RemappedMedium::fingerprint() const { return hash_of(source_->fingerprint(), 1); }

Domain domain_below_ground(const Domain& domain) {
  Domain below = domain;
  below.corner[2] = 0;
  below.nodes[2] =
      1 + static_cast<int>(
              std::ceil((domain.end(2) - domain.terrain->ground.in_domain().top) / domain.spacing));
  return below;
}

std::shared_ptr<const Medium> draped(std::shared_ptr<const Medium> model, const Domain& domain) {
  const int pieces = RemappedMedium::pieces_per_cell(*model);
  std::vector<double> depths(std::size_t{1} * pieces * domain.nodes[2]);
  for (int n = 0; n < std::ssize(depths); ++n) depths[n] = domain.position(2, (n + 0.5) / pieces);
  return std::make_shared<RemappedMedium>(
      std::move(model), domain_below_ground(domain),
      [terrain = domain.terrain](const Vec2& point) {
        return RemappedMedium::Column{-terrain->ground.depth_at(point)};
      },
      std::move(depths));
}

}  // namespace starquake
