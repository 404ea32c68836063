#pragma once

// A model's own numbers, as the user gave them, and sums for each of them.

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

namespace starquake {

/// What a gradient is taken by.
inline constexpr std::array kSampledNames{"vp", "vs", "density"};
inline constexpr std::size_t kSampled = kSampledNames.size();

/// How a cube's file or array holds its samples.
struct SampleOrder {
  std::array<int, 3> place{0, 1, 2};  // of north, east and down among its axes, from the slowest
  std::array<bool, 3> falls{};
  double unit = 1;  // in SI units
};

/// Where those of one property lie. They are counted along north, east and down, depth fastest.
struct Samples {
  /// With `none` it is derived from others, or not used.
  enum class Kind : std::uint8_t { none, constant, layers, local, map, geographic };

  Kind kind = Kind::none;
  std::array<std::vector<double>, 3> axes;  // in m or degrees. Those of layers have their tops
  SampleOrder order;
  bool is_derived = false;  // from a cube, so that it changes with that one's samples

  [[nodiscard]] bool is_cube() const { return kind >= Kind::local; }
  [[nodiscard]] std::size_t size() const {
    return axes[0].size() * axes[1].size() * axes[2].size();
  }
};

using ModelSamples = std::array<Samples, kSampled>;
/// A number for each of those.
using SampleValues = std::array<std::vector<float>, kSampled>;

/// What a part of the grid adds to a few samples.
class SampleSums {
 public:
  /// The sums at the levels [begin, end) of a column. It lasts until that column is asked for
  /// again.
  std::span<double> at(std::size_t property, int i, int j, int begin, int end);
  /// Those of properties that have no samples are left out. It adds only to one of so many shares
  /// of the planes, which threads may do side by side.
  void add_to(const ModelSamples& samples, SampleValues& values, int share = 0,
              int shares = 1) const;

 private:
  struct Stretch {
    int first = 0;
    std::vector<double> sums;
  };

  std::array<std::map<std::array<int, 2>, Stretch>, kSampled> columns_;
};

}  // namespace starquake
