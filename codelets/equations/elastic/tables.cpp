#include "codelets/equations/elastic/tables.hpp"

#include "codelets/equations/elastic/edges.hpp"
#include "codelets/equations/elastic/kernels/kernels.hpp"
#include "codelets/equations/elastic/vertical.hpp"

namespace starquake {

void add_differences(const Grid& grid, Phase& phase) {
  float* weights = phase.coefficients.of[elastic::kWeights];
  weights[elastic::horizontal_far] = static_cast<float>((1 / horizontal_near(grid) - 1) / 3);
  weights[elastic::vertical_far] = static_cast<float>(kVerticalFar / kVerticalNear);
  phase.table.resize(elastic::kClosureFloats);
  for (int end = 0; end < (grid.is_open[1] ? 2 : 1); ++end) {
    const int first = end == 0 ? 0 : grid.size[2] - elastic::kSurfaceLevels;
    NodeBox{{}, {4, elastic::kSurfaceLevels, elastic::kSurfaceLevels}}.for_each([&](int matrix,
                                                                                    int tap,
                                                                                    int level) {
      const Derivative derivative{.is_of_velocity = matrix / 2 == 1, .to_half = matrix % 2 == 1};
      const int to = first + level;
      double weight = vertical_weight(grid, derivative, to, first + tap) /
                      row_factor(grid, derivative.to_half, to);
      if (to >= elastic::replaced_rows(derivative.to_half))
        weight -= interior_weight(kVerticalNear, derivative.to_half, to, first + tap);
      phase.table[elastic::closure_row(derivative.is_of_velocity, derivative.to_half, tap) +
                  end * elastic::kBottomLane + level] = static_cast<float>(weight / kVerticalNear);
    });
  }
}

Equation::EdgeRows edge_rows(const Grid& grid, int axis, int index,
                             const std::function<double(bool, int)>& impedance) {
  Equation::EdgeRows rows{};
  for (const int half : {0, 1}) {
    if (index < 0 || index + (axis == 2 && grid.is_open[1] ? 0 : half) >= grid.size[axis]) continue;
    rows[elastic::inverse_stretch + half] =
        (axis == 2 ? kVerticalNear / horizontal_near(grid) * row_factor(grid, half == 1, index)
                   : 1) /
        edge_at(grid, axis, index, half == 1).stretch;
    const std::array<double, 7> weights = filter_weights(
        grid, axis, index, half == 1, [&](int k) { return impedance(half == 1, k); });
    for (int n = 0; n < elastic::kFilterWeights; ++n) {
      rows[elastic::first_filter_weight + half * elastic::kFilterWeights + n] =
          weights[n < elastic::kStepReach ? n : n + 1] / horizontal_near(grid);
    }
  }
  return rows;
}

double stretched_cells(const Grid& grid, int axis) {
  double cells = 0;
  for (int index = 0; index < grid.absorbing[axis][0]; ++index)
    cells += edge_at(grid, axis, index, true).stretch;
  return cells;
}

}  // namespace starquake
