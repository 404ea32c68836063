#pragma once

// How one phase's data lie in a block's buffers. Plain values, shared by CPU and CUDA code.

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "mesh/block.hpp"
#include "mesh/mirror.hpp"

namespace starquake {

/// The floats in the widest vector. A kernel may touch, but never use, that much of a buffer's
/// margin.
inline constexpr int kMaxLanes = 16;
/// The halo width of a fourth-order staggered difference.
inline constexpr int kStaggeredHalo = 2;
/// The first levels of a z derivative are a matrix over the first levels of a field.
inline constexpr int kSurfaceLevels = 8;
/// A phase that has memory variables in the absorbing layers keeps this many per axis.
inline constexpr int kMemoryFields = 3;

/// What a phase does with memory variables in the absorbing layers.
enum class Memory : std::uint8_t {
  none,
  keeps,   // its own, which no other point reads
  shares,  // it writes them for the next phase, which differentiates them like its fields
  reads,   // those that its input shares
};

/// An array's place in a buffer that may be on any device.
template <class T>
struct Offset {
  std::size_t floats = 0;

  STARQUAKE_INLINE T* in(float* buffer) const { return reinterpret_cast<T*>(buffer + floats); }
  STARQUAKE_INLINE const T* in(const float* buffer) const {
    return reinterpret_cast<const T*>(buffer + floats);
  }
};

/// The columns [i0, i1) x [j0, j1) of a block.
struct Rect {
  int i0 = 0;
  int i1 = 0;
  int j0 = 0;
  int j1 = 0;

  [[nodiscard]] STARQUAKE_INLINE bool empty() const { return i0 >= i1 || j0 >= j1; }
  [[nodiscard]] STARQUAKE_INLINE bool holds(int i, int j) const {
    return i >= i0 && i < i1 && j >= j0 && j < j1;
  }
  [[nodiscard]] std::int64_t count() const {
    return empty() ? 0 : std::int64_t{i1 - i0} * (j1 - j0);
  }
  [[nodiscard]] Rect within(const Rect& other) const {
    return {std::max(i0, other.i0), std::min(i1, other.i1), std::max(j0, other.j0),
            std::min(j1, other.j1)};
  }
  /// The smallest that covers both.
  [[nodiscard]] Rect joined(const Rect& other) const {
    if (empty() || other.empty()) return empty() ? other : *this;
    return {std::min(i0, other.i0), std::max(i1, other.i1), std::min(j0, other.j0),
            std::max(j1, other.j1)};
  }
  /// Moved back along x and y by that many columns.
  [[nodiscard]] Rect trailing(int lag) const { return {i0 - lag, i1 - lag, j0 - lag, j1 - lag}; }
};

/// A phase's fields lie as [x][field][y][z]. A face holds those that are differentiated across
/// it, which are consecutive, as [depth][field][along the face][z]. In an absorbing layer, shared
/// memory variables follow them.
struct FieldSet {
  int count = 0;
  int in_face = 0;
  int first_in_x_face = 0;
  int first_in_y_face = 0;
  /// With 2, the fields are one at two times. A step differentiates the newer and replaces the
  /// older, so the phase is its own input.
  int copies = 1;

  /// The one that holds the field after that many steps.
  [[nodiscard]] constexpr int copy_after(int steps) const { return steps % copies; }
  [[nodiscard]] STARQUAKE_INLINE constexpr int first_in_face(int axis) const {
    return axis == 0 ? first_in_x_face : first_in_y_face;
  }
};

inline constexpr FieldSet kScalarFields{2, 1, 0, 0, 2};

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

/// What a source adds in each of some consecutive steps.
struct SourceSeries {
  int first_step;
  int steps;
  std::int64_t first_amplitude;
};

struct SourceTerm {
  float weight;
  int series;
};

/// A value that sources add to, in the order of its terms.
struct SourceTarget {
  int i;  // targets are sorted by column
  int j;
  int first_step;
  int end_step;
  std::int64_t at;  // in the state
  std::int64_t first_term;
  std::int64_t end_term;
};

struct SourceLayout {
  int target_count = 0;
  int first_step = 0;
  int end_step = 0;
  int first_plane = 0;  // along x, of the targets
  int end_plane = 0;
  Offset<SourceTarget> targets;  // all four in the constants
  Offset<SourceTerm> terms;
  Offset<SourceSeries> series;
  Offset<float> amplitudes;

