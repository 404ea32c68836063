#pragma once

// The zones as checkpoints and manifests keep them.

#include "scenario/zoning.hpp"
#include "support/text/json_file.hpp"

namespace starquake {

/// Null for a uniform grid.
inline Json zoning_json(const Zoning& zoning) {
  if (zoning.is_uniform()) return {};
  Json zones = Json::array();
  for (const auto& [ratio, cells, bottom] : zoning.zones)
    zones.push_back({{"ratio", ratio}, {"cells", cells}, {"bottom", bottom}});
  return {{"zones", zones}, {"crowding", zoning.crowding}};
}

/// Throws Json::exception.
inline Zoning zoning_from(const Json& json) {
  if (json.is_null()) return {};
  Zoning zoning{.crowding = json.at("crowding")};
  for (const Json& zone : json.at("zones"))
    zoning.zones.push_back({zone.at("ratio"), zone.at("cells"), zone.at("bottom")});
  return zoning;
}

}  // namespace starquake
