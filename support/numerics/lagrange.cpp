#include "support/numerics/lagrange.hpp"

#include <algorithm>
#include <cmath>

namespace starquake {

Interpolation interpolate_at(double position, int begin, int end, int points) {
  const double nearest = std::round(position);
  if (std::abs(position - nearest) < 1e-9 && nearest >= begin && nearest < end) {
    return {static_cast<int>(nearest), 1, {1.0}};
  }
  Interpolation result;
  result.count = std::min(points, end - begin);
  const int centred = static_cast<int>(std::floor(position)) - (points / 2 - 1);
  result.first = std::clamp(centred, begin, end - result.count);
  for (int a = 0; a < result.count; ++a) {
    double weight = 1;
    for (int b = 0; b < result.count; ++b) {
      if (b != a) weight *= (position - (result.first + b)) / (a - b);
    }
    result.weights[a] = weight;
  }
  return result;
}

}  // namespace starquake
