#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "scenario/description.hpp"

namespace starquake::test {

/// A GeoTIFF to be written. The numbers of formats, codecs and keys are those of the standards.
struct GeoTiff {
  int rows = 40;
  int columns = 50;
  std::function<double(int row, int column)> value;
  int format = 3;  // 1 is unsigned, 2 signed and 3 floating
  int bits = 64;
  int compression = 1;
  int predictor = 1;
  bool is_tiled = false;  // in tiles of 16 x 16, or else in strips of 16 rows
  const char* mode = "w";
  std::vector<double> tie, scale, matrix;
  std::map<int, int> codes;
  std::map<int, double> parameters;
  std::string nodata, metadata;

  [[nodiscard]] std::string bytes() const;
};

/// Labelled as a case does it.
TopographyKeys topography_keys(const std::filesystem::path& file,
                               const std::map<std::string_view, std::string>& more = {});

}  // namespace starquake::test
