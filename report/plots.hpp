#pragma once

// Plots as markup for a Page. Labels are plain text, and axes start from zero.

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "support/numerics/spread.hpp"

namespace starquake {

/// Okabe and Ito's, which colour-blind readers tell apart, and a few more.
inline constexpr std::array kColours{"#0072b2", "#e69f00", "#009e73", "#cc79a7",
                                     "#56b4e9", "#d55e00", "#7a6fbe", "#8c8c1e",
                                     "#333333", "#a6761d", "#999999", "#882255"};

struct Bar {
  std::string label;
  std::optional<Spread> value;  // the median, with a line over the range
  std::string caption;
  bool is_best = false;
};

std::string bar_plot(const std::vector<Bar>& bars);

struct Line {
  std::string label;
  std::vector<std::optional<Spread>> values;  // at each tick
};

/// `format` gives the text of a value on the vertical axis.
std::string line_plot(const std::string& axis, const std::vector<std::string>& ticks,
                      const std::vector<Line>& lines, std::string (*format)(double));

}  // namespace starquake
