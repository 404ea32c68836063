#pragma once

#include <array>
#include <memory>
#include <vector>

#include "codelets/kernels/column_shape.hpp"
#include "mesh/grid.hpp"
#include "scenario/medium/remapped_medium.hpp"

namespace starquake {

/// Where the columns of a terrain's water or ground begin and end. Beyond the domain the ground is
/// the true one at first, and levels off in the absorbing layers. Places count in half indices.
class Shapes {
 public:
  /// The scenario must outlive it.
  Shapes(const Scenario& scenario, const Grid& grid);

  [[nodiscard]] ColumnShape column(int i, int j) const;

  /// The depths of the zone's top and bottom.
  [[nodiscard]] std::array<double, 2> span(int x_halves, int y_halves) const;
  /// Over the nominal one, where a velocity's component lies.
  [[nodiscard]] double thickness_at(int component, int i, int j) const;
  /// The slopes of the top and the bottom along an axis, per index and over that thickness.
  [[nodiscard]] std::array<double, 2> tilts(int axis, int x_halves, int y_halves) const;

  /// From the nominal depths to the true ones, over a point of the domain.
  [[nodiscard]] RemappedMedium::Column map_at(const Vec2& point) const;
  [[nodiscard]] Vec3 nominal(const Vec3& position) const;
  /// A medium at the nominal depths. It must not outlive this.
  [[nodiscard]] std::unique_ptr<const RemappedMedium> flattened(
      std::shared_ptr<const Medium> medium) const;

 private:
  static constexpr int kMargin = 2 * ColumnShape::kMargin + 4;

  [[nodiscard]] double thickness_of(const std::array<double, 2>& ends) const {
    return (ends[1] - ends[0]) / (nominal_[1] - nominal_[0]);
  }

  const Scenario& scenario_;
  Grid grid_;
  const Ground& ground_;
  std::array<double, 2> nominal_;
  std::array<std::vector<Interpolation>, 2> along_;  // of the ground, from kMargin before the grid
};

}  // namespace starquake
