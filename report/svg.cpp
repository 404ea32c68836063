#include "report/svg.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "report/page.hpp"

namespace starquake {

double step_up_to(double value) {
  const double power = std::pow(10.0, std::floor(std::log10(value / 3)));
  return power * (value <= 6 * power ? 1 : value <= 12 * power ? 2 : 5);
}

std::string text_at(double x, double y, const char* anchor, const std::string& text) {
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>)", x, y, anchor,
                     escaped(text));
}

std::string segment(double x0, double y0, double x1, double y1, const char* colour, int width) {
  return fmt::format(R"(<path d="M{:.1f} {:.1f}L{:.1f} {:.1f}" stroke="{}" stroke-width="{}"/>)",
                     x0, y0, x1, y1, colour, width);
}

std::vector<double> ticks_between(double a, double b) {
  if (!(std::abs(b - a) > 1e-9 * std::abs(a))) return {a};
  const double step = step_up_to(std::abs(b - a));
  std::vector<double> ticks;
  for (auto n = std::llround(std::ceil(std::min(a, b) / step - 1e-9));
       static_cast<double>(n) <= std::max(a, b) / step + 1e-9; ++n)
    ticks.push_back(static_cast<double>(n) * step);
  return ticks;
}

}  // namespace starquake
