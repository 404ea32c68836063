#include "codelets/block_layout.hpp"

#include <algorithm>
#include <cmath>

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

/// The floats before a row of an edge table, and the least after it.
constexpr int kEdgeRoom = kMaxLanes;

int first_index(const Block& block, int axis) { return axis == 2 ? 0 : block.begin[axis]; }

void find_absorbing_range(const Grid& grid, int axis, int begin, int size, const Phase& phase,
                          AxisLayout& edges) {
  const auto [before, after] = grid.absorbing[axis];
  const auto [low, high] = grid.between_layers(axis, phase.memory_reach);
  edges.mirrors = grid.mirrors(axis, begin);
  edges.first = before - begin;
  edges.last = grid.size[axis] - after - 1 - begin;
  edges.low = std::clamp(low - begin, 0, size);
  edges.high = std::clamp(high - begin, 0, size);
  edges.plain_begin = std::max(before, phase.halo()) - begin;
  edges.plain_end = grid.size[axis] - std::max(after, phase.halo()) - begin;
  if (axis == 2) {  // a GPU thread takes four levels at a time
    size = round_up(size, 4);
    edges.high = after == 0 ? size : edges.high / 4 * 4;
    edges.low = round_up(edges.low, 4);
    if (edges.low > edges.high) edges.low = edges.high = 0;  // one layer for all levels
  }
  edges.absorbing = edges.low + size - edges.high;
}

int shown_levels(const Grid& grid) {
  if (grid.has_shapes) return kShownShares + 1;
  return grid.depths ? grid.shown[1] - grid.shown[0] : 0;
}

double shown_depth(const Grid& grid, int n) {
  if (!grid.has_shapes) return grid.first_shown + (grid.shown[0] + n) * grid.spacing / grid.ratio;
  return std::lerp(grid.position(2, grid.first(2)), grid.position(2, grid.last(2)),
                   1.0 * n / kShownShares);
}

std::vector<float> motion_table(const Phase& phase) {
  std::vector<float> table;
  for (int axis = 0; axis < 2 && !phase.oscillators.empty(); ++axis) {
    for (const std::array<double, 2>& direction : half_circle(kMapDirections))
      table.push_back(static_cast<float>(direction[axis]));
  }
  for (const Oscillator& oscillator : phase.oscillators) {
    table.push_back(static_cast<float>(oscillator.loss));
    table.push_back(static_cast<float>(oscillator.gain));
  }
  return table;
}

void write_shapes(const Block& block, const Equation& equation, const Layout& layout,
                  float* constants) {
  constexpr int kMargin = ColumnShape::kMargin;
  for (int i = -kMargin; i < layout.nx + kMargin; ++i) {
    for (int j = -kMargin; j < layout.ny + kMargin; ++j) {
      layout.shapes.in(constants)[layout.shape_index(i, j)] =
          equation.shape_at(block.begin[0] + i, block.begin[1] + j);
    }
  }
}

}  // namespace

WideArrays wide_arrays(const Shape& shape, int arrays, int before, int after) {
  const std::ptrdiff_t stride = field_stride(before + shape.ny + after, shape.pitch);
  return {arrays, before, after, shape.pitch, stride, arrays * stride};
}

