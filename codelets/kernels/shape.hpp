#pragma once

// Where a phase's fields lie in a block's state and faces. Plain values, like all in this folder's
// headers, which CPU and CUDA code share.

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "mesh/block.hpp"
#include "mesh/mirror.hpp"

namespace starquake {

/// The floats in the widest vector. A kernel may touch, but never use, that much of a buffer's
/// margin.
inline constexpr int kMaxLanes = 16;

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
  [[nodiscard]] STARQUAKE_INLINE Rect within(const Rect& other) const {
    return {i0 > other.i0 ? i0 : other.i0, i1 < other.i1 ? i1 : other.i1,
            j0 > other.j0 ? j0 : other.j0, j1 < other.j1 ? j1 : other.j1};
  }
  /// The smallest that covers both.
  [[nodiscard]] Rect joined(const Rect& other) const {
    if (empty() || other.empty()) return empty() ? other : *this;
    return {std::min(i0, other.i0), std::max(i1, other.i1), std::min(j0, other.j0),
            std::max(j1, other.j1)};
  }
  /// The same in a zone that has so many columns for each of these, and the reverse.
  [[nodiscard]] Rect refined(int fineness) const {
    return {i0 * fineness, i1 * fineness, j0 * fineness, j1 * fineness};
  }
  [[nodiscard]] Rect coarsened(int fineness) const {
    if (empty()) return {};
    return {i0 / fineness, (i1 - 1) / fineness + 1, j0 / fineness, (j1 - 1) / fineness + 1};
  }
  /// Moved back along x and y by that many columns.
  [[nodiscard]] Rect trailing(int lag) const { return {i0 - lag, i1 - lag, j0 - lag, j1 - lag}; }
};

/// A phase's fields lie as [x][field][y][z], and in a face as [depth][field][along the face][z].
struct FieldSet {
  int count = 0;
  /// With 2, the fields are the same at two times. A step differentiates the newer and replaces the
  /// older, so the phase is its own input.
  int copies = 1;

  /// The fields of one copy, which is what a face holds.
  [[nodiscard]] STARQUAKE_INLINE constexpr int components() const {
    return copies == 2 ? count / 2 : count;
  }
  /// The copy that holds the fields after that many steps.
  [[nodiscard]] constexpr int copy_after(int steps) const { return steps % copies; }
};

inline constexpr FieldSet kScalarFields{2, 2};

/// A column of consecutive fields.
struct FieldColumn {
  const float* first;
  std::ptrdiff_t stride;
};

struct Shape {
  int nx = 0;
  int ny = 0;
  int nz = 0;
  int face_width = 0;  // the planes that neighbours read
  int pitch = 0;       // floats from one column to the next along y
  // Floats from one field to the next:
  std::ptrdiff_t stride = 0;         // in the state and in x faces
  std::ptrdiff_t y_face_stride = 0;  // in y faces
  FieldSet fields;

  [[nodiscard]] STARQUAKE_INLINE int size(int axis) const { return axis == 0 ? nx : ny; }
  [[nodiscard]] STARQUAKE_INLINE Rect all() const { return {0, nx, 0, ny}; }
  /// The columns within that many of a side.
  [[nodiscard]] STARQUAKE_INLINE Rect near(int side, int planes) const {
    const int length = size(side / 2);
    const int width = length < planes ? length : planes;
    const int begin = side % 2 == 0 ? 0 : length - width;
    return side < 2 ? Rect{begin, begin + width, 0, ny} : Rect{0, nx, begin, begin + width};
  }
  [[nodiscard]] STARQUAKE_INLINE Rect face(int side) const { return near(side, face_width); }
  /// Where column (i, j) starts in an array of `count` fields like the state.
  [[nodiscard]] STARQUAKE_INLINE std::ptrdiff_t column(int i, int j, int count) const {
    return i * (count * stride) + std::ptrdiff_t{j} * pitch;
  }
  [[nodiscard]] STARQUAKE_INLINE std::ptrdiff_t column(int i, int j) const {
    return column(i, j, fields.count);
  }
  /// Where a copy of the fields begins in a column.
  [[nodiscard]] std::ptrdiff_t copy_at(int copy) const {
    return stride * copy * fields.components();
  }

  [[nodiscard]] STARQUAKE_INLINE std::ptrdiff_t face_stride(int side) const {
    return side < 2 ? stride : y_face_stride;
  }
  /// Where a column starts in the face of `side`.
  [[nodiscard]] STARQUAKE_INLINE std::ptrdiff_t in_face(int side, int depth, int along) const {
    return depth * (fields.components() * face_stride(side)) + std::ptrdiff_t{along} * pitch;
  }
  [[nodiscard]] std::size_t face_floats(int side) const { return in_face(side, face_width, 0); }
};

}  // namespace starquake
