#pragma once

// The GPU's kernels that take each column by itself: the layers' filter, and a step's two phases.

#include "codelets/kernels/cuda/quad.cuh"
#include "support/text/sizes.hpp"

#include "codelets/equations/elastic/kernels/levels-inl.hpp"

#include "codelets/equations/elastic/kernels/filter-inl.hpp"
#include "codelets/equations/elastic/kernels/material-inl.hpp"
#include "codelets/equations/elastic/kernels/strain-inl.hpp"
#include "codelets/equations/elastic/kernels/stress-inl.hpp"

namespace starquake::cuda {

using Quads = Levels<Quad, near_all>;

inline constexpr int kColumnThreads = 128;

/// Some quads of each of some columns. Threads take them along z, along y within a strip, along x
/// and then strip by strip, so that neighbours in x meet in the L2 cache however wide the block is.
struct QuadBox {
  static constexpr int kStripQuads = 8192;  // in one plane

  Rect columns;
  int quads = 1;
  int strip = 1;      // its columns along y
  int per_plane = 1;  // thread blocks, in a strip
  int blocks = 0;

  QuadBox() = default;
  QuadBox(const Rect& of, int column_quads) : columns(of), quads(column_quads) {
    if (columns.empty() || quads == 0) return;
    const int width = columns.j1 - columns.j0;
    const int strips = divide_up(width, std::max(1, kStripQuads / quads));
    strip = divide_up(width, strips);
    per_plane = divide_up(strip * quads, kColumnThreads);
    blocks = strips * (columns.i1 - columns.i0) * per_plane;
  }

