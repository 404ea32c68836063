#pragma once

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
};

/// Angles in degrees, as in Aki & Richards, box 4.4.
MomentTensor double_couple(double strike, double dip, double rake, double moment);

double moment_of_magnitude(double magnitude);
double magnitude_of_moment(double moment);

}  // namespace starquake
