#pragma once

#include <array>

#include "mesh/points.hpp"

namespace starquake {

/// The weights along an axis that read a position, on the nodes or on the half nodes.
Interpolation stencil_along(const Grid& grid, const Medium& medium, int axis, bool half,
                            const Vec3& position);

/// The same for a source: each is divided by its cell's size.
Interpolation per_length(const Grid& grid, int axis, bool half, Interpolation weights);

/// A source's weights by axis, on nodes and on half nodes.
class Footprint {
 public:
  Footprint(const Grid& grid, const Medium& medium, const Vec3& position);

  [[nodiscard]] const Interpolation& along(int axis, bool half) const {
    return along_[axis][half ? 1 : 0];
  }
  [[nodiscard]] NodeBox box() const;

 private:
  std::array<std::array<Interpolation, 2>, 3> along_;
};

inline double weight_at(const Interpolation& weights, int index) {
  const int n = index - weights.first;
  return n >= 0 && n < weights.count ? weights.weights[n] : 0;
}

/// weight_of(k) for the levels [begin, end), in as many pieces as they need.
template <class Weight>
std::vector<Interpolation> in_pieces(int begin, int end, const Weight& weight_of) {
  std::vector<Interpolation> pieces;
  for (int k = begin; k < end; ++k) {
    const double weight = weight_of(k);
    if (weight == 0) continue;
    if (pieces.empty() || k - pieces.back().first >= kMostLagrangePoints) pieces.push_back({k});
    pieces.back().count = k - pieces.back().first + 1;
    pieces.back().weights[k - pieces.back().first] = weight;
  }
  return pieces;
}

}  // namespace starquake
