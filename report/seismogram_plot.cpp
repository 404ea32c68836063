#include "report/seismogram_plot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "report/plots.hpp"
#include "report/svg.hpp"

namespace starquake {
namespace {

constexpr std::size_t kMostApart = 16;
constexpr std::size_t kMostShown = 64;
constexpr double kPanelLeft = 130;
constexpr double kPanelTop = 30;
constexpr double kPanelPitch = 295;

/// The channels share the room of three panels.
double panel_pitch(const Seismogram& seismogram) {
  return 3 * kPanelPitch / static_cast<double>(seismogram.channels.size());
}

double panel_width(const Seismogram& seismogram) { return panel_pitch(seismogram) - 15; }

double peak_of(const Seismogram& seismogram) {
  double peak = 0;
  for (const Channel& channel : seismogram.channels) {
    for (const double value : channel.samples) peak = std::max(peak, std::abs(value));
  }
  return peak;
}

/// It keeps the lowest and the highest sample of each pixel.
std::string wiggle(const std::vector<float>& samples, double left, double width, double middle,
                   double gain, const char* colour) {
  const auto count = std::ssize(samples);
  const auto stride = static_cast<std::ptrdiff_t>(std::ceil(static_cast<double>(count) / width));
  std::string points;
  const auto add = [&](auto sample) {
    points +=
        fmt::format("{:.1f},{:.1f} ",
                    left + width * (sample - samples.begin()) / std::max<double>(1, count - 1),
                    middle - gain * *sample);
  };
  for (std::ptrdiff_t first = 0; first < count; first += stride) {
    const auto [low, high] = std::minmax_element(samples.begin() + first,
                                                 samples.begin() + std::min(count, first + stride));
    add(std::min(low, high));
    if (low != high) add(std::max(low, high));
  }
  return fmt::format(R"(<polyline stroke="{}" points="{}"/>)"
                     "\n",
                     colour, points);
}

std::string time_axes(const Seismogram& seismogram, double bottom) {
  const double end = seismogram.time(std::max<std::size_t>(1, seismogram.samples() - 1));
  const double width = panel_width(seismogram);
  const auto channels = std::ssize(seismogram.channels);
  std::string svg;
  for (int c = 0; c < channels; ++c) {
    const double left = kPanelLeft + c * panel_pitch(seismogram);
    svg += text_at(left + width / 2, 14, "middle",
                   seismogram.channels[c].name +
                       (channels != 3 ? "" : std::array{" (north)", " (east)", " (down)"}[c]));
    svg += text_at(left + width / 2, bottom + 34, "middle", "time (s)");
    for (const double tick : ticks_between(seismogram.start, end)) {
      const double x = left + width * (tick - seismogram.start) / (end - seismogram.start);
      svg += segment(x, kPanelTop - 6, x, bottom, "#dde3ea", 1) +
             text_at(x, bottom + 16, "middle", fmt::format("{:g}", tick));
    }
  }
  return svg;
}

}  // namespace

SeismogramPlot seismogram_plot(const Scenario& scenario,
                               const std::vector<Seismogram>& seismograms) {
  const Vec3 source = scenario.hypocentre().position;
  const auto distance = [&](std::size_t n) {
    const Vec3& at = scenario.receivers[n].position;
    return std::hypot(at[0] - source[0], at[1] - source[1]);
  };
  std::vector<std::size_t> order(seismograms.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](std::size_t a, std::size_t b) { return distance(a) < distance(b); });

  const std::size_t shown = std::min(order.size(), kMostShown);
  const bool is_section = shown > kMostApart;
  const double pitch = is_section ? 14 : 52;
  const double bottom = kPanelTop + pitch * static_cast<double>(shown);
  const char* unit = names_of(scenario.output.quantity).unit;
  std::string svg = fmt::format(R"(<svg class="traces" viewBox="0 0 1110 {:.0f}">)", bottom + 42) +
                    time_axes(seismograms[0], bottom);
  for (std::size_t row = 0; row < shown; ++row) {
    const std::size_t n = order[row * (order.size() - 1) / std::max<std::size_t>(1, shown - 1)];
    const double middle = kPanelTop + pitch * (static_cast<double>(row) + 0.5);
    const double peak = peak_of(seismograms[n]);
    for (int c = 0; c < scenario.output.components(); ++c) {
      svg += wiggle(seismograms[n].channels[c].samples,
                    kPanelLeft + c * panel_pitch(seismograms[n]), panel_width(seismograms[n]),
                    middle, peak > 0 ? (is_section ? 1 : 0.48) * pitch / peak : 0, kColours[c]);
    }
    svg += text_at(0, middle + 4, "start", fmt::format("{:.10}", seismograms[n].name));
    svg += text_at(kPanelLeft - 6, middle + 4, "end",
                   distance(n) < 1e3 ? fmt::format("{:.3g} m", distance(n))
                                     : fmt::format("{:.3g} km", distance(n) / 1e3));
    svg += text_at(1108, middle + 4, "end", fmt::format("{:.3g} {}", peak, unit));
  }
  return {
      fmt::format("The {} at {}, by distance from the epicentre. Each row is scaled to the peak on "
                  "its right.",
                  names_of(scenario.output.quantity).name,
                  shown < order.size() ? fmt::format("{} of the {} receivers", shown, order.size())
                                       : "each receiver"),
      svg + "</svg>\n"};
}

}  // namespace starquake
