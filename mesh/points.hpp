#pragma once

#include <algorithm>
#include <array>
#include <map>
#include <vector>

#include "codelets/equations/acoustic/fluid.hpp"
#include "mesh/averaging.hpp"
#include "mesh/grid.hpp"
#include "support/numerics/lagrange.hpp"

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
  /// In a solid and in a fluid. The source must outlive it.
  SpreadSource(const Grid& grid, const Averaging& solid, const Source& source);
  SpreadSource(const Grid& grid, const Fluid& fluid, const Source& source);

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
    const double own = strength_of(*source_, field);
    Interpolation z = stencil(2);
    const std::vector<double>& factors = factors_of(field);
    // The factors of a column lie in a row.
    const auto for_each_column = [&](int levels, const auto& body) {
      for (int b = 0; b < y.count; ++b) {
        body(y.first + b, x.weights[i - x.first] * y.weights[b],
             (std::size_t{1} * (i - x.first) * y.count + b) * levels);
      }
    };

    if (field <= Field::vz || field >= Field::even) {
      if (own == 0) return;
      for_each_column(z.count, [&](int j, double weight, std::size_t at) {
        for (int c = 0; c < z.count; ++c) z.weights[c] = stencil(2).weights[c] * factors[at + c];
        add(j, own * weight, z);
      });
      return;
    }
    if (is_at_surface_ && field == Field::szz) z.weights[0] = 0;
    if (own != 0)
      for_each_column(0, [&](int j, double weight, std::size_t) { add(j, -own * weight, z); });
    // szz stays 0 on the surface, which turns Mzz into horizontal dipoles.
    if (factors.empty()) return;
    z.count = 1;
    for_each_column(1, [&](int j, double weight, std::size_t at) {
      add(j, factors[at] * source_->moment.zz * weight, z);
    });
  }

 private:
  [[nodiscard]] NodeBox box_of(Field field) const;
  [[nodiscard]] const std::vector<double>& factors_of(Field field) const;

  const Source* source_;
  bool is_at_surface_ = false;
  /// By axis, on nodes and on half nodes. They are divided by their cells' sizes.
  std::array<std::array<Interpolation, 2>, 3> along_;
  /// What the medium multiplies the weights by, in the box of each field that it matters to: the
  /// buoyancy of a velocity, the coupling of sxx and syy at the surface, or a fluid's stiffness.
  std::map<Field, std::vector<double>> factors_;
};

}  // namespace starquake
