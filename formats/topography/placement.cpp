#include "formats/topography/placement.hpp"

#include <cmath>

namespace starquake {

Placement::Placement(const ElevationFile& file, const TopographyKeys& keys, const Frame& frame,
                     const Vec2& centre)
    : frame_(frame),
      coordinates_(file.coordinates),
      has_crs_(keys.crs || !file.crs.empty()),
      corner_(file.corner),
      steps_(file.steps),
      determinant_(steps_[0][0] * steps_[1][1] - steps_[0][1] * steps_[1][0]) {
  using enum ElevationFile::Coordinates;
  if (!std::isnormal(determinant_) || !std::isfinite(corner_[0] + corner_[1]))
    file.refuse("its samples have no size or no place");
  if (has_crs_) {
    projection_ = std::make_shared<Projection>(keys.crs.value_or(file.crs),
                                               keys.crs ? keys.crs.place : Place{file.name},
                                               /*may_be_geographic=*/true);
    if (coordinates_ == geographic && !projection_->is_geographic())
      file.refuse("it is given by latitude and longitude, but its crs is a map projection");
    coordinates_ = projection_->is_geographic() ? geographic : map;
  }
  if (coordinates_ != geographic) {
    map_unit_ =
        file.map_unit.value_or(read_unit(keys.map_units, Dimension::length)
                                   .value_or(projection_ ? projection_->metres_per_unit() : 1));
  }
  if (!frame.origin()) {
    const std::string origin = "domain.origin = { latitude = ..., longitude = ... }";
    if (keys.crs) keys.crs.refuse("needs " + origin);
    if (coordinates_ == geographic)
      keys.file.refuse("is given by latitude and longitude, so the case needs " + origin);
    projection_ = nullptr;  // the case lies on the file's own map
  }
  if (coordinates_ == geographic) {
    const auto half = [&](int axis) {
      return (file.axes[axis].front() + file.axes[axis].back()) / 2;
    };
    middle_ = to_north_east({half(0), half(1)})[1];
    middle_ = in_file(centre)[1];
  }

  const Vec2 here = to_axes(centre);
  const Vec2 north = to_axes({centre[0] + 1, centre[1]});
  const Vec2 east = to_axes({centre[0], centre[1] + 1});
  for (const int axis : {0, 1})
    metres_[axis] = 1 / std::hypot(north[axis] - here[axis], east[axis] - here[axis]);
}

Vec2 Placement::in_file(const Vec2& point) const {
  using enum ElevationFile::Coordinates;
  Vec2 there = point;
  if (coordinates_ == geographic || projection_) {
    const LatLon place = frame_.to_geographic(point);
    there = projection_ ? projection_->to_map(place) : Vec2{place.latitude, place.longitude};
  } else if (coordinates_ == map) {
    there = frame_.to_map(point);
  }
  if (coordinates_ == geographic) there[1] -= 360 * std::round((there[1] - middle_) / 360);
  return {there[0] / map_unit_, there[1] / map_unit_};
}

Vec2 Placement::to_axes(const Vec2& point) const {
  const Vec2 there = in_file(point);
  const double north = there[0] - corner_[0];
  const double east = there[1] - corner_[1];
  return {(north * steps_[1][1] - east * steps_[1][0]) / determinant_,
          (east * steps_[0][0] - north * steps_[0][1]) / determinant_};
}

Vec2 Placement::to_north_east(const Vec2& on_axes) const {
  return {corner_[0] + on_axes[0] * steps_[0][0] + on_axes[1] * steps_[1][0],
          corner_[1] + on_axes[0] * steps_[0][1] + on_axes[1] * steps_[1][1]};
}

Vec2 Placement::to_case(const Vec2& on_axes) const {
  using enum ElevationFile::Coordinates;
  Vec2 there = to_north_east(on_axes);
  for (double& coordinate : there) coordinate *= map_unit_;
  if (projection_) return frame_.to_local(projection_->to_geographic(there));
  if (coordinates_ == geographic) return frame_.to_local({there[0], there[1]});
  return coordinates_ == map ? frame_.from_map(there) : there;
}

double Placement::period(int axis) const {
  const bool is_eastward = steps_[axis][0] == 0 && steps_[1 - axis][1] == 0;
  return coordinates_ == ElevationFile::Coordinates::geographic && is_eastward
             ? 360 / std::abs(steps_[axis][1])
             : 0;
}

std::string Placement::advice() const {
  if (projection_ || coordinates_ == ElevationFile::Coordinates::geographic)
    return "Check domain.origin, or join the neighbouring tiles into one file.";
  if (has_crs_)
    return "The file lies on a map, so domain.origin must place the case, by latitude and "
           "longitude or by easting and northing.";
  return "Check domain.origin and topography.x_axis. A file on a map or in degrees needs "
         "topography.crs, and one in km topography.map_units.";
}

}  // namespace starquake
