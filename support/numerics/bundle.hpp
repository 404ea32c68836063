#pragma once

#include <array>
#include <bit>
#include <cstddef>

#include "support/numerics/cloned.hpp"

/// Before a function that works on bundles, and throws nothing.
#define STARQUAKE_BUNDLED STARQUAKE_CLONED("avx512f", "avx2") __attribute__((flatten))

namespace starquake {

inline constexpr int kBundled = 8;

/// A number for each lane of a bundle.
using PerLane = std::array<double, kBundled>;

/// The compiler takes several lanes at once, if the body has no branch.
template <class Body>
void for_each_lane(const Body& body) {
  STARQUAKE_INDEPENDENT
  STARQUAKE_ROLLED
  for (int lane = 0; lane < kBundled; ++lane) body(lane);
}

/// Some values of a type that consists of doubles, stored member by member.
template <class T>
struct Bundle {
  static constexpr std::size_t kMembers = sizeof(T) / sizeof(double);

  std::array<PerLane, kMembers> members;

  [[nodiscard]] T at(int lane) const {
    std::array<double, kMembers> own;
    for (std::size_t n = 0; n < kMembers; ++n) own[n] = members[n][lane];
    return std::bit_cast<T>(own);
  }
  void set(int lane, const T& value) {
    const auto own = std::bit_cast<std::array<double, kMembers>>(value);
    for (std::size_t n = 0; n < kMembers; ++n) members[n][lane] = own[n];
  }
};

}  // namespace starquake
