#include "scenario/shot_sums.hpp"

#include <algorithm>
#include <bit>
#include <iterator>

namespace starquake {

bool ShotSums::is_part(std::size_t first, std::size_t count) const {
  return count > 0 && count <= shots_ && first < shots_ && first % std::bit_ceil(count) == 0 &&
         count == std::min(std::bit_ceil(count), shots_ - first);
}

bool ShotSums::has(std::size_t shot) const {
  const auto after = parts_.upper_bound(shot);
  return after != parts_.begin() &&
         shot < std::prev(after)->first + std::prev(after)->second.misfits.size();
}

std::size_t ShotSums::add(std::size_t first, Gradient gradient) {
  for (std::size_t width = std::bit_ceil(gradient.misfits.size()); width < shots_; width *= 2) {
    const std::size_t other = first ^ width;
    if (other >= shots_) continue;
    const auto neighbour = parts_.find(other);
    if (neighbour == parts_.end() ||
        neighbour->second.misfits.size() != std::min(width, shots_ - other))
      break;
    if (other < first) std::swap(gradient, neighbour->second);
    gradient.add(std::move(neighbour->second));
    parts_.erase(neighbour);
    first = std::min(first, other);
  }
  parts_[first] = std::move(gradient);
  return first;
}

}  // namespace starquake
