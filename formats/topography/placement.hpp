#pragma once

#include <memory>
#include <optional>
#include <string>

#include "formats/topography/elevation_file.hpp"
#include "scenario/projection.hpp"

namespace starquake {

/// Where a file's axes lie in the case. Any thread may use it.
class Placement {
 public:
  /// Of the longitudes that differ by whole turns, it takes those about `centre`. Throws
  /// InputError.
  Placement(const ElevationFile& file, const TopographyKeys& keys, const Frame& frame,
            const Vec2& centre);

  /// From x and y to the coordinates along the rows' and the columns' axes, and back.
  [[nodiscard]] Vec2 to_axes(const Vec2& point) const;
  [[nodiscard]] Vec2 to_case(const Vec2& on_axes) const;
  /// North and east as the file has them.
  [[nodiscard]] Vec2 to_north_east(const Vec2& on_axes) const;
  /// Of one unit of each axis, at the centre.
  [[nodiscard]] const Vec2& metres() const { return metres_; }
  /// The length of a turn around the globe, for an axis of longitudes; otherwise 0.
  [[nodiscard]] double period(int axis) const;
  /// The keys that could be why the file lies elsewhere.
  [[nodiscard]] std::string advice() const;

 private:
  [[nodiscard]] Vec2 in_file(const Vec2& point) const;

  Frame frame_;
  ElevationFile::Coordinates coordinates_;
  std::shared_ptr<const Projection> projection_;
  bool has_crs_;
  double map_unit_ = 1;
  double middle_ = 0;  // the centre's longitude
  Vec2 corner_;
  std::array<Vec2, 2> steps_;
  double determinant_;
  Vec2 metres_{};
};

}  // namespace starquake
