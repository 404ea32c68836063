#include "codelets/block_layout.hpp"

#include <algorithm>

#include "codelets/kernels/cuda/tiles.hpp"
#include "mesh/blocks.hpp"
#include "support/text/sizes.hpp"

namespace starquake {
namespace {

/// Appends an array to a buffer of `floats`, on a 128-byte boundary.
template <class T>
Offset<T> append(std::size_t& floats, std::size_t count) {
  const Offset<T> offset{round_up<std::size_t>(floats, 32)};
  floats = offset.floats + divide_up(count * sizeof(T), sizeof(float));
  return offset;
}

/// An odd number of 128-byte lines, so that the fields fall into different cache sets.
std::ptrdiff_t field_stride(int columns, int pitch) {
  return (divide_up<std::ptrdiff_t>(std::ptrdiff_t{columns} * pitch, 32) | 1) * 32;
}

/// In a cuda::StepKernel, the second phase ends a halo's width after the first.
int most_step_tiles(const Layout& layout) {
  if (1.0 * layout.nx * layout.ny * layout.nz < cuda::kLeastStepPoints) return 0;
  const cuda::Tiles tiles = cuda::Tiles::aligned(layout.nz, layout.ny + layout.halo);
  const double count = 1.0 * (layout.nx + layout.halo) * tiles.along_y * tiles.along_z;
  return static_cast<int>(std::min(count, 1e9));
}

int first_index(const Block& block, int axis) { return axis == 2 ? 0 : block.begin[axis]; }

void find_absorbing_range(const Grid& grid, int axis, int begin, int size, const Phase& phase,
                          AxisLayout& edges) {
  const int before = grid.boundaries.cells_before(axis);
  const int after = grid.boundaries.cells_after();
  // Layers whose memory variables are differentiated reach the domain's outermost nodes.
  const int reach = phase.memory == Memory::shares || phase.memory == Memory::reads ? 1 : 0;
  edges.mirrors = grid.mirrors(axis, begin);
  edges.first = before - begin;
  edges.last = grid.size[axis] - after - 1 - begin;
  edges.low = std::clamp(edges.first, 0, size);
  edges.high = std::clamp(edges.last + 1, 0, size);
  edges.plain_begin = std::max(before + reach, phase.halo()) - begin;
  edges.plain_end = grid.size[axis] - std::max(after + reach, phase.halo()) - begin;
  if (axis == 2) {  // a GPU thread takes four levels at a time
    size = round_up(size, 4);
    edges.high = after == 0 ? size : (edges.high - reach) / 4 * 4;
    edges.low = before == 0 ? 0 : round_up(edges.low + reach, 4);
    if (edges.low > edges.high) edges.low = edges.high = 0;  // one layer for all levels
  }
  edges.absorbing = edges.low + size - edges.high;
}

}  // namespace

Layout block_shape(const Grid& grid, const Block& block, const Phase& phase) {
  const int pitch = column_pitch(grid.size[2]);
  Layout shape{{.nx = block.size[0],
                .ny = block.size[1],
                .nz = grid.size[2],
                .face_width = phase.face_width,
                .pitch = pitch,
                .stride = field_stride(block.size[1], pitch),
                .y_face_stride = field_stride(block.size[0], pitch),
                .fields = phase.layout}};
  shape.halo = phase.halo();
  shape.memory = phase.memory;
  shape.free_surface = grid.boundaries.free_surface;
  shape.coefficients = phase.coefficients;
  shape.medium = {.arrays = phase.medium_arrays,
                  .pitch = pitch,
                  .stride = field_stride(block.size[1] + 1, pitch),
                  .gain = phase.gain,
                  .inertia = phase.inertia};
  shape.motion = {.level = grid.boundaries.cells_before(2), .steps = phase.motion_steps};
  const std::array sizes{shape.nx, shape.ny, shape.nz};
  for (int axis = 0; axis < 3; ++axis)
    find_absorbing_range(grid, axis, first_index(block, axis), sizes[axis], phase,
                         shape.axes[axis]);
  for (int side = 0; side < kSides; ++side) {
    const Rect face = shape.face(side);
    const AxisLayout& edges = shape.axes[side / 2];
    const bool absorbs = edges.absorbs(side < 2 ? face.i0 : face.j0) ||
                         edges.absorbs((side < 2 ? face.i1 : face.j1) - 1);
    shape.face_fields[side] =
        phase.layout.in_face + (phase.memory == Memory::shares && absorbs ? kMemoryFields : 0);
  }
  return shape;
}

SizedLayout lay_out(const Grid& grid, const Block& block, const Equation& equation, int phase,
                    const PointTables& points) {
  const Phase& own = equation.phases()[phase];
  SizedLayout layout{block_shape(grid, block, own)};
  std::size_t& state = layout.state_floats;
  std::size_t& constants = layout.constant_floats;
  state = layout.column(layout.nx, 0);
  // A vector store may write what follows an array again, while another core is changing it.
  const auto append_state = [&](std::size_t count) {
    state += count > 0 ? kMaxLanes : 0;
    return append<float>(state, count);
  };

  const std::array sizes{layout.nx, layout.ny, layout.nz};
  for (int axis = 0; axis < 3; ++axis) {
    AxisLayout& edges = layout.axes[axis];
    edges.row_length = round_up(sizes[axis], kMaxLanes);
    edges.table = append<float>(constants, std::size_t{AxisLayout::rows} * edges.row_length);
    const std::array<std::ptrdiff_t, 3> per_index{layout.stride,
                                                  std::ptrdiff_t{layout.nx} * layout.pitch,
                                                  std::ptrdiff_t{layout.nx} * layout.ny};
    edges.memory =
        append_state(own.has_memory() ? per_index[axis] * kMemoryFields * edges.absorbing : 0);
  }
  if (own.memory == Memory::reads) {
    const SizedLayout input = lay_out(grid, block, equation, own.inputs[0].phase, {});
    for (int axis = 0; axis < 3; ++axis) layout.axes[axis].memory = input.axes[axis].memory;
  }
  layout.inner = append_state(layout.column(layout.nx, 0, own.inner_fields));
  layout.motion.kept =
      append_state(own.motion_steps > 0 ? std::size_t{motion_values} * layout.nx * layout.ny : 0);
  const bool is_lone = block.has_neighbour == std::array<bool, kSides>{};
  layout.tile_flag_count = own.cuda_step != nullptr && is_lone ? most_step_tiles(layout) : 0;
  layout.tile_flags = {append_state(layout.tile_flag_count).floats};

  layout.zeros = append<float>(constants, layout.pitch);
  layout.table = append<float>(constants, own.table.size());

  layout.probe_count = static_cast<int>(points.probes.size());
  layout.probes = append<Probe>(constants, points.probes.size());

  SourceLayout& sources = layout.sources;
  sources.target_count = static_cast<int>(points.targets.size());
  sources.targets = append<SourceTarget>(constants, points.targets.size());
  sources.terms = append<SourceTerm>(constants, points.terms.size());
  sources.series = append<SourceSeries>(constants, points.series.size());
  sources.amplitudes = append<float>(constants, points.amplitude_count());
  layout.medium.values =
      append<float>(constants, layout.medium.column(layout.nx + 1, 0, own.medium_arrays) +
                                   std::ptrdiff_t{own.medium_tables} * layout.pitch);
  sources.first_step = kMaxSteps;
  if (!points.targets.empty()) {
    sources.first_plane = points.targets.front().i;
    sources.end_plane = points.targets.back().i + 1;
  }
  for (const SourceTarget& target : points.targets) {
    sources.first_step = std::min(sources.first_step, target.first_step);
    sources.end_step = std::max(sources.end_step, target.end_step);
  }
  return layout;
}

void for_each_run(const Grid& grid, const Phase& phase, const Layout& layout, int i, int j,
                  const std::function<void(const Run&)>& body) {
  const auto columns = [&](std::size_t first, int count, std::ptrdiff_t stride, bool is_memory) {
    for (int n = 0; n < count; ++n)
      body({static_cast<std::ptrdiff_t>(first) + n * stride, layout.nz, is_memory});
  };
  columns(layout.column(i, j), layout.fields.count, layout.stride, false);
  columns(layout.inner.floats + layout.column(i, j, phase.inner_fields), phase.inner_fields,
          layout.stride, false);
  for (int axis = 0; axis < 2; ++axis) {
    if (!layout.axes[axis].absorbs(axis == 0 ? i : j)) continue;
    columns(layout.axes[axis].memory.floats + layout.memory_column(axis, i, j), kMemoryFields,
            layout.memory_stride(axis), true);
  }
  const AxisLayout& z = layout.axes[2];
  const int below = grid.boundaries.cells_after();
  for (int n = 0; n < kMemoryFields; ++n) {
    const std::ptrdiff_t first = layout.z_memory_column(i, j) + std::ptrdiff_t{n} * z.absorbing;
    body({first, grid.boundaries.cells_before(2), true});
    if (below > 0) body({first + z.compact(layout.nz - below), below, true});
  }
  if (phase.motion_steps > 0) body({layout.motion_column(i, j), motion_values, false});
}

void write_constants(const Block& block, const Equation& equation, int phase,
                     const PointTables& points, const Layout& layout, float* constants) {
  const std::array sizes{layout.nx, layout.ny, layout.nz};
  for (int axis = 0; axis < 3; ++axis) {
    const AxisLayout& edges = layout.axes[axis];
    for (int index = 0; index < sizes[axis]; ++index) {
      float* entry = edges.table.in(constants) + index;
      for (const double value : equation.edges_at(phase, axis, first_index(block, axis) + index)) {
        *entry = static_cast<float>(value);
        entry += edges.row_length;
      }
    }
  }
  const auto copy = [&](const auto& values, const auto& offset) {
    std::copy(values.begin(), values.end(), offset.in(constants));
  };
  copy(equation.phases()[phase].table, layout.table);
  copy(points.probes, layout.probes);
  copy(points.targets, layout.sources.targets);
  copy(points.terms, layout.sources.terms);
  copy(points.series, layout.sources.series);
  float* next = layout.sources.amplitudes.in(constants);
  for (const std::span<const float> values : points.amplitudes)
    next = std::copy(values.begin(), values.end(), next);
}

}  // namespace starquake
