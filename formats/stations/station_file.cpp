#include "formats/stations/station_file.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstddef>
#include <string_view>

#include "formats/common/position_names.hpp"
#include "formats/common/text_table.hpp"
#include "formats/common/xml_file.hpp"
#include "formats/stations/stationxml_reader.hpp"

namespace starquake {
namespace {

using Column = std::optional<TextTable::Column>;

// Headings, as unit_in_heading() takes them.
constexpr std::string_view kCodes = "station sta stationcode stacode kstnm code";
constexpr std::string_view kNames =
    "name station sta stationcode stationname stationid code receiver kstnm stacode site id";
constexpr std::string_view kShotNames = "name shot shotname source station code id ffid";
constexpr std::string_view kNetworks = "network net networkcode knetwk";
constexpr std::string_view kLocations = "location loc locationcode locid khole";
constexpr std::string_view kChannels = "channel cha chan channelcode kcmpnm";
constexpr std::string_view kStarts = "starttime startdate start ondate";
constexpr std::string_view kEnds = "endtime enddate end offdate";
constexpr std::string_view kDepths =
    "depth dep burial bur burialdepth stdp stbur edepth localdepth sensordepth boreholedepth "
    "stationdepth receiverdepth sourcedepth shotdepth emplacementdepth depthofburial";
constexpr std::string_view kElevations = "elevation elev stel altitude alt";
/// A column of numbers that is headed by these alone holds no depth.
constexpr std::string_view kHarmless =
    "id no nr n number index row line point channel channels trace ffid azimuth az cmpaz dip "
    "cmpinc orientation gain scale scalefreq scalefrequency sensitivity samplerate sample "
    "sampling rate sps frequency period year date time start end installed installation serial "
    "vs vp vs30 site class kappa weight quality distance offset magnitude mag strike rake charge "
    "amount price count value total quantity population";

Names names(std::string_view list) { return split(list, ' '); }

Names northward() { return joined(joined({"x"}, names(kLatitudes)), names(kNorthings)); }

/// The columns of a table that say where its rows are.
class PositionColumns {
 public:
  PositionColumns(const TextTable& table, const Locator& locator)
      : table_(table), locator_(locator) {
    using enum Dimension;
    const Column x = table.find({"x"}, length);
    const Column latitude = table.find(names(kLatitudes), angle);
    const Column northing = table.find(names(kNorthings), length);
    if (latitude && x)
      throw InputError(table.header_place(),
                       "there are both x and latitude. Keep the one that is meant.");
    // Where there are two pairs, the one that the domain can place is taken.
    is_geographic_ = latitude && (!northing || locator.frame.origin());
    is_on_map_ = !is_geographic_ && northing && (!x || locator.map || locator.frame.is_surveyed());
    if (!is_geographic_ && !is_on_map_ && locator.map)
      throw InputError(table.header_place(),
                       "beside a crs, the columns must be headed 'easting' and 'northing'");
    first_ = is_geographic_ ? *latitude : is_on_map_ ? *northing : table.require({"x"}, length);
    second_ = is_geographic_ ? table.require(names(kLongitudes), angle)
                             : table.require(is_on_map_ ? names(kEastings) : Names{"y"}, length);
    z_ = table.find({"z"}, length);
    depth_ = table.find(names(kDepths), length);
    elevation_ = table.find(names(kElevations), length);
    if (!z_ && !depth_) refuse_unknown();
  }

  [[nodiscard]] Station in_row(std::size_t row) const {
    const Place place = table_.place(row);
    const std::optional<double> z = table_.number_if_any(row, z_);
    const std::optional<double> depth = table_.number_if_any(row, depth_);
    if (z && depth && *z != *depth) {
      throw InputError(place, fmt::format("z = {:g} and depth = {:g} disagree. z points down; if "
                                          "this one is a height, head it 'elevation'.",
                                          *z, *depth));
    }
    Vec2 point{table_.number(row, first_), table_.number(row, second_)};
    if (is_geographic_) point = locator_.at_degrees(point[0], point[1], place);
    if (is_on_map_) point = locator_.on_map(point[0], point[1]);
    return {.position = {point[0], point[1], z.value_or(depth.value_or(0))},
            .elevation = table_.number_if_any(row, elevation_).value_or(0),
            .place = place,
            .is_geographic = is_geographic_,
            .has_z = z.has_value()};
  }

