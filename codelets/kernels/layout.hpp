#pragma once

// How all of one phase's data lie in a block's buffers, and how a kernel is handed those.

#include "codelets/kernels/shape.hpp"
#include "codelets/kernels/tables.hpp"

namespace starquake {

/// A phase that has memory variables in the absorbing layers keeps this many per axis.
inline constexpr int kMemoryFields = 3;

/// What a phase does with memory variables in the absorbing layers.
enum class Memory : std::uint8_t {
  none,
  keeps,   // its own, which no other point reads
  shares,  // it writes them for the next phase, which differentiates them like its fields
  reads,   // those that its input shares
};

/// The grid's edges along one axis of a block.
struct AxisLayout {
  enum Row : std::uint8_t { a = 0, b = 2, keep = 4, rows = 6 };  // plus 1 on half nodes
  static constexpr int kSlope = 1;  // what a scalar, which has no half nodes, adds for a slope

  int low = 0;  // the indices below `low`, and from `high` on, have memory variables
  int high = 0;
  int first = 0;  // the domain's first and last nodes, which may lie beyond the block
  int last = 0;
  int absorbing = 0;    // how many those are
  int plain_begin = 0;  // these indices meet no absorbing layer, no wall and no edge of the grid
  int plain_end = 0;
  int row_length = 0;
  Mirrors mirrors;
  Offset<float> table;  // in the constants: [Row][index]
  /// In the state that holds them: like the fields, with the other indices left out.
  Offset<float> memory;

  [[nodiscard]] STARQUAKE_INLINE bool absorbs(int index) const {
    return index < low || index >= high;
  }
  [[nodiscard]] STARQUAKE_INLINE int compact(int index) const {
    return index < low ? index : low + index - high;
  }
};

/// What the first array or table of a phase's medium is to the inertia at a point.
enum class Inertia : std::uint8_t { unrelated, proportional, inverse };

/// A gridded medium is arrays, as [nx + 1][array][ny + 1][z], and a layered one is tables along z.
struct MediumLayout {
  int arrays = 0;
  int pitch = 0;
  std::ptrdiff_t stride = 0;  // floats from one array to the next
  int gain = -1;              // the array or table that turns a scalar into a snapshot's value
  Inertia inertia = Inertia::unrelated;
  Offset<float> values;  // the last of the constants

  /// Where column (i, j) starts if there are `count` arrays.
  [[nodiscard]] STARQUAKE_INLINE std::ptrdiff_t column(int i, int j, int count) const {
    return i * (count * stride) + std::ptrdiff_t{j} * pitch;
  }
  /// A column of one of the arrays, or the table of that number.
  [[nodiscard]] STARQUAKE_INLINE std::ptrdiff_t at(int i, int j, int array) const {
    return arrays > 0 ? column(i, j, arrays) + array * stride : std::ptrdiff_t{array} * pitch;
  }
};

/// Numbers that a rule needs, and that are the same everywhere. The equation gives them meaning.
struct Coefficients {
  float of[4][4];
};

struct Layout : Shape {
  int halo = 0;  // the larger of the faces' width and of how far it reads
  Memory memory = Memory::none;
  bool free_surface = false;
  AxisLayout axes[3];
  Coefficients coefficients{};
  MediumLayout medium;
  SourceLayout sources;
  MotionLayout motion;
  // In the state:
  Offset<float> inner;          // fields that no other point reads, laid out like the others
  Offset<unsigned> tile_flags;  // scratch for a cuda::StepKernel
  int tile_flag_count = 0;
  // In the constants:
  int probe_count = 0;
  Offset<Probe> probes;
  Offset<float> zeros;  // the column that stands for everything outside the grid
  Offset<float> table;  // Phase::table

