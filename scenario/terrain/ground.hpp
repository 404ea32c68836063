#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <vector>

#include "scenario/frame.hpp"
#include "support/numerics/lagrange.hpp"

namespace starquake {

struct Domain;

/// The top of the solid, as smooth as a grid needs it. Depths count down from z = 0, in m.
class Ground {
 public:
  using Depths = std::function<double(const Vec2&)>;

  /// The cells beyond a domain within which its absorbing layers level off, and all that are read.
  static constexpr int kLevellingCells = 16;
  static constexpr int kReadCells = kLevellingCells + 11;
  static constexpr double kMostColumns = 1e8;

  /// The parts of the ground between two depths.
  struct Band {
    double top;
    double bottom;
    double slope = 0;  // the steepest
  };

  /// What smoothing has changed at a domain's nodes.
  struct Changes {
    double typical = 0;  // as a root mean square
    double most = 0;
    Vec2 place{};  // of that
  };

  explicit Ground(double level_depth);
  /// Reads the true depths from several threads.
  Ground(const Domain& domain, const Depths& true_depth);

  [[nodiscard]] bool is_level() const { return depths_.empty(); }
  [[nodiscard]] double depth_at(const Vec2& point) const {
    return depth_at(along(0, point[0]), along(1, point[1]));
  }
  /// The same in two steps, for many points.
  [[nodiscard]] Interpolation along(int axis, double position) const;
  [[nodiscard]] double depth_at(const Interpolation& x, const Interpolation& y) const;

  /// These cover the absorbing layers too. The bands come from the top down.
  [[nodiscard]] const std::vector<Band>& bands() const { return bands_; }
  [[nodiscard]] double top() const { return bands_.front().top; }
  [[nodiscard]] double bottom() const { return bands_.back().bottom; }

  /// These only cover the domain.
  [[nodiscard]] const Band& in_domain() const { return in_domain_; }
  [[nodiscard]] double typical_slope() const { return typical_slope_; }
  [[nodiscard]] const Vec2& lowest_place() const { return lowest_place_; }
  [[nodiscard]] const Changes& changes() const { return changes_; }

  [[nodiscard]] std::uint64_t fingerprint() const { return fingerprint_; }

 private:
  [[nodiscard]] double at_node(int i, int j) const {
    return depths_[std::size_t{1} * i * count_[1] + j];
  }
  [[nodiscard]] double slope_at(int i, int j) const;
  void find_bands();
  void survey(const Domain& domain, const Depths& true_depth);

  Vec2 corner_{};
  double spacing_ = 1;
  std::array<int, 2> count_{1, 1};
  std::vector<float> depths_;  // y fastest
  std::vector<Band> bands_;
  Band in_domain_{};
  double typical_slope_ = 0;  // as a root mean square
  Vec2 lowest_place_{};
  Changes changes_;
  std::uint64_t fingerprint_ = 0;
};

}  // namespace starquake