  /// Whether the last row is a spreadsheet's total of those above it.
  [[nodiscard]] bool ends_in_total(const Column& name) const {
    const std::size_t last = table_.rows() - 1;
    if (!name || !contains({"total", "totals", "sum"}, lower_case(table_.text(last, *name))))
      return false;
    double sum = 0;
    for (std::size_t above = 0; above < last; ++above) sum += table_.number(above, first_);
    return last > 1 && std::abs(sum - table_.number(last, first_)) <= 1e-3 * std::abs(sum);
  }

 private:
  void refuse_unknown() const {
    Names known{"x", "y"};
    for (const std::string_view list :
         {kNames, kShotNames, kNetworks, kLocations, kChannels, kStarts, kEnds, kLatitudes,
          kLongitudes, kNorthings, kEastings, kElevations})
      known = joined(known, names(list));
    table_.refuse_unknown_columns("depth", Dimension::length, known, names(kHarmless));
  }

  const TextTable& table_;
  const Locator& locator_;
  bool is_geographic_ = false;
  bool is_on_map_ = false;
  TextTable::Column first_;
  TextTable::Column second_;
  Column z_;
  Column depth_;
  Column elevation_;
};

std::vector<Station> read_table(const TextTable& table, const Locator& locator, const Column& name,
                                const Column& network) {
  const PositionColumns positions(table, locator);
  // Without a network, a "location" or a "start" may be anything.
  const auto of_network = [&](std::string_view list) {
    return table.find(network ? names(list) : Names());
  };
  const Column location = of_network(kLocations);
  const Column channel = of_network(kChannels);
  const Column start = of_network(kStarts);
  const Column end = of_network(kEnds);
  std::vector<Station> stations;
  const std::size_t rows =
      table.rows() - (positions.ends_in_total(name) || positions.ends_in_total(network) ? 1 : 0);
  for (std::size_t row = 0; row < rows; ++row) {
    const auto text = [&](const Column& column) {
      return std::string(column ? table.text(row, *column) : "");
    };
    Station& station = stations.emplace_back(positions.in_row(row));
    station.name =
        (text(network).empty() || text(name).empty() ? "" : text(network) + ".") + text(name);
    station.location = text(location);
    station.channel = text(channel);
    const auto date = [&](const Column& column) {
      const std::optional<Instant> found = parse_instant(text(column));
      if (!found && text(column).find_first_of("123456789") != std::string::npos)
        station.unread_date = text(column);
      return found;
    };
    station.start = date(start);
    station.end = date(end);
  }
  return stations;
}

}  // namespace

std::vector<Station> read_stations(const std::filesystem::path& path, const Locator& locator) {
  if (const XmlText text = XmlText::of_file(path); is_xml(text.text))
    return read_stationxml(text, locator);
  std::optional<TextTable::Implied> of_specfem;
  if (lower_case(path.extension().string()) != ".csv") {
    of_specfem = {
        .headings = {"station", "network", "latitude", "longitude", "elevation", "burial"},
        .least = 6,
        .ignores_more = true,
        // A title, or the count of older files.
        .is_passed_over = [](const TextRows& row, bool has_begun) {
          return !has_begun && row.numbers() < 2;
        }};
  }
  const TextTable table(path, {names(kNames), northward()}, of_specfem);
  const Column network = table.find(names(kNetworks));
  return read_table(table, locator,
                    table.require(network ? joined(names(kCodes), names(kNames)) : names(kNames)),
                    network);
}

std::vector<Station> read_shot_points(const std::filesystem::path& path, const Locator& locator) {
  const TextTable table(path,
                        {northward(), joined(joined({"y"}, names(kLongitudes)), names(kEastings))});
  return read_table(table, locator, table.find(names(kShotNames)), std::nullopt);
}

}  // namespace starquake
