#pragma once

// The weights of a solid's staggered differences, for the points half a cell and a cell and a half
// away.

namespace starquake {

/// Along x and y they make long waves a little too fast, which halves the error of those with 6 to
/// 8 points.
inline constexpr double kHorizontalNear = 1.128;
inline constexpr double kHorizontalFar = (1 - kHorizontalNear) / 3;

/// Along z they are of the fourth order.
inline constexpr double kVerticalNear = 9.0 / 8;
inline constexpr double kVerticalFar = -1.0 / 24;

/// At a free surface or an interface, the first half levels have rows of their own over the first
/// nodes.
inline constexpr int kClosureRows = 5;
inline constexpr int kClosureNodes = 7;

}  // namespace starquake
