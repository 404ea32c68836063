#include "codelets/equations/elastic/points.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "codelets/equations/elastic/edges.hpp"
#include "codelets/equations/elastic/footprint.hpp"
#include "codelets/equations/elastic/moment_scaling.hpp"
#include "codelets/equations/elastic/terrain/tilted_moment.hpp"
#include "codelets/equations/elastic/vertical.hpp"

namespace starquake {
namespace {

class SolidForce final : public SpreadSource {
 public:
  SolidForce(const Grid& grid, const Solid& solid, const Source& source)
      : SpreadSource(kForceTiming),
        force_(source.force),
        scale_(-grid.spacing / (horizontal_near(grid) * grid.time_step)),
        footprint_(grid, solid.medium(), solid.nominal(source.position)) {}

  [[nodiscard]] NodeBox box() const override { return footprint_.box(); }

  void in_plane(Field field, int i, const Add& add) const override {
    const int c = static_cast<int>(field);
    const double strength =
        c < 3 ? scale_ * force_[c] * weight_at(footprint_.along(0, c == 0), i) : 0;
    const Interpolation& y = footprint_.along(1, c == 1);
    for (int b = 0; strength != 0 && b < y.count; ++b)
      add(y.first + b, strength * y.weights[b], footprint_.along(2, c == 2), 0);
  }

 private:
  Vec3 force_;
  double scale_;
  Footprint footprint_;
};

class SolidMoment final : public SpreadSource {
 public:
  SolidMoment(const Grid& grid, const Solid& solid, const Vec3& position,
              const MomentTensor& moment, MomentScaling scaling)
      : SpreadSource(kMomentTiming),
        grid_(grid),
        solid_(solid),
        moment_(moment),
        footprint_(grid, solid.medium(), solid.nominal(position)),
        scaling_(std::move(scaling)) {
    if (!is_at_surface() || moment_.zz == 0) return;
    NodeBox top = box_of({footprint_.along(0, false), footprint_.along(1, false), {0, 1}});
    couplings_ = {solid.couplings(top, 0), solid.couplings(top, 1)};
  }

  [[nodiscard]] NodeBox box() const override {
    NodeBox all = footprint_.box();
    for (int axis = 0; axis < 3; ++axis) {
      int first = all.first[axis] - kReach;
      int end = all.end(axis) + kReach;
      // The rows at the surface and at interfaces reach further than the others.
      if (const int top = grid_.is_open[0] ? 1 : 0;
          axis == 2 && all.first[2] < top + kClosureNodes) {
        first = top;
        end = std::max(end, top + kClosureNodes);
      }
      if (const int bottom = grid_.last(2) + 1;
          axis == 2 && grid_.is_open[1] && all.end(2) > bottom - kClosureNodes) {
        first = std::min(first, bottom - kClosureNodes);
        end = bottom;
      }
      all.first[axis] = std::max(0, first);
      all.count[axis] = std::min(end, grid_.size[axis]) - all.first[axis];
    }
    return all;
  }

  void in_plane(Field field, int i, const Add& add) const override {
    const int c = static_cast<int>(field);
    if (c >= 3) return;
    const Vec3 row = row_of(c);
    const NodeBox all = box();
    const double x = weight_at(footprint_.along(0, c == 0), i);
    const double x_slope = slope(0, c, footprint_.along(0, c != 0), i);
    const std::vector<Interpolation> z_slopes =
        x * row[2] != 0 ? slopes_down(c) : std::vector<Interpolation>();
    for (int j = all.first[1]; j < all.end(1); ++j) {
      const double y = weight_at(footprint_.along(1, c == 1), j);
      const double y_slope = slope(1, c, footprint_.along(1, c != 1), j);
      const std::array across{row[0] * x_slope * y, row[1] * x * y_slope};
      add_across(c, j, across, c == 0 ? x_slope * y : x * y_slope, add);
      const double thickness = grid_.is_curved && y != 0 && !z_slopes.empty()
                                   ? solid_.shapes().thickness_at(c, i, j)
                                   : 1;
      for (int n = 0; y != 0 && n < std::ssize(z_slopes); ++n)
        add(j, row[2] * x * y / thickness, z_slopes[n], 1 + n);
      if (const double dipole = c < 2 && !couplings_[c].empty() ? surface_dipole(c, i, j) : 0;
          dipole != 0)
        add(j, dipole, {0, 1, {1}}, kKinds - 1);
    }
  }

