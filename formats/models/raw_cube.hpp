#pragma once

#include <array>
#include <filesystem>
#include <memory>
#include <optional>

#include "formats/models/unit_rule.hpp"
#include "scenario/held.hpp"
#include "scenario/medium/cube.hpp"

namespace starquake {

/// What a case says of a cube that does not describe itself.
struct CubeGeometry {
  std::optional<std::array<int, 3>> shape;
  Vec3 spacing{};
  std::optional<Vec3> corner;
  std::array<int, 3> fastest_first{2, 1, 0};
  std::optional<bool> big_endian;
  std::array<std::optional<int>, 2> line_bytes;  // of the inline and the crossline
  Dimension dimension = Dimension::none;
  std::optional<double> speed_unit;  // in m/s

  /// Of a cube of that shape. Its first sample lies at `top` unless there is a corner.
  [[nodiscard]] std::array<std::vector<double>, 3> axes(const std::array<int, 3>& counts,
                                                        double top = 0) const;
};

/// Float32 values and nothing else. The geometry must have a shape. Throws InputError.
std::unique_ptr<CubeFile> open_raw_cube(const std::filesystem::path& path,
                                        const CubeGeometry& geometry);
/// The same from an array in memory, as [x][y][z].
std::unique_ptr<CubeFile> open_held_cube(const Held& held, const CubeGeometry& geometry);

}  // namespace starquake
