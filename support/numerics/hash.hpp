#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <string_view>

namespace starquake {

inline constexpr std::uint64_t kGoldenRatio = 0x9E3779B97F4A7C15U;

/// A one-to-one scrambling of 64 bits (the SplitMix64 constants). Checksums depend on it.
constexpr std::uint64_t mix(std::uint64_t bits) {
  bits += kGoldenRatio;
  bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9U;
  bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBU;
  return bits ^ (bits >> 31U);
}

constexpr std::uint64_t unmix(std::uint64_t bits) {
  bits = (bits ^ (bits >> 31U) ^ (bits >> 62U)) * 0x319642B2D24D8EC3U;
  bits = (bits ^ (bits >> 27U) ^ (bits >> 54U)) * 0x96DE1B173F119089U;
  return (bits ^ (bits >> 30U) ^ (bits >> 60U)) - kGoldenRatio;
}
static_assert(unmix(mix(0x0123456789ABCDEFU)) == 0x0123456789ABCDEFU);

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

/// A hash of the values at consecutive places. Those of any pieces add up to that of the whole.
inline std::uint64_t hash_floats(std::uint64_t first_place, std::span<const float> values) {
  std::uint64_t sum = 0;
  std::uint64_t place = first_place * kGoldenRatio;
  for (const float value : values) {
    sum += mix(place ^ std::bit_cast<std::uint32_t>(value));
    place += kGoldenRatio;
  }
  return sum;
}

/// A hash of numbers, which ignores the last digits, where maths libraries differ.
template <class... Numbers>
constexpr std::uint64_t hash_rounded(Numbers... values) {
  return hash_of(((std::bit_cast<std::uint64_t>(values + 0.0) + (1U << 23U)) >> 24U)...);
}

}  // namespace starquake
