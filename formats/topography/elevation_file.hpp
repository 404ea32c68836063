#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "scenario/description.hpp"
#include "scenario/frame.hpp"
#include "support/error.hpp"

namespace starquake {

/// Samples in rows and columns, and what their file says of them. Everything throws InputError.
class ElevationFile {
 public:
  enum class Coordinates : std::uint8_t { local, map, geographic };
  using Index = std::array<int, 2>;  // a row and a column

  explicit ElevationFile(const std::filesystem::path& path) : name(path.string()) {}
  virtual ~ElevationFile() = default;

  /// A box within one piece, row by row, with NaN for the voids that the file declares.
  virtual void read(const Index& first, const Index& count, std::span<double> values) = 0;

  [[noreturn]] void refuse(const std::string& cause) const { throw InputError({name}, cause); }
  /// Makes the axes count rows and columns from 0.
  void count_axes(double rows, double columns);
  /// Sets `unit` by its name, unless the case gives one.
  void name_unit(std::string text, const TopographyKeys& keys);

  std::string name;
  /// A sample's north and east are corner + steps[0] axes[0][row] + steps[1] axes[1][column].
  Vec2 corner{};
  std::array<Vec2, 2> steps{{{1, 0}, {0, 1}}};
  std::array<std::vector<double>, 2> axes;  // they rise
  Index piece{256, 4096};                   // samples that are best read together

  Coordinates coordinates = Coordinates::map;
  std::string crs;                 // as PROJ takes it, if the file has one
  std::optional<double> map_unit;  // of north and east in m, if the file states it
  std::optional<double> unit;      // of the values, likewise
  bool points_down = false;        // they are depths
};

/// The usual names of a column or a variable of elevations, as unit_in_heading() takes them.
Names elevation_names();

/// What the case says of axes that are called x and y. On a map that it names, x is east.
std::optional<bool> x_points_east(const TopographyKeys& keys);

/// Of the format that the file's first bytes or its name show.
std::unique_ptr<ElevationFile> open_elevation_file(const TopographyKeys& keys, const Frame& frame);

}  // namespace starquake
