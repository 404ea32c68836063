#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "scenario/frame.hpp"
#include "scenario/moment_tensor.hpp"
#include "support/error.hpp"
#include "support/instant.hpp"

namespace starquake {

struct CmtEvent {
  std::string name;
  Instant origin;            // from its header
  double time_shift = 0;     // s, from there to the centroid
  double half_duration = 0;  // s
  LatLon location;
  double depth = 0;     // m
  MomentTensor moment;  // with x to true north
  Place place;
};

/// A CMTSOLUTION, with one event or more. Throws InputError.
std::vector<CmtEvent> read_cmt(const std::filesystem::path& path);

}  // namespace starquake
