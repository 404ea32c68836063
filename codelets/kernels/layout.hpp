#pragma once

// How all of one phase's data lie in a block's buffers, and how a kernel is handed those.

#include "codelets/kernels/column_shape.hpp"
#include "codelets/kernels/shape.hpp"
#include "codelets/kernels/tables.hpp"

namespace starquake {

/// A phase that has memory variables in the absorbing layers keeps this many per axis.
inline constexpr int kMemoryFields = 3;

inline constexpr int kShownShares = 256;

/// The grid's edges along one axis of a block.
struct AxisLayout {
  enum Row : std::uint8_t { a = 0, b = 2, rows = 14 };  // plus 1 on half nodes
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
  Offset<float> table;  // in the constants: [Row][index], with room for indices beyond the block
  /// In the state: like the fields, with the other indices left out.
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

/// Arrays as [x][array][y][z], which cover a block and some columns around it.
struct WideArrays {
  int arrays = 0;
  int before = 0;  // the columns beyond the block's low sides
  int after = 0;   // and beyond its high ones
  // Floats from one to the next:
  int row = 0;
  std::ptrdiff_t stride = 0;  // of the arrays
  std::ptrdiff_t plane = 0;
  Offset<float> values;

  [[nodiscard]] STARQUAKE_INLINE std::ptrdiff_t apart(int di, int dj, int array) const {
    return di * plane + array * stride + std::ptrdiff_t{dj} * row;
  }
  [[nodiscard]] STARQUAKE_INLINE std::ptrdiff_t at(int i, int j, int array) const {
    return apart(i + before, j + before, array);
  }
  /// Their columns along an axis of a block of that size.
  [[nodiscard]] int around(int size) const { return before + size + after; }
};

/// A layered medium has no arrays. Its tables along z are the same for all rows and planes.
struct MediumLayout : WideArrays {
  int gain = -1;  // the array or table that turns a scalar into a snapshot's value
  Inertia inertia = Inertia::unrelated;
};

/// Fields that only the phase itself reads, at two times.
struct InnerLayout : WideArrays {
  /// The first array of those that hold them after that many steps.
  [[nodiscard]] STARQUAKE_INLINE int first_after(int steps) const {
    return (steps & 1) * (arrays / 2);
  }
};

/// Numbers that a rule needs, and that are the same everywhere. The equation gives them meaning.
struct Coefficients {
  float of[4][5];
};

struct Layout : Shape {
  int halo = 0;               // the larger of the faces' width and of how far it reads
  bool is_staggered = false;  // as Phase has it
  bool free_surface = false;
  bool is_open[2] = {};  // as Grid has it
  bool is_water = false;
  bool has_shapes = false;
  int sea_level = 0;  // the domain's level at z = 0
  AxisLayout axes[3];
  Coefficients coefficients{};
  MediumLayout medium;
  SourceLayout sources;
  MotionLayout motion;
  // In the state:
  InnerLayout inner;
  // In the constants:
  int probe_count = 0;
  Offset<Probe> probes;
  Offset<float> zeros;  // the column that stands for everything outside the grid
  Offset<float> table;  // Phase::table
  /// The index at which each of Grid::shown lies, unless it is uniform. With shapes, that of each
  /// of kShownShares from a column's top to its bottom.
  Offset<float> shown_levels;
  Offset<ColumnShape> shapes;  // as [x][y]

  [[nodiscard]] STARQUAKE_INLINE std::ptrdiff_t shape_index(int i, int j) const {
    constexpr std::ptrdiff_t kMargin = ColumnShape::kMargin;
    return (i + kMargin) * (ny + 2 * kMargin) + j + kMargin;
  }
  /// The columns that meet no absorbing layer in x or y, no wall and no y face.
  [[nodiscard]] STARQUAKE_INLINE Rect plain() const {
    const AxisLayout& y = axes[1];
    return {axes[0].plain_begin, axes[0].plain_end, y.plain_begin > halo ? y.plain_begin : halo,
            y.plain_end < ny - halo ? y.plain_end : ny - halo};
  }
  /// The columns whose motion is followed in a step: those of the domain, or none.
  [[nodiscard]] Rect followed(int step) const {
    return step >= motion.steps
               ? Rect{}
               : all().within({axes[0].first, axes[0].last + 1, axes[1].first, axes[1].last + 1});
  }
  [[nodiscard]] STARQUAKE_INLINE bool absorbs() const {
    return axes[0].absorbing + axes[1].absorbing + axes[2].absorbing > 0;
  }
  [[nodiscard]] STARQUAKE_INLINE std::ptrdiff_t motion_column(int i, int j) const {
    return static_cast<std::ptrdiff_t>(motion.kept.floats) +
           (std::ptrdiff_t{i} * ny + j) * motion.values();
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
  /// Where a memory variable of any axis lies in the whole state.
  [[nodiscard]] STARQUAKE_INLINE std::ptrdiff_t memory_at(int axis, int i, int j, int k,
                                                          int field) const {
    const AxisLayout& edges = axes[axis];
    const auto first = static_cast<std::ptrdiff_t>(edges.memory.floats);
    if (axis < 2) return first + memory_column(axis, i, j) + field * memory_stride(axis) + k;
    return first + ((std::ptrdiff_t{i} * ny + j) * kMemoryFields + field) * edges.absorbing +
           edges.compact(k);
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
  Shape shape;
  /// By the x side and the y side, and then by how far beyond each it lies, from 0. Null outside
  /// the grid.
  FieldColumn corners[2][2][kMaxHaloWidth][kMaxHaloWidth] = {};
};

/// One phase of one block in one step, with its buffers on the device that runs it.
struct Update {
  Layout layout;
  int step = 0;
  float* state = nullptr;
  std::ptrdiff_t written = 0;   // where, in a column of the state, the copy begins that it writes
  std::ptrdiff_t recorded = 0;  // and the one that probes read
  const float* constants = nullptr;
  const float* medium = nullptr;  // in the constants of the phase that holds it
  Input input;                    // the first
  /// All of them, if there are several or corners. They are on the host, since every byte here
  /// slows each launch, so a CUDA kernel takes a copy of those that it needs.
  const WholeInput* inputs = nullptr;
  /// The faces to pack; null for none.
  float* faces[kSides] = {};

  [[nodiscard]] STARQUAKE_INLINE const ColumnShape& shape_of(int i, int j) const {
    return layout.shapes.in(constants)[layout.shape_index(i, j)];
  }
  /// Where column (i, j) goes in the face of `side`, or null if it is not in it.
  [[nodiscard]] STARQUAKE_INLINE float* face_slot(int side, int i, int j) const {
    const int across = side < 2 ? i : j;
    const int depth = side % 2 == 0 ? across : layout.size(side / 2) - 1 - across;
    if (depth >= layout.face_width || faces[side] == nullptr) return nullptr;
    return faces[side] + layout.in_face(side, depth, side < 2 ? j : i);
  }
  /// What goes there as one of the face's fields.
  [[nodiscard]] STARQUAKE_INLINE const float* face_source(int field, int i, int j) const {
    return state + written + layout.column(i, j) + field * layout.stride;
  }
};

}  // namespace starquake
