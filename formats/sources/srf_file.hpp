#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "formats/common/text_rows.hpp"
#include "scenario/frame.hpp"
#include "scenario/time_function.hpp"

namespace starquake {

/// A point of a finite fault. Angles are in degrees, from true north, and the rest is in SI units.
struct Subfault {
  struct Slip {
    double metres = 0;
    TimeFunction rate;  // over that; of unit area, unless the slip swings back
  };

  LatLon location;
  double depth = 0;
  double strike = 0;
  double dip = 0;
  double rake = 0;
  double area = 0;
  double start = 0;
  double vs = 0;  // 0 where the file has none
  std::optional<double> rigidity;
  std::array<std::optional<Slip>, 3> slips;  // along the rake, at right angles to it, and opening
  Place place;

  [[nodiscard]] bool is_still() const { return !slips[0] && !slips[1] && !slips[2]; }
};

/// Whether the file's slip rates are used, or a time function replaces them.
enum class SlipRates : std::uint8_t { used, replaced };

/// Whether a row is a PLANE or a POINTS with its count.
bool begins_srf_block(const TextRows& lines);

/// The points of every block of a Standard Rupture Format file, 1.0 or 2.0. Of one that is still,
/// nothing is read. Throws InputError.
std::vector<Subfault> read_srf(TextRows& lines, SlipRates use, Warnings& warnings);

}  // namespace starquake
