#include "formats/topography/text_grids.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "formats/common/position_names.hpp"
#include "formats/common/text_table.hpp"
#include "support/system/files.hpp"

namespace starquake {
namespace {

class HeldGrid final : public ElevationFile {
 public:
  using ElevationFile::ElevationFile;

  void read(const Index& first, const Index& count, std::span<double> values) override {
    for (std::size_t i = 0; i < static_cast<std::size_t>(count[0]); ++i)
      std::copy_n(&samples[(first[0] + i) * axes[1].size() + first[1]], count[1],
                  &values[i * count[1]]);
  }

  std::vector<double> samples;
};

/// The distinct coordinates, in order. Each stands for those that rounding has put just above it.
std::vector<double> lattice_lines(std::vector<double> at) {
  std::ranges::sort(at);
  const double rounding = 1e-6 * (at.back() - at.front());
  at.erase(std::unique(at.begin(), at.end(), [&](double a, double b) { return b - a <= rounding; }),
           at.end());
  return at;
}

/// Joins a region that lies on both sides of the meridian where longitudes start anew.
void join_longitudes(std::vector<double>& longitudes) {
  const std::vector<double> lines = lattice_lines(longitudes);
  const auto gap =
      std::ranges::adjacent_find(lines, [](double a, double b) { return b - a > 180; });
  if (gap == lines.end()) return;
  for (double& longitude : longitudes) longitude += longitude < gap[1] ? 360 : 0;
}

/// Finds the columns of north and east, and tells the grid what they are.
std::array<TextTable::Column, 2> position_columns(const TextTable& table,
                                                  const TopographyKeys& keys, const Frame& frame,
                                                  ElevationFile& grid) {
  using enum Dimension;
  const auto latitude = table.find(split(kLatitudes, ' '), angle);
  const auto northing = table.find(split(kNorthings, ' '), length);
  const bool has_lengths = northing || table.find({"x"});
  // Of two pairs, the one that the case can place is taken.
  if (latitude && (!has_lengths || (frame.origin() && !keys.crs))) {
    grid.coordinates = ElevationFile::Coordinates::geographic;
    return {*latitude, table.require(split(kLongitudes, ' '), angle)};
  }
  std::array<TextTable::Column, 2> columns;
  if (northing) {
    columns = {*northing, table.require(split(kEastings, ' '), length)};
  } else {
    columns = {table.require({"x"}, length), table.require({"y"}, length)};
    const std::optional<bool> x_is_east = x_points_east(keys);
    if (!x_is_east) grid.coordinates = ElevationFile::Coordinates::local;
    if (x_is_east.value_or(false)) std::swap(columns[0], columns[1]);
  }
  // A unit in one heading holds for both.
  for (const int axis : {0, 1}) {
    if (!columns[axis].factor) columns[axis].factor = columns[1 - axis].factor;
  }
  if (columns[0].factor) grid.map_unit = 1;
  return columns;
}

TextTable::Column value_column(const TextTable& table, const TopographyKeys& keys,
                               ElevationFile& grid) {
  std::string named = lower_case(keys.variable.value_or(""));
  std::erase_if(named, [](char letter) { return letter == ' ' || letter == '_' || letter == '-'; });
  const Names heights = keys.variable ? Names{named} : elevation_names();
  grid.points_down =
      named == "depth" || (!keys.variable && !table.find(heights) && table.find({"depth"}));
  TextTable::Column column = table.require(grid.points_down ? Names{"depth"} : heights,
                                           keys.units ? Dimension::none : Dimension::length);
  grid.unit = std::exchange(column.factor, std::nullopt);
  return column;
}

}  // namespace

std::unique_ptr<ElevationFile> read_elevation_table(const std::filesystem::path& path,
                                                    const TopographyKeys& keys,
                                                    const Frame& frame) {
  const TextTable::Implied xyz{
      .headings = {"x", "y", "z"},
      .least = 3,
      .is_passed_over = [&](const TextRows& row, bool has_begun) {
        if (has_begun) return false;
        if (row.numbers() < 2) {
          // Columns with names that are not known could be in any order.
          if (row.cells().size() == 3 && x_points_east(keys))
            row.refuse(
                R"(these headings are not known. Use such as "easting, northing, elevation".)");
          return true;
        }
        if (x_points_east(keys)) return false;
        row.refuse(
            R"(no header says what the columns are. Add one such as "longitude, latitude, )"
            R"(elevation" or "north, east, elevation". Or set topography.crs, to "EPSG:4326" if )"
            R"(they begin with a longitude, or topography.x_axis to where the first points.)");
      }};
  const auto either = [](std::string_view letter, std::string_view angles,
                         std::string_view lengths) {
    return joined(joined({letter}, split(angles, ' ')), split(lengths, ' '));
  };
  const TextTable table(
      path, {either("x", kLatitudes, kNorthings), either("y", kLongitudes, kEastings)}, xyz);
  auto grid = std::make_unique<HeldGrid>(path);
  std::array<TextTable::Column, 2> columns = position_columns(table, keys, frame, *grid);
  const TextTable::Column value = value_column(table, keys, *grid);

  std::array<std::vector<double>, 2> at;
  for (const int axis : {0, 1}) {
    for (std::size_t row = 0; row < table.rows(); ++row)
      at[axis].push_back(table.number(row, columns[axis]));
    if (axis == 1 && grid->coordinates == ElevationFile::Coordinates::geographic)
      join_longitudes(at[1]);
    grid->axes[axis] = lattice_lines(at[axis]);
  }
  const std::size_t rows = grid->axes[0].size();
  const std::size_t width = grid->axes[1].size();
  if (std::min(rows, width) < 2 || rows * width > 10 * table.rows() ||
      table.rows() < rows + width) {
    grid->refuse(fmt::format(
        "its {} points form no lattice: they have {} different positions northward and {} "
        "eastward. Put them on a grid first, as with gmt surface or gdal_grid.",
        table.rows(), rows, width));
  }
  grid->samples.assign(rows * width, NAN);
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const std::optional<double> height = table.number_if_any(row, value);
    if (!height) continue;
    const auto line = [&](int axis) {
      return std::ranges::upper_bound(grid->axes[axis], at[axis][row]) - grid->axes[axis].begin() -
             1;
    };
    double& sample = grid->samples[line(0) * width + line(1)];
    if (!std::isnan(sample) && sample != *height) {
      throw InputError(
          table.place(row),
          fmt::format("this point has {:g} here, and {:g} in a row above", *height, sample));
    }
    sample = *height;
  }
  return grid;
}

