#pragma once

#include <array>
#include <map>
#include <vector>

#include "codelets/equations/elastic/fields.hpp"
#include "codelets/equations/elastic/solid.hpp"
#include "mesh/points.hpp"

namespace starquake {

PointStencil staggered_stencil(const Grid& grid, Field field, const Vec3& position);

/// The force or the moment that drives a field.
double strength_of(const Source& source, Field field);

class SolidSource final : public SpreadSource {
 public:
  /// The source must outlive it.
  SolidSource(const Grid& grid, const Solid& solid, const Source& source);

  [[nodiscard]] NodeBox box() const override;
  void in_plane(Field field, int i, const Add& add) const override;

 private:
  [[nodiscard]] const Interpolation& along(Field field, int axis) const {
    return along_[axis][on_half_nodes(field, axis) ? 1 : 0];
  }
  [[nodiscard]] PointStencil stencil_of(Field field) const {
    return {along(field, 0), along(field, 1), along(field, 2)};
  }

  const Source& source_;
  bool is_at_surface_ = false;
  /// By axis, on nodes and on half nodes. They are divided by their cells' sizes.
  std::array<std::array<Interpolation, 2>, 3> along_;
  /// What the medium multiplies the weights by, in the box of each field that it matters to: the
  /// buoyancy of a velocity, or the coupling of sxx and syy at the surface.
  std::map<Field, std::vector<double>> factors_;
};

}  // namespace starquake
