#include "formats/stations/stationxml_reader.hpp"

#include <fmt/format.h>

#include "formats/common/xml_file.hpp"
#include "support/text/text.hpp"

namespace starquake {
namespace {

using Node = pugi::xml_node;

std::string attribute(const Node& node, const char* name) {
  return std::string(trim(node.attribute(name).value()));
}

/// `own` is a channel, which has the station's values where it lacks any, or the station itself.
Station read_row(const XmlFile& file, const Node& station, const Node& own,
                 const Locator& locator) {
  const auto number = [&](const char* name) {
    const std::optional<double> value = file.number(own, name);
    return value ? value : file.number(station, name);
  };
  const auto date = [&](const char* name) {
    const Node& holder = own.attribute(name) ? own : station;
    return file.instant(holder, name, attribute(holder, name));
  };
  const Place place = file.place(own);
  const std::optional<double> latitude = number("Latitude");
  const std::optional<double> longitude = number("Longitude");
  if (!latitude || !longitude)
    throw InputError(place, "this station has no Latitude and Longitude");
  const auto [x, y] = locator.at_degrees(*latitude, *longitude, place);
  return {
      .name = fmt::format("{}.{}", attribute(station.parent(), "code"), attribute(station, "code")),
      .position = {x, y, number("Depth").value_or(0)},
      .elevation = number("Elevation").value_or(0),
      .place = place,
      .is_geographic = true,
      .location = attribute(own, "locationCode"),
      .channel = own == station ? "" : attribute(own, "code"),
      .start = date("startDate"),
      .end = date("endDate")};
}

}  // namespace

std::vector<Station> read_stationxml(const XmlText& source, const Locator& locator) {
  const XmlFile file(source, "FDSNStationXML");
  std::vector<Station> rows;
  for (const Node& network : file.root().children("Network")) {
    for (const Node& station : network.children("Station")) {
      if (!station.child("Channel")) rows.push_back(read_row(file, station, station, locator));
      for (const Node& channel : station.children("Channel"))
        rows.push_back(read_row(file, station, channel, locator));
    }
  }
  if (rows.empty())
    throw InputError({source.name}, "it lists no station. Ask for level=station or level=channel.");
  return rows;
}

}  // namespace starquake
