#pragma once

#include "codelets/kernels/layout.hpp"

namespace starquake {

/// An input's columns in a block and up to kReach beyond it, small enough for a launch.
template <int kReach>
class Surroundings {
 public:
  explicit Surroundings(const WholeInput& input) : sides_(static_cast<const Input&>(input)) {
    for (int corner = 0; corner < 4; ++corner) {
      for (int a = 0; a < kReach; ++a) {
        for (int b = 0; b < kReach; ++b)
          corners_[corner][a][b] = input.corners[corner / 2][corner % 2][a][b];
      }
    }
  }

  /// The input has that shape, with so many fields.
  [[nodiscard]] STARQUAKE_INLINE FieldColumn inside(const Shape& shape, int fields, int i,
                                                    int j) const {
    return {sides_.state + shape.column(i, j, fields), shape.stride};
  }

  /// The update's zeros outside the grid.
  [[nodiscard]] STARQUAKE_INLINE FieldColumn at(const Update& update, const Shape& shape,
                                                int fields, int i, int j) const {
    const int beyond_x = i < 0 ? -1 - i : i - shape.nx;
    const int beyond_y = j < 0 ? -1 - j : j - shape.ny;
    if (beyond_x < 0 && beyond_y < 0) return inside(shape, fields, i, j);
    const int x_side = i < 0 ? 0 : 1;
    const int y_side = j < 0 ? 0 : 1;
    FieldColumn line{};
    std::ptrdiff_t along = 0;
    if (beyond_y < 0) {
      line = {sides_.halo[x_side][beyond_x], shape.stride};
      along = j;
    } else if (beyond_x < 0) {
      line = {sides_.halo[2 + y_side][beyond_y], shape.y_face_stride};
      along = i;
    } else {
      line = corners_[2 * x_side + y_side][beyond_x][beyond_y];
    }
    if (line.first == nullptr) return {update.layout.zeros.in(update.constants), 0};
    return {line.first + along * shape.pitch, line.stride};
  }

 private:
  Input sides_;
  FieldColumn corners_[4][kReach][kReach]{};
};

}  // namespace starquake
