#include "scenario/medium/bend_search.hpp"

#include <cstddef>

namespace starquake {
namespace {

/// The product of the outer two values over the square of the middle one, or the reverse. A smaller
/// jump costs less than half a percent when it is blurred.
constexpr float kSharpBend = 1.15F;

}  // namespace

bool BendSearch::take(int plane, int j, std::span<const Material> column) {
  planes_[plane % 3].resize(std::size_t{1} * columns_ * levels_);
  const auto at = [&](int back_x, int back_y) {
    return &planes_[(plane - back_x) % 3][std::size_t{1} * (j - back_y) * levels_];
  };
  Values* own = at(0, 0);
  for (int k = 0; k < levels_; ++k) {
    own[k] = {static_cast<float>(column[k].mu()), static_cast<float>(column[k].p_modulus()),
              static_cast<float>(column[k].density)};
  }
  return (levels_ > 2 && bends(own, own + 1, own + 2, levels_ - 2)) ||
         (j > 1 && bends(own, at(0, 1), at(0, 2), levels_)) ||
         (plane > 1 && bends(own, at(1, 0), at(2, 0), levels_));
}

bool BendSearch::bends(const Values* before, const Values* middle, const Values* after, int count) {
  for (int k = 0; k < count; ++k) {
    for (std::size_t n = 0; n < Values().size(); ++n) {
      const float outer = before[k][n] * after[k][n];
      const float inner = middle[k][n] * middle[k][n];
      if (outer > kSharpBend * inner || inner > kSharpBend * outer) return true;
    }
  }
  return false;
}

}  // namespace starquake
