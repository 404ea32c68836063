#pragma once

#include <array>
#include <filesystem>
#include <memory>
#include <optional>

#include "formats/unit_rule.hpp"
#include "scenario/cube.hpp"

namespace starquake {

/// What a case says of a cube that does not describe itself.
struct CubeGeometry {
  std::optional<std::array<int, 3>> shape;
  Vec3 spacing{};
  Vec3 corner{};
  std::array<int, 3> fastest_first{2, 1, 0};
  std::optional<bool> big_endian;
  int inline_byte = 189;
  int crossline_byte = 193;
  UnitRule units;

  [[nodiscard]] std::vector<double> coordinates(int axis, int count) const;
};

/// Float32 values and nothing else. The geometry must have a shape. Throws InputError.
std::unique_ptr<CubeFile> open_raw_cube(const std::filesystem::path& path,
                                        const CubeGeometry& geometry);

}  // namespace starquake
