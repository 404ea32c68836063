#pragma once

#include <array>

namespace starquake {

inline constexpr int kLagrangePoints = 6;
inline constexpr int kMostLagrangePoints = 8;

/// Interpolation weights on the consecutive samples first, first + 1, ...
struct Interpolation {
  int first = 0;
  int count = 0;
  std::array<double, kMostLagrangePoints> weights{};

  bool operator==(const Interpolation&) const = default;
};

/// Lagrange weights at `position`, counted in samples, on the samples [begin, end).
/// They shift to be one-sided near the ends. A position on a sample gives that sample alone.
Interpolation interpolate_at(double position, int begin, int end, int points = kLagrangePoints);

}  // namespace starquake
