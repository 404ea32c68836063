#pragma once

#include "codelets/kernels/cuda/quad.cuh"
#include "support/text/sizes.hpp"

namespace starquake::cuda {

/// So many threads for each of some columns. A thread block keeps to one plane.
class PlaneThreads {
 public:
  static constexpr int kThreads = 256;

  PlaneThreads(const Rect& columns, int per_column)
      : columns_(columns),
        per_column_(per_column),
        per_plane_(static_cast<unsigned>(divide_up<std::int64_t>(
            std::int64_t{columns.j1 - columns.j0} * per_column, kThreads))) {}

  [[nodiscard]] unsigned blocks() const { return per_plane_ * (columns_.i1 - columns_.i0); }

  /// Calls body(i, j, n) if this is a column's nth thread.
  template <class Body>
  STARQUAKE_KERNEL void with_place(const Body& body) const {
    const unsigned in_plane = blockIdx.x % per_plane_ * kThreads + threadIdx.x;
    const int j = columns_.j0 + static_cast<int>(in_plane / per_column_);
    if (j < columns_.j1)
      body(columns_.i0 + static_cast<int>(blockIdx.x / per_plane_), j,
           static_cast<int>(in_plane % per_column_));
  }

 private:
  Rect columns_;
  unsigned per_column_;
  unsigned per_plane_;
};

}  // namespace starquake::cuda
