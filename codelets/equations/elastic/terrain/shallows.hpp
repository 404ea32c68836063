#pragma once

#include <vector>

#include "mesh/grid.hpp"
#include "support/numerics/lagrange.hpp"

namespace starquake {

/// How the water's zone holds a sea that does not fill it. Only the lowest nodes of such a column
/// are wet, and those above them keep the pressure at 0. The wet ones are stretched to the sea's
/// depth, so the floor bears the right mass however thin the water is.
class Shallows {
 public:
  struct Column {
    int wet = 0;         // nodes, from the floor up
    double stretch = 1;  // of their spacing
  };

  explicit Shallows(const Grid& grid);

  /// For the depths of the zone's top and bottom.
  [[nodiscard]] Column column(const std::array<double, 2>& span) const;

  /// The weights along z that read a depth in such a column, on the nodes or on the half levels.
  [[nodiscard]] Interpolation stencil(const std::array<double, 2>& span, double depth,
                                      bool half) const;

 private:
  Grid grid_;
  int cells_;
  std::vector<double> depths_;  // that each number of wet nodes acts like, in spacings
};

}  // namespace starquake