bool is_esri_grid(const std::filesystem::path& path) {
  std::string start = lower_case(MappedFile(path).text().substr(0, 1000));
  std::erase(start, '\0');  // of UTF-16
  return start.find("ncols") != std::string::npos && start.find("nrows") != std::string::npos;
}

std::unique_ptr<ElevationFile> read_esri_grid(const std::filesystem::path& path) {
  auto grid = std::make_unique<HeldGrid>(path);
  TextRows rows(path);
  const auto is_nan = [&](std::size_t cell) {
    return contains({"nan", "-nan"}, lower_case(rows.cells()[cell]));
  };
  const auto number = [&](std::size_t cell, std::string_view what) -> double {
    return is_nan(cell) ? NAN : rows.number(cell, what);
  };
  std::map<std::string, double> header;
  while (rows.next() && !rows.is_number(0) && !is_nan(0)) {
    if (rows.cells().size() == 2) header[lower_case(rows.cells()[0])] = number(1, rows.cells()[0]);
  }
  const auto entry = [&](const std::string& key, const std::string& other = "") {
    if (header.contains(other)) return header[other];
    if (!header.contains(key)) grid->refuse(fmt::format("its header has no {}", key));
    return header[key];
  };
  grid->count_axes(entry("nrows"), entry("ncols"));
  const double dx = entry("cellsize", "dx");
  const double dy = entry("cellsize", "dy");
  grid->corner = {entry("yllcorner", "yllcenter") +
                      dy * (entry("nrows") - (header.contains("yllcenter") ? 1 : 0.5)),
                  entry("xllcorner", "xllcenter") + (header.contains("xllcenter") ? 0 : dx / 2)};
  grid->steps = {{{-dy, 0}, {0, dx}}};

  const double nodata = header.contains("nodata_value") ? header["nodata_value"] : NAN;
  do {
    for (std::size_t cell = 0; cell < rows.cells().size(); ++cell) {
      const double value = number(cell, "elevation");
      grid->samples.push_back(value == nodata ? NAN : value);
    }
  } while (rows.next());
  if (grid->samples.size() != grid->axes[0].size() * grid->axes[1].size()) {
    grid->refuse(fmt::format("it has {} values, but its header announces {} rows of {}",
                             grid->samples.size(), grid->axes[0].size(), grid->axes[1].size()));
  }
  if (const auto map = std::filesystem::path(path).replace_extension(".prj"); exists(map))
    grid->crs = trim(read_text(map));
  return grid;
}

}  // namespace starquake