  /// Those of this thread of a block. They lie in column `columns.j1` if it has none.
  [[nodiscard]] STARQUAKE_KERNEL Quads find(const Update& update, int block, int skipped_from = 0,
                                            int skipped = 0) const {
    const int in_plane = block % per_plane * kColumnThreads + static_cast<int>(threadIdx.x);
    const int plane = block / per_plane;
    const int j = columns.j0 + plane / (columns.i1 - columns.i0) * strip + in_plane / quads;
    const int k = Quad::kCount * (in_plane % quads);
    return {update, columns.i0 + plane % (columns.i1 - columns.i0),
            in_plane / quads < strip ? min(j, columns.j1) : columns.j1,
            k < skipped_from ? k : k + skipped};
  }
};

/// Calls body(line_at) for the columns of an input within kReach, the short way if all are inside.
template <int kReach, int kNear, class Input, class Body>
STARQUAKE_KERNEL void with_lines(const Levels<Quad, kNear>& levels, const Input& input,
                                 const Body& body) {
  const Layout& layout = levels.update.layout;
  if (Rect{kReach, layout.nx - kReach, kReach, layout.ny - kReach}.holds(levels.i, levels.j)) {
    body([&](int di, int dj) { return input.inside(layout, levels.i + di, levels.j + dj); });
  } else {
    body([&](int di, int dj) { return input.at(levels.update, levels.i + di, levels.j + dj); });
  }
}

/// The columns in layers of x, those in layers of y between them, and the ends of the others.
struct LayerBoxes {
  static constexpr int kEnds = 4;
  QuadBox of[kEnds + 1];
};

template <elastic::Storage kStorage, int kAxis>
STARQUAKE_KERNEL void filter_along(const Quads& levels, const elastic::Surroundings& velocity,
                                   Quad (&older)[3]) {
  const Update& update = levels.update;
  if (!update.layout.axes[kAxis].absorbs(kAxis == 0 ? levels.i : kAxis == 1 ? levels.j : levels.k))
    return;
  Quad last[3];
  STARQUAKE_UNROLL
  for (int c = 0; c < 3; ++c) last[c] = Quad::load(last_filtered(levels, kAxis, c));
  Quad filtered[3];
  with_lines<(kAxis < 2 ? elastic::kStepReach : 0)>(levels, velocity, [&](const auto& line_at) {
    find_filtered<kStorage, kAxis>(levels, stored(levels, line_at), filtered);
  });
  STARQUAKE_UNROLL
  for (int c = 0; c < 3; ++c) {
    older[c] = older[c] - (filtered[c] - last[c]);
    levels.store(filtered[c], last_filtered(levels, kAxis, c));
  }
}

template <elastic::Storage kStorage>
__global__ void __launch_bounds__(kColumnThreads, 4)
    filter_layers(const __grid_constant__ Update update,
                  const __grid_constant__ elastic::Surroundings velocity,
                  const __grid_constant__ LayerBoxes boxes) {
  int block = static_cast<int>(blockIdx.x);
  int box = 0;
  while (block >= boxes.of[box].blocks) block -= boxes.of[box++].blocks;
  const AxisLayout& z = update.layout.axes[2];
  const Quads levels =
      boxes.of[box].find(update, block, z.low, box == LayerBoxes::kEnds ? z.high - z.low : 0);
  if (levels.j == boxes.of[box].columns.j1) return;
  Quad older[3];
  STARQUAKE_UNROLL
  for (int c = 0; c < 3; ++c) older[c] = Quad::load(levels.in_state(c));
  filter_along<kStorage, 0>(levels, velocity, older);
  filter_along<kStorage, 1>(levels, velocity, older);
  filter_along<kStorage, 2>(levels, velocity, older);
  STARQUAKE_UNROLL
  for (int c = 0; c < 3; ++c) levels.store(older[c], levels.in_state(c));
}

template <elastic::Storage kStorage>
void queue_filter(const Update& update, const elastic::Surroundings& velocity, const Rect& columns,
                  Stream stream) {
  const Layout& layout = update.layout;
  const AxisLayout& x = layout.axes[0];
  const AxisLayout& y = layout.axes[1];
  const int all = divide_up(layout.nz, Quad::kCount);
  const LayerBoxes boxes{
      {{columns.within({0, x.low, 0, layout.ny}), all},
       {columns.within({x.high, layout.nx, 0, layout.ny}), all},
       {columns.within({x.low, x.high, 0, y.low}), all},
       {columns.within({x.low, x.high, y.high, layout.ny}), all},
       {columns.within({x.low, x.high, y.low, y.high}), layout.axes[2].absorbing / Quad::kCount}}};
  int blocks = 0;
  for (const QuadBox& box : boxes.of) blocks += box.blocks;
  if (blocks > 0)
    launch(filter_layers<kStorage>, blocks, kColumnThreads, stream, update, velocity, boxes);
}

template <elastic::Storage kStorage, int kMechanisms>
__global__ void __launch_bounds__(kColumnThreads, kMechanisms > 0 ? 3 : 4)
    find_stresses(const __grid_constant__ Update update,
                  const __grid_constant__ elastic::Surroundings velocity, QuadBox box) {
  const Quads levels = box.find(update, static_cast<int>(blockIdx.x));
  if (levels.j == box.columns.j1) return;
  using Own = Cell<kStorage, kMechanisms, Quad>;
  Own::announce(levels);
  Quad e[elastic::stresses];
  with_lines<elastic::kDifferenceReach>(levels, velocity, [&](const auto& line_at) {
    find_strains(levels, stored(levels, line_at), e);
  });
  Own cell;
  cell.load(levels);
  Quad g[elastic::stresses];
  cell.find_rates(levels, /*owns=*/true, e, g);
  STARQUAKE_UNROLL
  for (int n = 0; n < elastic::stresses; ++n) levels.store(g[n], levels.in_state(n));
}

template <elastic::Storage kStorage, int kMechanisms>
void stress_kernel(const Update& update, const Rect& columns, Stream stream) {
  const QuadBox box(columns, divide_up(update.layout.nz, Quad::kCount));
  if (box.blocks == 0) return;
  launch(find_stresses<kStorage, kMechanisms>, box.blocks, kColumnThreads, stream, update,
         elastic::Surroundings(update.inputs[0]), box);
  pack_faces(update, columns, stream);
}

template <elastic::Storage kStorage>
__global__ void __launch_bounds__(kColumnThreads, 4)
    leap_columns(const __grid_constant__ Update update,
                 const __grid_constant__ elastic::Surroundings rates, QuadBox box) {
  const Quads levels = box.find(update, static_cast<int>(blockIdx.x));
  if (levels.j == box.columns.j1) return;
  STARQUAKE_UNROLL
  for (int c = 0; c < 3; ++c) {
    Quad::announce(levels.in_newer(c));
    Quad::announce(levels.in_state(c));
  }
  Quad::announce(levels.in_medium(0, 1, 0));
  Quad divergence[3];
  with_lines<elastic::kDifferenceReach>(
      levels, rates, [&](const auto& line_at) { gather_divergence(levels, line_at, divergence); });
  load_and_leap<kStorage>(levels, divergence);
}

template <elastic::Storage kStorage>
void velocity_kernel(const Update& update, const Rect& columns, Stream stream) {
  const QuadBox box(columns, divide_up(update.layout.nz, Quad::kCount));
  if (box.blocks == 0) return;
  queue_filter<kStorage>(update, elastic::Surroundings(update.inputs[0]), columns, stream);
  launch(leap_columns<kStorage>, box.blocks, kColumnThreads, stream, update,
         elastic::Surroundings(update.inputs[1]), box);
  pack_faces(update, columns, stream);
}

}  // namespace starquake::cuda