  /// The rest of it in a curved zone.
  [[nodiscard]] std::unique_ptr<SpreadSource> tilted() const {
    TiltedMoment::Stresses stresses;
    for (int c = 0; c < 3; ++c) {
      for (int axis = 0; axis < 2; ++axis) {
        Interpolation& levels = stresses[c][axis];
        levels = c == 2 ? scaled_levels(axis) : footprint_.along(2, false);
        for (int n = 0; n < levels.count; ++n) {
          levels.weights[n] *=
              row_of(c)[axis] + (c == axis ? moment_.zz * scaling_.passed(c, levels.first + n) : 0);
        }
      }
    }
    return std::make_unique<TiltedMoment>(grid_, solid_.shapes(), footprint_, stresses);
  }

 private:
  static constexpr int kReach = 2;
  static constexpr int kBesideJump = kKinds - 2;

  [[nodiscard]] Vec3 row_of(int component) const {
    const MomentTensor& m = moment_;
    return std::array{Vec3{m.xx, m.xy, m.xz}, Vec3{m.xy, m.yy, m.yz},
                      Vec3{m.xz, m.yz, m.zz}}[component];
  }

  [[nodiscard]] bool is_at_surface() const {
    return grid_.has_flat_surface() && footprint_.along(2, false).first == 0;
  }

  /// The difference of a stress with those weights along an axis, at an index of a velocity's
  /// component, in the units of the kernels' divergence.
  [[nodiscard]] double slope(int axis, int component, const Interpolation& stress,
                             int index) const {
    const bool half = axis == component;
    double sum = 0;
    for (int n = 0; n < stress.count; ++n)
      sum += stress.weights[n] * difference_weight(grid_, axis, half, index, stress.first + n);
    return sum == 0 ? 0
                    : sum / (horizontal_near(grid_) * edge_at(grid_, axis, index, half).stretch);
  }

  /// The weights along z of the stress between an axis and z.
  [[nodiscard]] Interpolation scaled_levels(int axis) const {
    Interpolation levels = footprint_.along(2, axis != 2);
    for (int n = 0; n < levels.count; ++n)
      levels.weights[n] *= scaling_.factor(axis, levels.first + n);
    return levels;
  }

  /// What a component gets in a column from the stresses' differences along x and y. `own_slope` is
  /// that of a unit normal stress along the component.
  void add_across(int component, int j, const std::array<double, 2>& across, double own_slope,
                  const Add& add) const {
    if (component == 2 && scaling_.changes_weights()) {
      if (across[0] != 0) add(j, across[0], scaled_levels(0), 0);
      if (across[1] != 0) add(j, across[1], scaled_levels(1), kBesideJump);
      return;
    }
    Interpolation levels = footprint_.along(2, component == 2);
    if (across[0] + across[1] != 0) add(j, across[0] + across[1], levels, 0);
    if (!scaling_.changes_weights() || moment_.zz * own_slope == 0) return;
    for (int n = 0; n < levels.count; ++n)
      levels.weights[n] *= scaling_.passed(component, levels.first + n);
    add(j, moment_.zz * own_slope, levels, kBesideJump);
  }

  /// Those along z, in as many pieces as they need.
  [[nodiscard]] std::vector<Interpolation> slopes_down(int component) const {
    Interpolation stress = scaled_levels(component);
    if (component == 2 && is_at_surface()) stress.weights[0] = 0;
    const NodeBox all = box();
    return in_pieces(all.first[2], all.end(2),
                     [&](int k) { return slope(2, component, stress, k); });
  }

  /// szz stays 0 on the surface, which turns Mzz into dipoles along x and y.
  [[nodiscard]] double surface_dipole(int axis, int i, int j) const {
    const Interpolation& other = footprint_.along(1 - axis, false);
    const int beside = (axis == 0 ? j : i) - other.first;
    if (beside < 0 || beside >= other.count) return 0;
    Interpolation stress = footprint_.along(axis, false);
    for (int n = 0; n < stress.count; ++n)
      stress.weights[n] *=
          couplings_[axis][axis == 0 ? n * other.count + beside : beside * stress.count + n];
    return -moment_.zz * other.weights[beside] * scaled_levels(2).weights[0] *
           slope(axis, axis, stress, axis == 0 ? i : j);
  }

