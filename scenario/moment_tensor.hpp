#pragma once

#include <array>

namespace starquake {

/// In N m, with x north, y east and z down.
struct MomentTensor {
  double xx = 0;
  double yy = 0;
  double zz = 0;
  double xy = 0;
  double xz = 0;
  double yz = 0;

  [[nodiscard]] double scalar_moment() const;
  /// In axes whose x points to that azimuth, in degrees.
  [[nodiscard]] MomentTensor turned_to(double azimuth) const;
  /// Adds a multiple of another.
  void add(const MomentTensor& other, double factor);
};

/// From rr, tt, pp, rt, rp and tp, on the catalogues' axes: up, south and east.
MomentTensor from_spherical(const std::array<double, 6>& entries);

/// Angles in degrees, as in Aki & Richards, box 4.4.
MomentTensor double_couple(double strike, double dip, double rake, double moment);

/// Of a crack that opens by that volume, in m^3, between rocks with these Lamé moduli.
MomentTensor opening_crack(double strike, double dip, double volume, double lambda, double mu);

double moment_of_magnitude(double magnitude);
double magnitude_of_moment(double moment);

}  // namespace starquake