  [[nodiscard]] bool act_in(int step) const { return step >= first_step && step < end_step; }
};

/// A weighted sum over a box of one field.
struct Probe {
  static constexpr int kWidth = 8;

  int i;  // the box's first column; probes are sorted by it
  int j;
  std::int64_t at;  // of the box's first value in the state
  int count[3];
  float weights[3][kWidth];
};

/// A block's part of a snapshot's view. Its values lie as [component][x][y][z].
struct ViewPart {
  Rect columns;
  int first_level = 0;
  int levels = 0;
  int components = 0;
  std::int64_t at = 0;  // in the block's frame

  [[nodiscard]] STARQUAKE_INLINE std::int64_t index(int component, int i, int j) const {
    const std::int64_t plane =
        std::int64_t{component} * (columns.i1 - columns.i0) + (i - columns.i0);
    return at + (plane * (columns.j1 - columns.j0) + (j - columns.j0)) * levels;
  }
  [[nodiscard]] std::int64_t end() const { return at + components * columns.count() * levels; }
};

/// What a column keeps of the ground's horizontal motion. Differences and sums of velocities
/// stand for acceleration and displacement.
enum Motion : std::uint8_t {
  last_vx,
  last_vy,
  sum_vx,
  sum_vy,
  peak_velocity,
  peak_difference,
  peak_sum,
  motion_values
};

/// Of a staggered difference, over that of the nearer points along x and y, which the material
/// carries.
struct DifferenceWeights {
  float horizontal_far;
  float vertical_near;
  float vertical_far;
};

/// Numbers that a rule needs, and that are the same everywhere.
struct Coefficients {
  float of[3][4];
};

/// What the first phase reports of its fields.
struct Measures {
  float peak;     // the largest size of any value; NaN if there is one
  double energy;  // kinetic in a solid and potential in a fluid, but for a constant factor
};

/// What the first array or table of a phase's medium is to the inertia at a point.
enum class Inertia : std::uint8_t { unrelated, proportional, inverse };

struct Layout {
  int nx = 0;
  int ny = 0;
  int nz = 0;
  int halo = 0;
  int pitch = 0;  // floats from one column to the next along y
  // Floats from one field to the next:
  std::ptrdiff_t stride = 0;         // in the state and in x faces
  std::ptrdiff_t y_face_stride = 0;  // in y faces
  std::ptrdiff_t medium_stride = 0;  // in a gridded medium, which is [nx + 1][array][ny + 1][z]
  FieldSet fields;
  int face_fields[kSides] = {};  // with the memory variables that each face holds
  Memory memory = Memory::none;
  Inertia inertia = Inertia::unrelated;
  bool free_surface = false;
  AxisLayout axes[3];
  DifferenceWeights weights{};
  Coefficients coefficients{};
  int motion_level = 0;  // at which the ground's motion is followed
  int motion_steps = 0;  // for which it is
  int medium_arrays = 0;
  int gain = -1;  // the medium's array or table that turns a scalar into a snapshot's value
  // In the state:
  Offset<float> inner;          // fields that no other point reads, laid out like the others
  Offset<float> motion;         // [x][y][Motion]
  Offset<unsigned> tile_flags;  // scratch for a cuda::StepKernel
  int tile_flag_count = 0;
  SourceLayout sources;
  int probe_count = 0;
  // In the constants:
  Offset<Probe> probes;
  Offset<float> zeros;    // the column that stands for everything outside the grid
  Offset<float> surface;  // [backward, forward][tap][lane]
  Offset<float> medium;   // as the equation defines it; it comes last

