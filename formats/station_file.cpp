#include "formats/station_file.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstddef>
#include <string_view>

#include "formats/location.hpp"
#include "support/text_lines.hpp"
#include "support/text_table.hpp"

namespace starquake {
namespace {

Names name_headings() {
  return {"name", "station", "sta", "stationcode", "stationname", "code", "receiver"};
}
Names latitude_headings() { return {"latitude", "lat", "stla"}; }

Names northward_headings() {
  Names names{"x", "north"};
  for (const std::string_view name : latitude_headings()) names.push_back(name);
  return names;
}

Vec3 position_at(const Frame& frame, double latitude, double longitude, double depth,
                 const Place& place) {
  const Vec2 point = project(frame, checked_location(latitude, longitude, place), place);
  return {point[0], point[1], depth};
}

/// SPECFEM's: station, network, latitude, longitude, elevation and burial.
std::vector<Station> read_columns(const std::filesystem::path& path, const Frame& frame) {
  TextLines lines(path);
  std::vector<Station> stations;
  while (lines.next()) {
    const Names& words = lines.words();
    if (stations.empty() && lines.numbers() < 2) continue;  // a title, or the count of older files
    if (words.size() != 6) {
      lines.refuse(
          fmt::format("this line has {} values, but a STATIONS file has station, network, "
                      "latitude, longitude, elevation and burial. Other tables need a header.",
                      words.size()));
    }
    stations.push_back(
        {{fmt::format("{}.{}", words[1], words[0]),
          position_at(frame, lines.number(2, "latitude"), lines.number(3, "longitude"),
                      lines.number(5, "burial"), lines.place())},
         lines.number(4, "elevation"),
         lines.place()});
  }
  if (stations.empty()) throw InputError({path.string()}, "there is no station in this file");
  return stations;
}

/// Whether a row is a spreadsheet's total of those above it.
bool is_total(const TextTable& table, std::size_t row, const TextTable::Column& name,
              const TextTable::Column& values) {
  if (!contains({"total", "totals", "sum"}, lower_case(table.text(row, name)))) return false;
  double sum = 0;
  for (std::size_t above = 0; above < row; ++above) sum += table.number(above, values);
  return row > 1 && std::abs(sum - table.number(row, values)) <= 1e-3 * std::abs(sum);
}

std::vector<Station> read_table(const TextTable& table, const Frame& frame,
                                const std::optional<TextTable::Column>& name,
                                const std::optional<TextTable::Column>& network) {
  using enum Dimension;
  const auto latitude = table.find(latitude_headings(), angle);
  if (latitude && table.find({"x"}, length))
    throw InputError(table.header_place(),
                     "there are both x and latitude. Keep the one that is meant.");
  const TextTable::Column first = latitude ? *latitude : table.require({"x", "north"}, length);
  const TextTable::Column second = latitude
                                       ? table.require({"longitude", "lon", "long", "stlo"}, angle)
                                       : table.require({"y", "east"}, length);
  const auto depth = table.find({"z", "depth", "burial"}, length);
  const auto elevation = table.find({"elevation", "elev"}, length);

  std::vector<Station> stations;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (name && row + 1 == table.rows() && is_total(table, row, *name, first)) break;
    const auto or_zero = [&](const std::optional<TextTable::Column>& column) {
      return column && !table.text(row, *column).empty() ? table.number(row, *column) : 0;
    };
    const bool has_network = network && !table.text(row, *network).empty();
    Vec3 position{table.number(row, first), table.number(row, second), or_zero(depth)};
    if (latitude)
      position = position_at(frame, position[0], position[1], position[2], table.place(row));
    stations.push_back({{(has_network ? table.text(row, *network) + "." : "") +
                             (name ? table.text(row, *name) : ""),
                         position},
                        or_zero(elevation),
                        table.place(row),
                        latitude.has_value()});
  }
  return stations;
}

}  // namespace

std::vector<Station> read_stations(const std::filesystem::path& path, const Frame& frame) {
  const TextTable::Keys keys{name_headings(), northward_headings()};
  if (lower_case(path.extension().string()) != ".csv" && !TextTable::has_header(path, keys))
    return read_columns(path, frame);
  const TextTable table(path, keys);
  const auto network = table.find({"network", "net", "networkcode"});
  return read_table(table, frame,
                    table.require(network ? Names{"station", "sta", "stationcode", "code", "name"}
                                          : name_headings()),
                    network);
}

std::vector<Station> read_shot_points(const std::filesystem::path& path, const Frame& frame) {
  const TextTable table(path,
                        {northward_headings(), {"y", "east", "longitude", "lon", "long", "stlo"}});
  return read_table(
      table, frame,
      table.find({"name", "shot", "shotname", "source", "station", "code", "id", "ffid"}),
      std::nullopt);
}

}  // namespace starquake
