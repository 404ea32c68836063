#pragma once

#include <cstddef>
#include <map>

#include "scenario/gradient.hpp"

namespace starquake {

/// Adds the gradients of shots in pairs, then those in pairs, and so on. The bits thus do not
/// depend on the order in which shots end, and only a few sums wait for their neighbours.
class ShotSums {
 public:
  explicit ShotSums(std::size_t shots) : shots_(shots) {}

  /// Whether it could have a sum of so many shots from that one.
  [[nodiscard]] bool is_part(std::size_t first, std::size_t count) const;
  [[nodiscard]] bool has(std::size_t shot) const;
  /// That of a shot, or such a part. Returns the first shot of the sum that it has gone into.
  std::size_t add(std::size_t first, Gradient gradient);

  /// By their first shots. When all are in, there is one.
  [[nodiscard]] std::map<std::size_t, Gradient>& parts() { return parts_; }

 private:
  std::size_t shots_;
  std::map<std::size_t, Gradient> parts_;
};

}  // namespace starquake
