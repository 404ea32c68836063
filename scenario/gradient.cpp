#include "scenario/gradient.hpp"

#include <algorithm>
#include <bit>
#include <iterator>
#include <numeric>

#include "support/numerics/hash.hpp"

namespace starquake {

double Gradient::misfit() const { return std::accumulate(misfits.begin(), misfits.end(), 0.0); }

std::uint64_t Gradient::checksum() const {
  std::uint64_t hash = hash_floats(0, illumination);
  for (const std::vector<float>& values : by_samples) hash = hash_floats(hash, values);
  const auto take = [&](std::span<const double> values) {
    for (const double value : values)
      hash = hash_of(hash, std::bit_cast<std::uint64_t>(value + 0.0));
  };
  take(misfits);
  for (const SourceGradient& source : sources) {
    take(source.by_mechanism);
    take(source.by_values);
  }
  return hash;
}

void Gradient::add(Gradient later) {
  const auto add_values = [](std::vector<float>& sums, const std::vector<float>& more) {
    std::ranges::transform(sums, more, sums.begin(), std::plus());
  };
  for (std::size_t p = 0; p < kSampled; ++p) add_values(by_samples[p], later.by_samples[p]);
  add_values(illumination, later.illumination);
  misfits.insert(misfits.end(), later.misfits.begin(), later.misfits.end());
  std::ranges::move(later.sources, std::back_inserter(sources));
}

}  // namespace starquake
