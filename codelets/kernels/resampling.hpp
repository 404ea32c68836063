#pragma once

// A zone's velocity at the domain's nodes, for snapshots, on CPU and CUDA alike.

#include "codelets/kernels/surroundings.hpp"

namespace starquake {

using ResampledInput = Surroundings<3>;

/// The weights of four samples from the `first` on.
struct Cubic {
  int first;
  float weights[4];

  /// For a place that lies `into` samples after the second.
  STARQUAKE_INLINE Cubic(int from, float into)
      : first(from),
        weights{into * (1 - into) * (into - 2) / 6, (into + 1) * (into - 1) * (into - 2) / 2,
                (into + 1) * into * (2 - into) / 2, (into + 1) * into * (into - 1) / 6} {}
};

/// For one of the domain's nodes along x or y, from the zone's nodes or its half nodes.
STARQUAKE_INLINE Cubic cubic_across(int node, int ratio, bool half) {
  const int halves = 2 * node + (half ? ratio : 2 * ratio);
  return {halves / (2 * ratio) - 2,
          static_cast<float>(halves % (2 * ratio)) / static_cast<float>(2 * ratio)};
}

/// It is one-sided at the zone's ends.
STARQUAKE_INLINE Cubic cubic_down(const Layout& layout, float index, bool half) {
  const float at = half ? index - 0.5F : index;
  const int least = layout.is_open[0] ? 1 : 0;
  const int most = layout.nz - 4 - (layout.is_open[1] ? 1 : 0) - (half ? 1 : 0);
  const int centred = static_cast<int>(at) - 1;
  const int first = centred < least ? least : centred > most ? most : centred;
  return {first, at - static_cast<float>(first + 1)};
}

/// The water and the ground under it share the nodes of a view, and the upper one has the air.
inline constexpr float kInAir = -1;
inline constexpr float kInOtherZone = -2;

/// The index of one of Grid::shown in a column of the domain, or one of the two above.
STARQUAKE_INLINE float shown_index(const Update& update, int i, int j, int shown) {
  const Layout& layout = update.layout;
  const float* indices = layout.shown_levels.in(update.constants);
  if (!layout.has_shapes) return indices[shown];
  if (shown == ViewPart::kGround) return layout.is_water ? kInOtherZone : indices[0];
  const ColumnShape::Place& node = update.shape_of(i, j).at[at_node];
  const auto level = static_cast<float>(shown);
  if (layout.is_water) {
    if (level >= node.bottom) return kInOtherZone;
    if (shown < layout.sea_level) return kInAir;
  } else if (level < node.top) {
    return layout.is_open[0] ? kInOtherZone : kInAir;
  }
  const float shares = (level - node.top) / (node.bottom - node.top) * kShownShares;
  const int first = shares < kShownShares ? static_cast<int>(shares) : kShownShares - 1;
  return indices[first] +
         (shares - static_cast<float>(first)) * (indices[first + 1] - indices[first]);
}

/// The node (i, j) counts in the domain's spacing from the block's first, and `level` from the
/// view's.
STARQUAKE_INLINE void resample_node(const Update& update, const ResampledInput& velocity,
                                    const ViewPart& view, int i, int j, int level, float* frame) {
  const Layout& layout = update.layout;
  const float index = shown_index(update, i, j, view.first_level + level);
  for (int c = 0; c < 3 && index == kInAir; ++c) frame[view.index(c, i, j) + level] = 0;
  for (int c = 0; c < 3 && index > kInAir; ++c) {
    const Cubic x = cubic_across(i, view.ratio, c == 0);
    const Cubic y = cubic_across(j, view.ratio, c == 1);
    const Cubic z = cubic_down(layout, index, c == 2);
    float sum = 0;
    for (int n = 0; n < 16; ++n) {
      const float weight = x.weights[n / 4] * y.weights[n % 4];
      if (weight == 0) continue;
      const FieldColumn column =
          velocity.at(update, layout, layout.fields.count, x.first + n / 4, y.first + n % 4);
      const float* v = column.first + c * column.stride + z.first;
      sum += weight * ((z.weights[0] * v[0] + z.weights[1] * v[1]) +
                       (z.weights[2] * v[2] + z.weights[3] * v[3]));
    }
    frame[view.index(c, i, j) + level] = sum;
  }
}

}  // namespace starquake
