#pragma once

#include <algorithm>
#include <array>

#include "mesh/averaging.hpp"
#include "mesh/fluid.hpp"
#include "mesh/grid.hpp"
#include "support/lagrange.hpp"

namespace starquake {

/// Weights along x, y and z that read a field at a position between its grid points.
using PointStencil = std::array<Interpolation, 3>;

PointStencil point_stencil(const Grid& grid, Field field, const Vec3& position);

/// The force, the moment or the pressure that drives a field.
inline double strength_of(const Source& source, Field field) {
  if (field >= Field::even) return field == Field::even ? source.pressure : 0;
  using M = MomentTensor;
  constexpr std::array kEntries{&M::xx, &M::yy, &M::zz, &M::xy, &M::xz, &M::yz};
  const auto n = static_cast<std::size_t>(field);
  return n < 3 ? source.force[n] : source.moment.*kEntries[n - 3];
}

/// A source as the transpose of a receiver, which keeps the scheme reciprocal.
class SpreadSource {
 public:
  /// All four must outlive it. There is a `fluid` for a source of pressure.
  SpreadSource(const Grid& grid, const Medium& medium, const Fluid* fluid, const Source& source);

  /// The indices [begin, end) along an axis hold all that it reaches.
  [[nodiscard]] int begin(int axis) const {
    return std::min(along_[axis][0].first, along_[axis][1].first);
  }
  [[nodiscard]] int end(int axis) const {
    const auto& [nodes, halves] = along_[axis];
    return std::max(nodes.first + nodes.count, halves.first + halves.count);
  }

  /// Calls add(j, weight, levels) for a field's columns in plane i. In each step, a value there
  /// gains `weight` times its level's weight times the step's integral of g.
  template <class Add>
  void in_plane(Field field, int i, const Add& add) const {
    const auto stencil = [&](int axis) -> const Interpolation& {
      return along_[axis][on_half_nodes(field, axis) ? 1 : 0];
    };
    const Interpolation& x = stencil(0);
    const Interpolation& y = stencil(1);
    if (i < x.first || i >= x.first + x.count) return;
    const auto for_each_column = [&](const auto& body) {
      for (int b = 0; b < y.count; ++b) body(y.first + b, x.weights[i - x.first] * y.weights[b]);
    };

    const double own = strength_of(*source_, field);
    if (fluid_ != nullptr) {
      if (own == 0) return;
      for_each_column([&](int j, double weight) { add(j, own * weight, in_fluid(i, j)); });
      return;
    }
    const bool at_surface = grid_->boundaries.free_surface && stencil(2).first == 0;
    Interpolation z = stencil(2);
    if (own != 0 && field <= Field::vz) {
      for_each_column([&](int j, double weight) {
        for (int c = 0; c < z.count; ++c)
          z.weights[c] =
              stencil(2).weights[c] / density_at(*grid_, *medium_, field, i, j, z.first + c);
        add(j, own * weight, z);
      });
    } else if (own != 0) {
      if (at_surface && field == Field::szz) z.weights[0] = 0;
      for_each_column([&](int j, double weight) { add(j, -own * weight, z); });
    }
    // szz stays 0 on the surface, which turns Mzz into horizontal dipoles.
    if (at_surface && source_->moment.zz != 0 && (field == Field::sxx || field == Field::syy)) {
      z.count = 1;
      for_each_column([&](int j, double weight) {
        add(j, surface_coupling(*grid_, *medium_, i, j) * source_->moment.zz * weight, z);
      });
    }
  }

 private:
  [[nodiscard]] Interpolation in_fluid(int i, int j) const;

  const Grid* grid_;
  const Medium* medium_;
  const Fluid* fluid_;
  const Source* source_;
  /// By axis, on nodes and on half nodes. Those along z are divided by their cells' volumes.
  std::array<std::array<Interpolation, 2>, 3> along_;
};

}  // namespace starquake
