#pragma once

#include <cstdint>
#include <string_view>

namespace starquake {

/// A one-to-one scrambling of 64 bits (the SplitMix64 constants). Checksums depend on it.
constexpr std::uint64_t mix(std::uint64_t bits) {
  bits += 0x9E3779B97F4A7C15U;
  bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9U;
  bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBU;
  return bits ^ (bits >> 31U);
}

/// A hash of integers that depends on their order.
template <class... Integers>
constexpr std::uint64_t hash_of(Integers... values) {
  std::uint64_t hash = 0;
  ((hash = mix(hash + static_cast<std::uint64_t>(values))), ...);
  return hash;
}

constexpr std::uint64_t hash_text(std::string_view text) {
  std::uint64_t hash = 0;
  for (const char letter : text) hash = mix(hash + static_cast<unsigned char>(letter));
  return hash;
}

}  // namespace starquake
