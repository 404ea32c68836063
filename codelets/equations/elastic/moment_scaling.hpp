#pragma once

#include <array>
#include <vector>

#include "codelets/equations/elastic/solid.hpp"

namespace starquake {

/// How a moment source's weights change beside a level jump in the medium.
///
/// Such a source is the transpose of reading the strains, and those with a z in them jump with the
/// medium. So it reads the stresses instead, which do not, and turns them into the strains of the
/// material that it lies in.
class MomentScaling {
 public:
  /// For the levels [begin, end). With no jump near them it changes nothing.
  MomentScaling(const Grid& grid, const Solid& solid, const Vec3& position, int begin, int end);

  [[nodiscard]] bool changes_weights() const { return !levels_.empty(); }
  /// The factor of Mxz, Myz or Mzz, by the axis.
  [[nodiscard]] double factor(int axis, int level) const {
    return changes_weights() ? levels_[level - begin_].factors[axis] : 1;
  }
  /// The share of Mzz that adds to Mxx or Myy.
  [[nodiscard]] double passed(int axis, int level) const {
    return changes_weights() ? levels_[level - begin_].passed[axis] : 0;
  }

 private:
  struct Level {
    std::array<double, 3> factors;
    std::array<double, 2> passed;
  };

  int begin_;
  std::vector<Level> levels_;
};

}  // namespace starquake
