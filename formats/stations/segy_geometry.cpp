#include "formats/stations/segy_geometry.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

namespace starquake {
namespace {

Vec3 position_in(const SegyReader& file, const SegyReader::Header& header, int x_byte, double depth,
                 const Locator& locator, const Place& place) {
  const double east = header.scaled(x_byte, SEGY_TR_SOURCE_GROUP_SCALAR);
  const double north = header.scaled(x_byte + 4, SEGY_TR_SOURCE_GROUP_SCALAR);
  const int unit = header[SEGY_TR_COORD_UNITS];
  if (unit < 0 || unit > 3) {
    file.refuse(
        fmt::format("its coordinates have the unit {}, by bytes 89-90; those that can be "
                    "read are lengths, seconds of arc and degrees",
                    unit));
  }
  const double per_degree = unit == 2 ? 3600 : 1;
  const auto [x, y] = unit < 2 ? locator.on_map(file.unit() * north, file.unit() * east)
                               : locator.at_degrees(north / per_degree, east / per_degree, place);
  return {x, y, file.unit() * depth};
}

}  // namespace

bool is_auxiliary(const SegyReader::Header& header) {
  const int kind = header[SEGY_TR_TRACE_ID];
  return (kind >= 3 && kind <= 10) || (kind >= 18 && kind <= 22);
}

bool is_placed(const SegyReader::Header& header) {
  return header[SEGY_TR_SOURCE_X] != 0 || header[SEGY_TR_SOURCE_Y] != 0 ||
         header[SEGY_TR_GROUP_X] != 0 || header[SEGY_TR_GROUP_Y] != 0;
}

Vec3 source_in(const SegyReader& file, const SegyReader::Header& header, const Locator& locator,
               const Place& place) {
  return position_in(file, header, SEGY_TR_SOURCE_X,
                     header.scaled(SEGY_TR_SOURCE_DEPTH, SEGY_TR_ELEV_SCALAR), locator, place);
}

Vec3 group_in(const SegyReader& file, const SegyReader::Header& header, const Locator& locator,
              const Place& place) {
  const double elevation = header.scaled(SEGY_TR_RECV_GROUP_ELEV, SEGY_TR_ELEV_SCALAR);
  return position_in(file, header, SEGY_TR_GROUP_X, std::max(0.0, -elevation), locator, place);
}

std::vector<FieldRecord> read_segy_geometry(const std::filesystem::path& path,
                                            const Locator& locator) {
  const SegyReader file(path);
  const Place place{path.string()};
  std::vector<FieldRecord> records;
  std::map<std::pair<int, Vec3>, std::size_t> by_shot;
  std::set<int> numbers;
  std::set<std::pair<std::size_t, Vec3>> seen;
  bool has_coordinates = false;
  for (int trace = 0; trace < file.traces(); ++trace) {
    const SegyReader::Header header = file.header(trace);
    if (is_auxiliary(header) || (header.is_dead() && !is_placed(header))) continue;
    has_coordinates = has_coordinates || is_placed(header);
    const auto height = [&](int byte) { return header.scaled(byte, SEGY_TR_ELEV_SCALAR); };
    const int number = header[SEGY_TR_FIELD_RECORD];
    const Vec3 source = source_in(file, header, locator, place);
    const auto [entry, fresh] = by_shot.try_emplace({number, source}, records.size());
    if (fresh) {
      numbers.insert(number);
      records.push_back({{.name = std::to_string(number),
                          .position = source,
                          .elevation = height(SEGY_TR_SOURCE_SURF_ELEV),
                          .place = place}});
    }
    FieldRecord& record = records[entry->second];
    record.has_elevations = record.has_elevations || height(SEGY_TR_RECV_GROUP_ELEV) > 0;
    const Vec3 group = group_in(file, header, locator, place);
    if (seen.emplace(entry->second, group).second) record.receivers.push_back(group);
  }
  if (!has_coordinates)
    file.refuse("its trace headers have no source or group coordinates, in bytes 73 to 88");
  if (numbers.size() < records.size()) {
    for (FieldRecord& record : records) record.shot.name.clear();
  }
  return records;
}

}  // namespace starquake
