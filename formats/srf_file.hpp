#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <vector>

#include "scenario/frame.hpp"
#include "scenario/time_function.hpp"
#include "support/error.hpp"

namespace starquake {

/// A point of a finite fault. Angles are in degrees, from true north, and the rest is in SI units.
struct Subfault {
  struct Slip {
    double metres = 0;
    TimeFunction rate;  // of unit area
  };

  LatLon location;
  double depth = 0;
  double strike = 0;
  double dip = 0;
  double rake = 0;
  double area = 0;
  double start = 0;
  std::optional<double> rigidity;
  std::array<std::optional<Slip>, 3> slips;  // along the rake, at right angles to it, and opening
  Place place;
};

/// By its name, or else by its first line.
bool is_srf(const std::filesystem::path& path);

/// The points of every block of a Standard Rupture Format file, 1.0 or 2.0. Throws InputError.
std::vector<Subfault> read_srf(const std::filesystem::path& path, Warnings& warnings);

}  // namespace starquake
