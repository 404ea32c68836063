#pragma once

#include <string>

#include "scenario/frame.hpp"
#include "scenario/moment_tensor.hpp"
#include "support/error.hpp"
#include "support/text/instant.hpp"

namespace starquake {

inline constexpr double kDyneCentimetre = 1e-7;  // N m
inline constexpr double kLongestTime = 1e8;      // s, of a shift or a duration in a source's file

/// An earthquake in a catalogue.
struct Event {
  std::string name;
  Instant origin;            // of the hypocentre
  double time_shift = 0;     // s, from there to the centroid
  double half_duration = 0;  // s
  LatLon location;
  double depth = 0;     // m
  MomentTensor moment;  // with x to true north
  Place place;
  bool is_boxcar = false;       // and otherwise its rate is a triangle
  bool has_depth_in_m = false;  // in its file
  std::string lack;             // what it would need to be a source, if anything
};

}  // namespace starquake
