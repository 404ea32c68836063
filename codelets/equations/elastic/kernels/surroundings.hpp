#pragma once

#include "codelets/equations/elastic/kernels/kernels.hpp"

namespace starquake::elastic {

/// An input's columns in a block and up to kStepReach beyond it, small enough for a launch.
class Surroundings {
 public:
  /// Both of a solid's phases store this many fields.
  static constexpr int kFields = 6;

  explicit Surroundings(const WholeInput& input) : sides_(static_cast<const Input&>(input)) {
    for (int corner = 0; corner < 4; ++corner) {
      for (int a = 0; a < kStepReach; ++a) {
        for (int b = 0; b < kStepReach; ++b)
          corners_[corner][a][b] = input.corners[corner / 2][corner % 2][a][b];
      }
    }
  }

  [[nodiscard]] STARQUAKE_INLINE FieldColumn inside(const Layout& layout, int i, int j) const {
    return {sides_.state + layout.column(i, j, kFields), layout.stride};
  }

  /// Zeros outside the grid.
  [[nodiscard]] STARQUAKE_INLINE FieldColumn at(const Update& update, int i, int j) const {
    const Layout& layout = update.layout;
    const int beyond_x = i < 0 ? -1 - i : i - layout.nx;
    const int beyond_y = j < 0 ? -1 - j : j - layout.ny;
    if (beyond_x < 0 && beyond_y < 0) return inside(layout, i, j);
    const int x_side = i < 0 ? 0 : 1;
    const int y_side = j < 0 ? 0 : 1;
    FieldColumn line{};
    std::ptrdiff_t along = 0;
    if (beyond_y < 0) {
      line = {sides_.halo[x_side][beyond_x], layout.stride};
      along = j;
    } else if (beyond_x < 0) {
      line = {sides_.halo[2 + y_side][beyond_y], layout.y_face_stride};
      along = i;
    } else {
      line = corners_[2 * x_side + y_side][beyond_x][beyond_y];
    }
    if (line.first == nullptr) return {layout.zeros.in(update.constants), 0};
    return {line.first + along * layout.pitch, line.stride};
  }

 private:
  Input sides_;
  FieldColumn corners_[4][kStepReach][kStepReach]{};
};

}  // namespace starquake::elastic
