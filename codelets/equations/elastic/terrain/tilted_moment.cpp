#include "codelets/equations/elastic/terrain/tilted_moment.hpp"

#include <algorithm>

#include "codelets/equations/elastic/edges.hpp"
#include "codelets/equations/elastic/terrain/kernels.hpp"
#include "codelets/equations/elastic/terrain/slides.hpp"
#include "codelets/equations/elastic/vertical.hpp"

namespace starquake {

TiltedMoment::TiltedMoment(const Grid& grid, const Shapes& shapes, const Footprint& footprint,
                           const Stresses& stresses)
    : SpreadSource({}), grid_(grid), shapes_(shapes), footprint_(footprint) {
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
      slides_[c][axis] = in_pieces(box_.first[2], box_.end(2), [&](int k) {
        double sum = 0;
        for (int n = 0; n < stress.count; ++n)
          sum += stress.weights[n] * slide_weight(grid, half, stress.first + n, k);
        return sum == 0 ? 0 : sum / (kHorizontalNear * level_weight(grid, half, k));
      });
    }
  }
}

double TiltedMoment::mean_tilt(int component, int axis, const std::array<int, 2>& column) const {
  const int other = 1 - axis;
  const bool half = component == axis;
  const double beside = weight_at(footprint_.along(other, component == other), column[other]);
  double sum = 0;
  for (int tap = 0; tap < 4 && beside != 0; ++tap) {
    const int index = column[axis] + tap - (half ? 1 : 2);
    const double weight = weight_at(footprint_.along(axis, !half), index);
    if (weight == 0) continue;
    std::array<int, 2> halves{};
    halves[axis] = 2 * index + (half ? 0 : 1);
    halves[other] = 2 * column[other] + (component == other ? 1 : 0);
    sum += (tap == 0 || tap == 3 ? elastic::kMeanFar : elastic::kMeanNear) * weight *
           shapes_.tilts(axis, halves[0], halves[1])[0];
  }
  return sum == 0 ? 0 : beside * sum / edge_at(grid_, axis, column[axis], half).stretch;
}

void TiltedMoment::in_plane(Field field, int i, const Add& add) const {
  const int c = static_cast<int>(field);
  for (int axis = 0; axis < 2 && c < 3; ++axis) {
    const std::vector<Interpolation>& pieces = slides_[c][axis];
    for (int j = box_.first[1]; j < box_.end(1) && !pieces.empty(); ++j) {
      const double tilt = mean_tilt(c, axis, {i, j});
      for (int n = 0; tilt != 0 && n < std::ssize(pieces); ++n)
        add(j, tilt, pieces[n], (2 * axis + n) % kKinds);
    }
  }
}

}  // namespace starquake
