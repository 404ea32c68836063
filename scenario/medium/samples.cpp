#include "scenario/medium/samples.hpp"

#include <algorithm>

namespace starquake {

std::span<double> SampleSums::at(std::size_t property, int i, int j, int begin, int end) {
  auto& [first, sums] = columns_[property].try_emplace({i, j}, Stretch{begin}).first->second;
  sums.insert(sums.begin(), std::max(0, first - begin), 0.0);
  first = std::min(first, begin);
  sums.resize(std::max<std::size_t>(sums.size(), end - first));
  return std::span(sums).subspan(begin - first, end - begin);
}

void SampleSums::add_to(const ModelSamples& samples, SampleValues& values, int share,
                        int shares) const {
  for (std::size_t property = 0; property < kSampled; ++property) {
    const auto& [north, east, down] = samples[property].axes;
    if (samples[property].kind == Samples::Kind::none) continue;
    for (const auto& [column, stretch] : columns_[property]) {
      if (column[0] % shares != share) continue;
      // Around the globe, a cube's last longitude is its first again.
      float* value =
          &values[property][(column[0] * east.size() + column[1] % east.size()) * down.size() +
                            stretch.first];
      for (const double sum : stretch.sums) *value++ += static_cast<float>(sum);
    }
  }
}

}  // namespace starquake
