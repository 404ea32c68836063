#pragma once

#include <array>

#include "scenario/medium/attenuation.hpp"

namespace starquake {

/// The moduli of a solid with three planes of symmetry, in Pa.
struct Moduli {
  std::array<double, 3> along{};    // c11, c22 and c33
  std::array<double, 3> between{};  // c23, c13 and c12
  std::array<double, 3> shear{};    // c44, c55 and c66
};

/// What the fields of one index of the grid feel of a solid, each at its own place.
struct SolidCell {
  Vec3 density{};  // at vx, vy and vz
  Moduli moduli;
  Moduli losses;  // in a single material, each modulus over its Q
  // The means of 1 / Qp and 1 / Qs around the node.
  double pressure_loss = 0;
  double shear_loss = 0;

  /// Scales the losses down where sharpening has left a Q below the least.
  void bound_losses();
  /// With the moduli of infinite frequency.
  [[nodiscard]] SolidCell unrelaxed(const Attenuation& attenuation) const;
};

}  // namespace starquake
