#pragma once

#include <optional>
#include <string>

#include "scenario/medium/medium.hpp"
#include "support/error.hpp"
#include "support/text/instant.hpp"

namespace starquake {

/// One row of a list of stations or shots. A station may have a row for each channel and epoch.
struct Station {
  std::string name;  // NET.STA where there is a network
  Vec3 position{};
  double elevation = 0;  // m
  Place place;
  bool is_geographic = false;
  std::string location;  // SEED's codes
  std::string channel;
  std::optional<Instant> start;
  std::optional<Instant> end;
  std::string unread_date;  // the text of one of them that is no ISO date
  bool has_z = false;       // otherwise its position has a depth below the surface
};

}  // namespace starquake
