#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "support/numerics/bundle.hpp"

namespace starquake {

/// The shares of a bundle's fluxes, which are whole multiples of 2^-kHalvings.
class FluxShares {
 public:
  static constexpr int kHalvings = 6;

  void set(const PerLane& shares) {
    for (int lane = 0; lane < kBundled; ++lane)
      parts_[lane] = static_cast<std::uint8_t>(static_cast<int>(shares[lane] * (1 << kHalvings)));
  }
  [[nodiscard]] PerLane get() const {
    PerLane shares;
    for (int lane = 0; lane < kBundled; ++lane)
      shares[lane] = parts_[lane] * (1.0 / (1 << kHalvings));
    return shares;
  }

 private:
  std::array<std::uint8_t, kBundled> parts_{};
};

/// Cuts a CellFilter's fluxes to what leaves both cells well inside what is physical and stable.
template <class Form>
struct FluxLimit {
  using Values = typename Form::Values;
  using Change = std::array<double, Form::kSharpened>;

  /// `most_taken` holds for cells whose squared speed could be this much higher under the time
  /// step, as at the default one. It falls to nothing at the step's limit.
  static constexpr double kFullHeadroom = 0.16;

  const Form& form;
  int axis;
  double most_taken;
  PerLane top_speeds;

  PerLane operator()(const Bundle<Values>& before, const Bundle<Values>& after,
                     const Bundle<Change>& change_before,
                     const Bundle<Change>& change_after) const {
    PerLane kept;
    PerLane shares{};
    PerLane open;  // 1 where more may pass
    for_each_lane([&](int lane) {
      const double headroom = top_speeds[lane] * top_speeds[lane] *
                                  std::min(form.slowness_squared(before.at(lane), axis),
                                           form.slowness_squared(after.at(lane), axis)) -
                              1;
      kept[lane] = 1 - 2 * most_taken * std::min(1.0, headroom / kFullHeadroom);
      open[lane] = headroom > 0 ? 1 : 0;
    });
    const auto try_to_add = [&](double more) {
      for_each_lane([&](int lane) {
        const double share = shares[lane] + open[lane] * more;
        const auto margin = [&](const Bundle<Values>& means, const Bundle<Change>& changes) {
          return margin_of(means.at(lane), changes.at(lane), share, kept[lane], top_speeds[lane]);
        };
        const double least = std::min(margin(before, change_before), margin(after, change_after));
        shares[lane] = least >= 0 ? share : shares[lane];
      });
    };
    try_to_add(1);
    if (shares == open) return shares;
    for_each_lane([&](int lane) { open[lane] -= shares[lane]; });
    for (int n = 1; n <= FluxShares::kHalvings; ++n) try_to_add(1.0 / (1 << n));
    return shares;
  }

  /// It is negative if a cell cannot bear that share of a change.
  [[nodiscard]] double margin_of(const Values& mean, const Change& change, double share,
                                 double kept, double top_speed) const {
    Values changed = mean;
    for (std::size_t n = 0; n < change.size(); ++n) changed[n] += 2 * share * change[n];
    const auto own = Form::sizes(mean);
    const auto sizes = Form::sizes(changed);
    double least = top_speed * top_speed * form.slowness_squared(changed, axis) - 1;
    for (std::size_t n = 0; n < sizes.size(); ++n)
      least = std::min(least, sizes[n] - kept * own[n]);
    return least;
  }
};

}  // namespace starquake
