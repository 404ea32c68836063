#pragma once

#include <algorithm>
#include <optional>
#include <vector>

namespace starquake {

/// Of repeated measurements.
struct Spread {
  double median = 0;
  double least = median;
  double most = median;
};

inline std::optional<Spread> spread_of(std::vector<double> values) {
  if (values.empty()) return std::nullopt;
  std::sort(values.begin(), values.end());
  const double median = (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
  return {{median, values.front(), values.back()}};
}

}  // namespace starquake
