#pragma once

#include <array>
#include <vector>

#include "codelets/equations/elastic/footprint.hpp"
#include "codelets/equations/elastic/terrain/shapes.hpp"

namespace starquake {

/// What the tilt of the levels adds to the forces of a moment source.
class TiltedMoment final : public SpreadSource {
 public:
  /// By component and by axis, x or y: that entry of the moment, times its weights along z.
  using Stresses = std::array<std::array<Interpolation, 2>, 3>;

  TiltedMoment(const Grid& grid, const Shapes& shapes, const Footprint& footprint,
               const Stresses& stresses);

  [[nodiscard]] NodeBox box() const override { return box_; }
  void in_plane(Field field, int i, const Add& add) const override;

 private:
  /// One of those stresses.
  struct Part {
    NodeBox columns;
    std::vector<float> tilts;          // there, times its weights along x and y
    std::vector<Interpolation> slide;  // of its weights along z
  };

  /// The mean of those tilts along an axis, at a component's column.
  [[nodiscard]] double mean_tilt(int component, int axis, const std::array<int, 2>& column) const;

  const Grid& grid_;
  std::array<std::array<Part, 2>, 3> parts_;
  NodeBox box_;
};

}  // namespace starquake
