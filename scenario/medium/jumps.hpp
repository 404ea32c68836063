#pragma once

// Where vs changes abruptly with depth.

#include <span>
#include <vector>

#include "scenario/medium/medium.hpp"

namespace starquake {

struct Jump {
  double depth;
  double size;  // in the logarithm of vs
};

/// The least size that counts.
inline constexpr double kLeastJump = 0.07;

/// Those between layers, which tell exactly where they lie.
std::vector<Jump> jumps_between(std::span<const Layer> layers);

/// Where speeds from a depth on, a spacing apart, bend as they do beside a jump or in a steep
/// gradient. A jump makes one up to a spacing above it, and one up to a spacing below.
std::vector<Jump> bends_in(std::span<const double> speeds, double top, double spacing);

/// The depth of the first jump on a vertical way from a point, or else that of the way's end. A 3D
/// model is looked at with that spacing.
double first_jump(const Medium& medium, double spacing, const Vec3& from, double to);

}  // namespace starquake