  [[nodiscard]] STARQUAKE_INLINE int size(int axis) const { return axis == 0 ? nx : ny; }
  [[nodiscard]] STARQUAKE_INLINE Rect all() const { return {0, nx, 0, ny}; }
  /// The columns that meet no absorbing layer in x or y, no wall and no y face.
  [[nodiscard]] STARQUAKE_INLINE Rect plain() const {
    const AxisLayout& y = axes[1];
    return {axes[0].plain_begin, axes[0].plain_end, y.plain_begin > halo ? y.plain_begin : halo,
            y.plain_end < ny - halo ? y.plain_end : ny - halo};
  }
  /// The columns whose motion is followed in a step: those of the domain, or none.
  [[nodiscard]] Rect followed(int step) const {
    return step >= motion_steps ? Rect{}
                                : Rect{axes[0].low, axes[0].high, axes[1].low, axes[1].high};
  }
  [[nodiscard]] STARQUAKE_INLINE std::ptrdiff_t motion_column(int i, int j) const {
    return static_cast<std::ptrdiff_t>(motion.floats) +
           (std::ptrdiff_t{i} * ny + j) * motion_values;
  }
  /// The columns within the halo width of a side.
  [[nodiscard]] STARQUAKE_INLINE Rect face(int side) const {
    const int length = size(side / 2);
    const int width = length < halo ? length : halo;
    const int begin = side % 2 == 0 ? 0 : length - width;
    return side < 2 ? Rect{begin, begin + width, 0, ny} : Rect{0, nx, begin, begin + width};
  }
  /// Where column (i, j) starts in an array of `count` fields like the state.
  [[nodiscard]] STARQUAKE_INLINE std::ptrdiff_t column(int i, int j, int count) const {
    return i * (count * stride) + std::ptrdiff_t{j} * pitch;
  }
  [[nodiscard]] STARQUAKE_INLINE std::ptrdiff_t column(int i, int j) const {
    return column(i, j, fields.count);
  }
  [[nodiscard]] STARQUAKE_INLINE std::ptrdiff_t medium_column(int i, int j, int arrays) const {
    return i * (arrays * medium_stride) + std::ptrdiff_t{j} * pitch;
  }
  /// A column of one of the medium's arrays or, in a layered one, its table of that number.
  [[nodiscard]] STARQUAKE_INLINE std::ptrdiff_t in_medium(int i, int j, int array) const {
    return medium_arrays > 0 ? medium_column(i, j, medium_arrays) + array * medium_stride
                             : std::ptrdiff_t{array} * pitch;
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
  [[nodiscard]] STARQUAKE_INLINE std::ptrdiff_t face_stride(int side) const {
    return side < 2 ? stride : y_face_stride;
  }
  /// Where a column starts in the face of `side`.
  [[nodiscard]] STARQUAKE_INLINE std::ptrdiff_t in_face(int side, int depth, int along) const {
    return depth * (face_fields[side] * face_stride(side)) + std::ptrdiff_t{along} * pitch;
  }
};

/// One phase of one block in one step, with its buffers on the device that runs it.
struct Update {
  Layout layout;
  int step = 0;
  float* state = nullptr;
  std::ptrdiff_t written = 0;    // where, in a column of the state, the copy begins that it writes
  const float* input = nullptr;  // the state of the phase that this one differentiates
  const float* constants = nullptr;
  /// The planes of `input` beyond each side, nearest first; null outside the grid.
  const float* halo[kSides][kMaxHaloWidth] = {};
  /// The faces to pack; null for none.
  float* faces[kSides] = {};

  /// Where column (i, j) goes in the face of `side`, or null if it is not in it.
  [[nodiscard]] STARQUAKE_INLINE float* face_slot(int side, int i, int j) const {
    const int across = side < 2 ? i : j;
    const int depth = side % 2 == 0 ? across : layout.size(side / 2) - 1 - across;
    if (depth >= layout.halo || faces[side] == nullptr) return nullptr;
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