  /// The columns that meet no absorbing layer in x or y, no wall and no y face.
  [[nodiscard]] STARQUAKE_INLINE Rect plain() const {
    const AxisLayout& y = axes[1];
    return {axes[0].plain_begin, axes[0].plain_end, y.plain_begin > halo ? y.plain_begin : halo,
            y.plain_end < ny - halo ? y.plain_end : ny - halo};
  }
  /// The columns whose motion is followed in a step: those of the domain, or none.
  [[nodiscard]] Rect followed(int step) const {
    return step >= motion.steps ? Rect{}
                                : Rect{axes[0].low, axes[0].high, axes[1].low, axes[1].high};
  }
  [[nodiscard]] STARQUAKE_INLINE std::ptrdiff_t motion_column(int i, int j) const {
    return static_cast<std::ptrdiff_t>(motion.kept.floats) +
           (std::ptrdiff_t{i} * ny + j) * motion_values;
  }
  /// Floats from one of the memory variables of x or y to the next.
  [[nodiscard]] STARQUAKE_INLINE std::ptrdiff_t memory_stride(int axis) const {
    return axis == 0 ? stride : std::ptrdiff_t{axes[1].absorbing} * pitch;
  }
  /// Where a column starts among those.
  [[nodiscard]] STARQUAKE_INLINE std::ptrdiff_t memory_column(int axis, int i, int j) const {
    const std::ptrdiff_t plane = axis == 0 ? axes[0].compact(i) : i;
    const std::ptrdiff_t in_plane = axis == 0 ? j : axes[1].compact(j);
    return plane * kMemoryFields * memory_stride(axis) + in_plane * pitch;
  }
  /// The same for z, in the whole state.
  [[nodiscard]] STARQUAKE_INLINE std::ptrdiff_t z_memory_column(int i, int j) const {
    return static_cast<std::ptrdiff_t>(axes[2].memory.floats) +
           (std::ptrdiff_t{i} * ny + j) * kMemoryFields * axes[2].absorbing;
  }
};

/// A phase that an update reads.
struct Input {
  const float* state = nullptr;  // from the copy of its fields that is the newest
  /// Its planes beyond each side, nearest first; null outside the grid.
  const float* halo[kSides][kMaxHaloWidth] = {};
};

/// With the columns beyond both an x side and a y side, if the stencil has those.
struct WholeInput : Input {
  struct Column {
    const float* first;     // of the fields that a face holds; null outside the grid
    std::ptrdiff_t stride;  // from one of those to the next
  };

  /// By the x side and the y side, and then by how far beyond each it lies, from 0.
  Column corners[2][2][kMaxHaloWidth][kMaxHaloWidth] = {};
};

/// One phase of one block in one step, with its buffers on the device that runs it.
struct Update {
  Layout layout;
  int step = 0;
  float* state = nullptr;
  std::ptrdiff_t written = 0;  // where, in a column of the state, the copy begins that it writes
  const float* constants = nullptr;
  Input input;  // the first
  /// All of them, if there are several or corners. They are on the host, since every byte here
  /// slows each launch, so a CUDA kernel takes a copy of those that it needs.
  const WholeInput* inputs = nullptr;
  /// The faces to pack; null for none.
  float* faces[kSides] = {};

  /// Where column (i, j) goes in the face of `side`, or null if it is not in it.
  [[nodiscard]] STARQUAKE_INLINE float* face_slot(int side, int i, int j) const {
    const int across = side < 2 ? i : j;
    const int depth = side % 2 == 0 ? across : layout.size(side / 2) - 1 - across;
    if (depth >= layout.face_width || faces[side] == nullptr) return nullptr;
    return faces[side] + layout.in_face(side, depth, side < 2 ? j : i);
  }
  /// What goes there as one of the face's fields. It is null for a memory variable that the column
  /// lacks, and that nobody reads.
  [[nodiscard]] STARQUAKE_INLINE const float* face_source(int side, int field, int i, int j) const {
    const int axis = side / 2;
    const int memory = field - layout.fields.in_face;
    if (memory < 0) {
      return state + written + layout.column(i, j) +
             (layout.fields.first_in_face(axis) + field) * layout.stride;
    }
    if (!layout.axes[axis].absorbs(axis == 0 ? i : j)) return nullptr;
    return layout.axes[axis].memory.in(state) + layout.memory_column(axis, i, j) +
           memory * layout.memory_stride(axis);
  }
};

}  // namespace starquake
