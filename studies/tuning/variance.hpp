#pragma once

// Analysis of variance, for any numbers of values at the factors' levels.

#include <optional>
#include <vector>

namespace starquake {

struct Effect {
  double share = 0;  // of the total sum of squares
  int degrees = 0;
  int residual_degrees = 0;
  double f = 0;
  double p = 1;
};

/// The level of a factor at each value.
using Levels = std::vector<int>;

/// Nothing where the values cannot tell: one level, no repeats, or no variation.
std::optional<Effect> one_way_anova(const Levels& factor, const std::vector<double>& values);

struct TwoWayEffects {
  std::optional<Effect> first;  // beyond the second (type II)
  std::optional<Effect> second;
  std::optional<Effect> interaction;
};

TwoWayEffects two_way_anova(const Levels& first, const Levels& second,
                            const std::vector<double>& values);

}  // namespace starquake