  const Grid& grid_;
  const Solid& solid_;
  const MomentTensor& moment_;
  Footprint footprint_;
  MomentScaling scaling_;
  std::array<std::vector<double>, 2> couplings_;  // of sxx and syy to szz, if those matter
};

/// By the field and the column, and then by the level.
using ColumnForces = std::map<std::array<int, 3>, std::map<int, double>>;

void add_forces(const SpreadSource& spread, ColumnForces& forces) {
  const NodeBox box = spread.box();
  for (int c = 0; c < 3; ++c) {
    for (int i = box.first[0]; i < box.end(0); ++i) {
      spread.in_plane(kVelocities[c], i,
                      [&](int j, double weight, const Interpolation& levels, int /*kind*/) {
                        std::map<int, double>& column = forces[{c, i, j}];
                        for (int n = 0; n < levels.count; ++n)
                          column[levels.first + n] += weight * levels.weights[n];
                      });
    }
  }
}

std::vector<ColumnWeights> as_reading(const Grid& grid, ColumnForces forces) {
  std::vector<ColumnWeights> all;
  for (auto& column : forces) {
    const int field = column.first[0];
    const auto length = [&](int axis, int index) {
      return 1 / per_length(grid, axis, axis == field, {index, 1, {1}}).weights[0];
    };
    const int i = column.first[1];
    const int j = column.first[2];
    const double area = -horizontal_near(grid) / grid.spacing * length(0, i) * length(1, j);
    std::map<int, double>& at = column.second;
    for (const Interpolation& levels :
         in_pieces(at.begin()->first, at.rbegin()->first + 1,
                   [&](int k) { return at[k] * area * length(2, k); }))
      all.push_back({field, i, j, levels});
  }
  return all;
}

}  // namespace

PointStencil staggered_stencil(const Grid& grid, const Medium& medium, Field field,
                               const Vec3& position) {
  PointStencil stencil;
  for (int axis = 0; axis < 3; ++axis)
    stencil[axis] = stencil_along(grid, medium, axis, component_of(field) == axis, position);
  return stencil;
}

MomentScaling scaling_at(const Grid& grid, const Solid& solid, const Vec3& position) {
  const Vec3 nominal = solid.nominal(position);
  const NodeBox box = Footprint(grid, solid.medium(), nominal).box();
  return {grid, solid, nominal, box.first[2], box.end(2)};
}

SpreadSources spread_in_solid(const Grid& grid, const Solid& solid, const Source& source) {
  SpreadSources all;
  if (source.force != Vec3{}) all.push_back(std::make_unique<SolidForce>(grid, solid, source));
  if (source.moment.scalar_moment() == 0) return all;
  auto moment = std::make_unique<SolidMoment>(grid, solid, source.position, source.moment,
                                              scaling_at(grid, solid, source.position));
  if (grid.is_curved) all.push_back(moment->tilted());
  all.push_back(std::move(moment));
  return all;
}

std::vector<ColumnWeights> strain_in_solid(const Grid& grid, const Solid& solid,
                                           std::span<const StrainPart> parts) {
  ColumnForces forces;
  Source source{.time_function = TimeFunction::triangle(1, 0)};
  for (const StrainPart& part : parts) {
    source.position = part.position;
    source.moment = part.weights;
    for (const std::unique_ptr<SpreadSource>& spread : spread_in_solid(grid, solid, source))
      add_forces(*spread, forces);
  }
  return as_reading(grid, std::move(forces));
}

std::vector<ColumnWeights> strain_in_solid(const Grid& grid, const Solid& solid,
                                           const StrainPart& part, MomentScaling scaling) {
  ColumnForces forces;
  add_forces(SolidMoment(grid, solid, part.position, part.weights, std::move(scaling)), forces);
  return as_reading(grid, std::move(forces));
}

}  // namespace starquake
