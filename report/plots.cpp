#include "report/plots.hpp"

#include <fmt/format.h>

#include <cmath>

#include "report/page.hpp"
#include "report/svg.hpp"

namespace starquake {
namespace {

constexpr double kTiny = 1e-300;

}  // namespace

std::string bar_plot(const std::vector<Bar>& bars) {
  double longest = kTiny;
  for (const Bar& bar : bars) longest = std::max(longest, bar.value.value_or(Spread{}).most);
  const auto x = [&](double value) { return 1000 * value / longest; };

  std::string html = "<div class=\"bars\">\n";
  for (const Bar& bar : bars) {
    const Spread value = bar.value.value_or(Spread{});
    html += fmt::format(
        R"(<span>{}</span><svg viewBox="0 0 1000 18" preserveAspectRatio="none">{}{}</svg>)"
        "<span>{}</span>\n",
        escaped(bar.label), segment(0, 9, x(value.median), 9, kColours[bar.is_best ? 2 : 4], 18),
        segment(x(value.least), 9, x(value.most), 9, "#1d2733", 2), escaped(bar.caption));
  }
  return html + "</div>\n";
}

std::string line_plot(const std::string& axis, const std::vector<std::string>& ticks,
                      const std::vector<Line>& lines, std::string (*format)(double)) {
  constexpr double kLeft = 95;
  constexpr double kRight = 850;
  constexpr double kTop = 12;
  constexpr double kBottom = 290;
  double highest = kTiny;
  for (const Line& line : lines) {
    for (const auto& value : line.values)
      highest = std::max(highest, value.value_or(Spread{}).most);
  }
  const double step = step_up_to(highest);
  const int steps = static_cast<int>(std::ceil(highest / step));
  const auto x = [&](double tick) {
    return kLeft + (kRight - kLeft) * (tick + 0.5) / ticks.size();
  };
  const auto y = [&](double value) { return kBottom - (kBottom - kTop) * value / (steps * step); };

  std::string svg = R"(<svg class="lines" viewBox="0 0 860 340">)";
  for (int n = 0; n <= steps; ++n) {
    svg += segment(kLeft, y(n * step), kRight, y(n * step), "#dde3ea", 1);
    svg += text_at(kLeft - 8, y(n * step) + 4, "end", format(n * step));
  }
  for (int n = 0; n < std::ssize(ticks); ++n)
    svg += text_at(x(n), kBottom + 20, "middle", ticks[n]);
  svg += text_at((kLeft + kRight) / 2, kBottom + 42, "middle", axis);

  std::string legend = "<p class=\"legend\">";
  for (std::size_t index = 0; index < lines.size(); ++index) {
    const auto& [label, values] = lines[index];
    const char* colour = kColours[index % kColours.size()];
    legend +=
        fmt::format(R"(<span><i style="background:{}"></i>{}</span>)", colour, escaped(label));
    for (int n = 0; n < std::ssize(values); ++n) {
      if (!values[n]) continue;
      svg += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="4" fill="{}"/>)", x(n),
                         y(values[n]->median), colour);
      svg += segment(x(n), y(values[n]->least), x(n), y(values[n]->most), colour, 1);
      if (n > 0 && values[n - 1]) {
        svg += segment(x(n - 1), y(values[n - 1]->median), x(n), y(values[n]->median), colour, 2);
      }
    }
  }
  return svg + "</svg>\n" + (lines.size() > 1 ? legend + "</p>\n" : "");
}

}  // namespace starquake
