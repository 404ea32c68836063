#pragma once

// The velocity or the pressure at the nodes, for peak maps and snapshots, on CPU and CUDA alike. It
// is read beside the update that differentiates it, which has the neighbouring columns at hand.

#include <cmath>

#include "codelets/kernels/layout.hpp"

namespace starquake {

/// Halfway between the middle two of four values.
STARQUAKE_INLINE float midpoint(float a, float b, float c, float d) {
  return 0.5625F * (b + c) - 0.0625F * (a + d);
}

/// The velocity along x or y.
STARQUAKE_INLINE float horizontal_at_node(const Update& update, int axis, int i, int j, int k) {
  const Layout& layout = update.layout;
  const float* own = update.input.state + layout.column(i, j) + axis * layout.stride + k;
  const std::ptrdiff_t step = axis == 0 ? layout.column(1, 0) : layout.pitch;
  const int index = axis == 0 ? i : j;
  const int size = layout.size(axis);
  if (index >= 2 && index + 1 < size)
    return midpoint(own[-2 * step], own[-step], own[0], own[step]);

  const std::ptrdiff_t in_face =
      axis * layout.face_stride(2 * axis) + std::ptrdiff_t{axis == 0 ? j : i} * layout.pitch + k;
  const auto at = [&](int distance) {
    const int target = index + distance;
    if (target >= 0 && target < size) return own[distance * step];
    const float* plane = target < 0 ? update.input.halo[std::size_t{2} * axis][-1 - target]
                                    : update.input.halo[2 * axis + 1][target - size];
    return plane == nullptr ? 0.0F : plane[in_face];
  };
  return midpoint(at(-2), at(-1), at(0), at(1));
}

/// It is cubic too, and one-sided at the top.
STARQUAKE_INLINE float vertical_at_node(const Update& update, int i, int j, int k) {
  const Layout& layout = update.layout;
  const float* v = update.input.state + layout.column(i, j) + 2 * layout.stride;
  if (k == 0) return (35 * (v[0] - v[1]) + 21 * v[2] - 5 * v[3]) * 0.0625F;
  if (k == 1) return (5 * (v[0] - v[2]) + 15 * v[1] + v[3]) * 0.0625F;
  return midpoint(v[k - 2], v[k - 1], v[k], k + 1 < layout.nz ? v[k + 1] : 0);
}

/// The squares of a weak motion would underflow in single precision.
STARQUAKE_INLINE void raise_to_length(float& peak, double x, double y) {
  const double square = x * x + y * y;
  if (square > static_cast<double>(peak) * peak) peak = static_cast<float>(sqrt(square));
}

/// Takes a column's oscillators through a step in which the ground's velocity changes by that much.
STARQUAKE_INLINE void swing_oscillators(const Update& update, float* __restrict kept, float dvx,
                                        float dvy) {
  // A swing gives half of the directions 0.67 of its length, so a shorter one cannot move the
  // median.
  constexpr double kLeastSquare = 0.45;
  const float* __restrict table = update.layout.motion.table.in(update.constants);
  const float* __restrict rule = table + std::ptrdiff_t{2} * kMapDirections;
  for (int n = 0; n < update.layout.motion.periods; ++n, kept += response_values, rule += 2) {
    kept[change_x] -= rule[0] * kept[change_x] + rule[1] * (kept[response_x] + dvx);
    kept[change_y] -= rule[0] * kept[change_y] + rule[1] * (kept[response_y] + dvy);
    const float x = kept[response_x] += kept[change_x];
    const float y = kept[response_y] += kept[change_y];
    const double longest = kept[longest_response];
    if (1.0 * x * x + 1.0 * y * y <= kLeastSquare * longest * longest) continue;
    raise_to_length(kept[longest_response], x, y);
    float* __restrict peaks = kept + first_response_peak;
    for (int turn = 0; turn < kMapDirections; ++turn) {
      const float size = fabsf(table[turn] * x + table[kMapDirections + turn] * y);
      peaks[turn] = size > peaks[turn] ? size : peaks[turn];
    }
  }
}

STARQUAKE_INLINE void follow_motion(const Update& update, int i, int j) {
  const Layout& layout = update.layout;
  float* __restrict kept = update.state + layout.motion_column(i, j);
  const float vx = horizontal_at_node(update, 0, i, j, layout.motion.level);
  const float vy = horizontal_at_node(update, 1, i, j, layout.motion.level);
  kept[sum_vx] += vx;
  kept[sum_vy] += vy;
  raise_to_length(kept[peak_velocity], vx, vy);
  raise_to_length(kept[peak_difference], vx - kept[last_vx], vy - kept[last_vy]);
  raise_to_length(kept[peak_sum], kept[sum_vx], kept[sum_vy]);
  swing_oscillators(update, kept + motion_values, vx - kept[last_vx], vy - kept[last_vy]);
  kept[last_vx] = vx;
  kept[last_vy] = vy;
}

/// `level` counts from the view's first.
STARQUAKE_INLINE void expose_node(const Update& update, const ViewPart& view, int i, int j,
                                  int level, float* frame) {
  const int k = view.first_level + level;
  if (const Layout& layout = update.layout; view.components == 1) {
    const float gain =
        layout.medium.gain < 0 ? 1 : update.medium[layout.medium.at(i, j, layout.medium.gain) + k];
    frame[view.index(0, i, j) + level] = gain * update.input.state[layout.column(i, j) + k];
    return;
  }
  frame[view.index(0, i, j) + level] = horizontal_at_node(update, 0, i, j, k);
  frame[view.index(1, i, j) + level] = horizontal_at_node(update, 1, i, j, k);
  frame[view.index(2, i, j) + level] = vertical_at_node(update, i, j, k);
}

}  // namespace starquake
