#pragma once

#include "codelets/kernels/layout.hpp"

namespace starquake {

/// How a block's gridded medium is cut from one that covers the nodes of a whole domain.
struct MediumCopy {
  int arrays = 0;
  int pitch = 0;
  int planes = 0;  // of the block's, with its margins
  int columns = 0;
  std::ptrdiff_t from_stride = 0;
  std::ptrdiff_t to_stride = 0;
  int first_x = 0;  // where the block's first column lies among the whole's
  int first_y = 0;
  Rect nodes;  // that it may use; a column beyond them takes the nearest

  [[nodiscard]] STARQUAKE_INLINE std::ptrdiff_t from(int i, int j, int array) const {
    const std::ptrdiff_t x = nearest(first_x + i, nodes.i0, nodes.i1);
    const std::ptrdiff_t y = nearest(first_y + j, nodes.j0, nodes.j1);
    return (x * arrays + array) * from_stride + y * pitch;
  }
  [[nodiscard]] STARQUAKE_INLINE std::ptrdiff_t to(int i, int j, int array) const {
    return (std::ptrdiff_t{i} * arrays + array) * to_stride + std::ptrdiff_t{j} * pitch;
  }
  [[nodiscard]] STARQUAKE_INLINE static int nearest(int node, int begin, int end) {
    return node < begin ? begin : node < end ? node : end - 1;
  }

  void copy_plane(const float* whole, float* block, int i) const {
    for (int array = 0; array < arrays; ++array) {
      for (int j = 0; j < columns; ++j)
        std::copy_n(whole + from(i, j, array), pitch, block + to(i, j, array));
    }
  }
};

}  // namespace starquake