Layout block_shape(const Grid& grid, const Block& block, const Phase& phase) {
  const int levels = phase.levels > 0 ? phase.levels : grid.size[2];
  const int pitch = column_pitch(levels);
  Layout shape{{.nx = block.size[0],
                .ny = block.size[1],
                .nz = levels,
                .face_width = phase.face_width,
                .pitch = pitch,
                .stride = field_stride(block.size[1], pitch),
                .y_face_stride = field_stride(block.size[0], pitch),
                .fields = phase.layout}};
  shape.halo = phase.halo();
  shape.is_staggered = phase.is_staggered;
  shape.free_surface = grid.boundaries.free_surface;
  std::ranges::copy(grid.is_open, shape.is_open);
  shape.is_water = grid.is_water;
  shape.has_shapes = grid.has_shapes && phase.holds_medium;
  shape.sea_level = static_cast<int>(std::lround(-grid.first_shown * grid.ratio / grid.spacing));
  shape.coefficients = phase.coefficients;
  const MediumForm& medium = phase.medium;
  shape.medium = {medium.arrays > 0 ? wide_arrays(shape, medium.arrays, medium.before, medium.after)
                                    : WideArrays{0, medium.before, medium.after, 0, pitch},
                  medium.gain, medium.inertia};
  shape.inner = {
      wide_arrays(shape, 2 * phase.inner_fields, phase.inner_margin, phase.inner_margin)};
  shape.motion = {.level = grid.first(2),
                  .steps = phase.motion_steps,
                  .periods = static_cast<int>(phase.oscillators.size())};
  const std::array sizes{shape.nx, shape.ny, shape.nz};
  for (int axis = 0; axis < 3; ++axis)
    find_absorbing_range(grid, axis, first_index(block, axis), sizes[axis], phase,
                         shape.axes[axis]);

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
    edges.row_length = round_up(sizes[axis], kMaxLanes) + 2 * kEdgeRoom;
    edges.table = append<float>(constants, std::size_t{AxisLayout::rows} * edges.row_length);
    edges.table.floats += kEdgeRoom;
    const std::array<std::ptrdiff_t, 3> per_index{layout.stride,
                                                  std::ptrdiff_t{layout.nx} * layout.pitch,
                                                  std::ptrdiff_t{layout.nx} * layout.ny};
    edges.memory =
        append_state(own.has_memory ? per_index[axis] * kMemoryFields * edges.absorbing : 0);
  }
  layout.inner.values = append_state(layout.inner.around(layout.nx) * layout.inner.plane);
  layout.motion.kept = append_state(
      own.motion_steps > 0 ? std::size_t{1} * layout.motion.values() * layout.nx * layout.ny : 0);

  layout.zeros = append<float>(constants, layout.pitch);
  layout.table = append<float>(constants, own.table.size());
  layout.motion.table = append<float>(constants, motion_table(own).size());
  layout.shown_levels = append<float>(constants, shown_levels(grid));
  layout.shapes = append<ColumnShape>(
      constants, layout.has_shapes
                     ? layout.shape_index(layout.nx + ColumnShape::kMargin, -ColumnShape::kMargin)
                     : 0);

  layout.probe_count = static_cast<int>(points.probes.size());
  layout.probes = append<Probe>(constants, points.probes.size());

  SourceLayout& sources = layout.sources;
  sources.are_forces = own.is_staggered || points.are_forces;
  sources.target_count = static_cast<int>(points.targets.size());
  sources.targets = append<SourceTarget>(constants, points.targets.size());
  sources.terms = append<SourceTerm>(constants, points.terms.size());
  sources.series = append<SourceSeries>(constants, points.series.size());
  sources.amplitudes = append<float>(constants, points.amplitude_count());
  layout.medium.values = append<float>(
      constants, own.holds_medium ? layout.medium.around(layout.nx) * layout.medium.plane +
                                        std::ptrdiff_t{own.medium.tables} * layout.pitch
                                  : 0);
  sources.first_step = kMaxSteps;

  for (const SourceTarget& target : points.targets) {
    sources.first_step = std::min(sources.first_step, target.first_step);
    sources.end_step = std::max(sources.end_step, target.end_step);
  }
  return layout;
}

void for_each_run(const Grid& grid, const Phase& phase, const Layout& layout, int steps, int i,
                  int j, const std::function<void(const Run&)>& body) {
  const InnerLayout& inner = layout.inner;
  const Rect wide{-inner.before, layout.nx + inner.after, -inner.before, layout.ny + inner.after};
  for (int n = 0; n < phase.inner_fields; ++n) {
    body({static_cast<std::ptrdiff_t>(inner.values.floats) +
              inner.at(i, j, inner.first_after(steps) + n),
          layout.nz, wide.holds(i, j)});
  }
  const auto add = [&](std::ptrdiff_t at, int count) {
    body({at, count, layout.all().holds(i, j)});
  };
  for (int n = 0; n < std::ssize(phase.fields); ++n)
    add(layout.column(i, j) + n * layout.stride, layout.nz);
  for (int axis = 0; phase.has_memory && axis < 3; ++axis) {
    const auto [low, high] = grid.between_layers(axis, phase.memory_reach);
    const int index = (axis == 0 ? i : j) - layout.axes[axis].mirrors.first;
    for (int n = 0; n < kMemoryFields; ++n) {
      if (axis == 2) {
        add(layout.memory_at(2, i, j, 0, n), low);
        if (high < layout.nz) add(layout.memory_at(2, i, j, high, n), layout.nz - high);
      } else if (index < low || index >= high) {
        add(layout.memory_at(axis, i, j, 0, n), layout.nz);
      }
    }
  }
  if (phase.motion_steps > 0) add(layout.motion_column(i, j), layout.motion.values());
}

void write_constants(const Grid& grid, const Block& block, const Equation& equation, int phase,
                     const PointTables& points, const Layout& layout, float* constants) {
  const std::array sizes{layout.nx, layout.ny, layout.nz};
  for (int axis = 0; axis < 3; ++axis) {
    const AxisLayout& edges = layout.axes[axis];
    const int margin = axis < 2 ? equation.phases()[phase].edge_margin : 0;
    for (int index = -margin; index < sizes[axis] + margin; ++index) {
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
  copy(motion_table(equation.phases()[phase]), layout.motion.table);
  for (int n = 0; n < shown_levels(grid); ++n) {
    layout.shown_levels.in(constants)[n] =
        static_cast<float>(grid.index_at(2, shown_depth(grid, n)));
  }
  if (layout.has_shapes) write_shapes(block, equation, layout, constants);
  copy(points.probes, layout.probes);
  copy(points.targets, layout.sources.targets);
  copy(points.terms, layout.sources.terms);
  copy(points.series, layout.sources.series);
  float* next = layout.sources.amplitudes.in(constants);
  for (const std::span<const float> values : points.amplitudes)
    next = std::copy(values.begin(), values.end(), next);
}

}  // namespace starquake
