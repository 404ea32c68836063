#pragma once

#include <algorithm>
#include <array>

#include "mesh/averaging.hpp"
#include "mesh/grid.hpp"
#include "support/lagrange.hpp"

namespace starquake {

/// Weights along x, y and z that read a field at a position between its grid points.
using PointStencil = std::array<Interpolation, 3>;

PointStencil point_stencil(const Grid& grid, Field field, const Vec3& position);

/// A source as the transpose of a receiver, which keeps the scheme reciprocal.
class SpreadSource {
 public:
  /// All three must outlive it.
  SpreadSource(const Grid& grid, const Medium& medium, const Source& source);

  [[nodiscard]] bool acts_on(Field field) const;
  /// The indices [begin, end) along an axis hold all that it reaches.
  [[nodiscard]] int begin(int axis) const {
    return std::min(along_[axis][0].first, along_[axis][1].first);
  }
  [[nodiscard]] int end(int axis) const {
    const auto& [nodes, halves] = along_[axis];
    return std::max(nodes.first + nodes.count, halves.first + halves.count);
  }

  /// Calls add(j, k, weight) for a field's values in plane i. In each step, such a value gains
  /// `weight` times the step's integral of g.
  template <class Add>
  void in_plane(Field field, int i, const Add& add) const {
    const double own = strength(field);
    const bool free_surface = grid_->boundaries.free_surface;
    if (own != 0 && field <= Field::vz) {
      spread(field, i, kMaxAxisPoints, [&](int j, int k, double density) {
        add(j, k, own * density / density_at(*grid_, *medium_, field, i, j, k));
      });
    } else if (own != 0) {
      spread(field, i, kMaxAxisPoints, [&](int j, int k, double density) {
        if (k > 0 || field != Field::szz || !free_surface) add(j, k, -own * density);
      });
    }
    // szz stays 0 on the surface, which turns Mzz into horizontal dipoles.
    if (free_surface && source_->moment.zz != 0 && (field == Field::sxx || field == Field::syy)) {
      spread(field, i, 1, [&](int j, int k, double density) {
        add(j, k, surface_coupling(*grid_, *medium_, i, j) * (source_->moment.zz * density));
      });
    }
  }

 private:
  /// The force or the moment that drives a field.
  [[nodiscard]] double strength(Field field) const;

  /// Calls body(j, k, density per m^3) for a unit source, at the levels above `end_level`.
  template <class Body>
  void spread(Field field, int i, int end_level, const Body& body) const {
    const auto stencil = [&](int axis) -> const Interpolation& {
      return along_[axis][on_half_nodes(field, axis) ? 1 : 0];
    };
    const Interpolation& x = stencil(0);
    const Interpolation& y = stencil(1);
    const Interpolation& z = stencil(2);
    if (i < x.first || i >= x.first + x.count) return;
    for (int b = 0; b < y.count; ++b) {
      const double horizontal = x.weights[i - x.first] * y.weights[b];
      for (int c = 0; c < std::min(z.count, end_level - z.first); ++c)
        body(y.first + b, z.first + c, horizontal * z.weights[c]);
    }
  }

  const Grid* grid_;
  const Medium* medium_;
  const Source* source_;
  /// By axis, on nodes and on half nodes. Those along z are divided by their cells' volumes.
  std::array<std::array<Interpolation, 2>, 3> along_;
};

}  // namespace starquake
