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
  Json json{{"zones", zones}, {"crowding", zoning.crowding}};
  if (zoning.has_open_ground() || zoning.ground != 0) {
    json["terrain"] = {{"has_water", zoning.has_water},
                       {"is_curved", zoning.is_curved},
                       {"ground", zoning.ground},
                       {"thinnest_water", zoning.thinnest_water}};
  }
  return json;
}

/// Throws Json::exception.
inline Zoning zoning_from(const Json& json) {
  if (json.is_null()) return {};
  Zoning zoning{.crowding = json.at("crowding")};
  for (const Json& zone : json.at("zones"))
    zoning.zones.push_back({zone.at("ratio"), zone.at("cells"), zone.at("bottom")});
  if (const auto terrain = json.find("terrain"); terrain != json.end()) {
    zoning.has_water = terrain->at("has_water");
    zoning.is_curved = terrain->at("is_curved");
    zoning.ground = terrain->at("ground");
    zoning.thinnest_water = terrain->at("thinnest_water");
  }
  return zoning;
}

}  // namespace starquake
