#include "codelets/equations/elastic/terrain/tilted_moment.hpp"

#include <algorithm>

#include "codelets/equations/elastic/edges.hpp"
#include "codelets/equations/elastic/terrain/kernels.hpp"
#include "codelets/equations/elastic/terrain/slides.hpp"
#include "codelets/equations/elastic/vertical.hpp"

namespace starquake {

TiltedMoment::TiltedMoment(const Grid& grid, const Shapes& shapes, const Footprint& footprint,
                           const Stresses& stresses)
    : SpreadSource({}), grid_(grid) {
  const NodeBox own = footprint.box();
  for (int axis = 0; axis < 3; ++axis) {
    const int reach = axis < 2 ? elastic::kDifferenceReach : elastic::kSurfaceLevels;
    box_.first[axis] = std::max(0, own.first[axis] - reach);
    box_.count[axis] = std::min(grid.size[axis], own.end(axis) + reach) - box_.first[axis];
  }
  for (int c = 0; c < 3; ++c) {
    const bool half = c == elastic::vz;
    for (int axis = 0; axis < 2; ++axis) {
      Interpolation stress = stresses[c][axis];
      for (int n = 0; n < stress.count; ++n)
        stress.weights[n] *= top_share(grid, half, stress.first + n);
      Part& part = parts_[c][axis];
      const std::array is_half{(c == 0) != (axis == 0), (c == 1) != (axis == 1)};
      const Interpolation& x = footprint.along(0, is_half[0]);
      const Interpolation& y = footprint.along(1, is_half[1]);
      part.columns = box_of({x, y, {0, 1}});
      part.columns.for_each([&](int i, int j, int /*k*/) {
        const double tilt =
            shapes.tilts(axis, 2 * i + (is_half[0] ? 1 : 0), 2 * j + (is_half[1] ? 1 : 0))[0];
        part.tilts.push_back(static_cast<float>(weight_at(x, i) * weight_at(y, j) * tilt));
      });
      part.slide = in_pieces(box_.first[2], box_.end(2), [&](int k) {
        double sum = 0;
        for (int n = 0; n < stress.count; ++n)
          sum += stress.weights[n] * slide_weight(grid, half, stress.first + n, k);
        return sum == 0 ? 0 : sum / (kHorizontalNear * level_weight(grid, half, k));
      });
    }
  }
}

double TiltedMoment::mean_tilt(int component, int axis, const std::array<int, 2>& column) const {
  const Part& part = parts_[component][axis];
  const bool half = component == axis;
  const Rect columns{part.columns.first[0], part.columns.end(0), part.columns.first[1],
                     part.columns.end(1)};
  double sum = 0;
  for (int tap = 0; tap < 4; ++tap) {
    std::array<int, 2> at = column;
    at[axis] += tap - (half ? 1 : 2);
    if (!columns.holds(at[0], at[1])) continue;
    sum += (tap == 0 || tap == 3 ? elastic::kMeanFar : elastic::kMeanNear) *
           part.tilts[part.columns.place(at[0], at[1], 0)];
  }
  return sum == 0 ? 0 : sum / edge_at(grid_, axis, column[axis], half).stretch;
}

void TiltedMoment::in_plane(Field field, int i, const Add& add) const {
  const int c = static_cast<int>(field);
  for (int axis = 0; axis < 2 && c < 3; ++axis) {
    const std::vector<Interpolation>& pieces = parts_[c][axis].slide;
    for (int j = box_.first[1]; j < box_.end(1) && !pieces.empty(); ++j) {
      const double tilt = mean_tilt(c, axis, {i, j});
      for (int n = 0; tilt != 0 && n < std::ssize(pieces); ++n)
        add(j, tilt, pieces[n], (2 * axis + n) % kKinds);
    }
  }
}

}  // namespace starquake
