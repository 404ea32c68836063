#include "report/picture.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <numeric>

#include "report/bitmap.hpp"
#include "report/page.hpp"
#include "report/svg.hpp"

namespace starquake {
namespace {

constexpr double kImageLeft = 62;
constexpr double kImageTop = 14;
constexpr double kMostWidth = 700;
constexpr double kMostHeight = 560;
constexpr double kLeastSide = 130;
constexpr const char* kInk = "#1d2733";

Colours colours_of(ColourScale::Palette palette) {
  using Stops = std::array<std::array<int, 3>, 6>;
  // Both darken steadily, so they also read in grey.
  constexpr Stops kShaking{{{250, 250, 246},
                            {252, 232, 160},
                            {247, 172, 84},
                            {222, 92, 58},
                            {150, 32, 74},
                            {52, 12, 62}}};
  constexpr Stops kRock{{{250, 238, 170},
                         {168, 214, 140},
                         {84, 176, 160},
                         {52, 128, 164},
                         {52, 78, 138},
                         {40, 34, 84}}};
  // This one is palest in the middle.
  constexpr Stops kSigns{{{24, 64, 140},
                          {112, 160, 208},
                          {232, 238, 244},
                          {246, 234, 228},
                          {220, 132, 106},
                          {150, 24, 36}}};
  const Stops stops = std::array{kShaking, kRock, kSigns}[static_cast<int>(palette)];
  Colours colours{};
  for (int n = 0; n < 256; ++n) {
    const int stop = std::min(4, n / 51);
    for (int c = 0; c < 3; ++c)
      colours[n][c] = static_cast<std::uint8_t>(
          stops[stop][c] + (stops[stop + 1][c] - stops[stop][c]) * (n - 51 * stop) / 51);
  }
  return colours;
}

/// From 0 to 1.
double share_of(const ColourScale& scale, double value) {
  const double share = scale.is_logarithmic
                           ? std::log(value / scale.least) / std::log(scale.most / scale.least)
                           : (value - scale.least) / (scale.most - scale.least);
  return share > 0 ? std::min(share, 1.0) : 0;
}

std::vector<double> ticks_of(const ColourScale& scale) {
  if (!scale.is_logarithmic) return ticks_between(scale.least, scale.most);
  std::vector<double> ticks;
  for (auto power = static_cast<int>(std::floor(std::log10(scale.least)));
       power <= std::log10(scale.most); ++power) {
    for (const double digit : {1, 2, 5}) {
      const double tick = digit * std::pow(10.0, power);
      if (tick >= scale.least && tick <= scale.most) ticks.push_back(tick);
    }
  }
  return ticks;
}

std::string upright_text(double x, double y, const std::string& text) {
  return fmt::format(R"svg(<g transform="translate({:.1f} {:.1f}) rotate(-90)">{}</g>)svg", x, y,
                     text_at(0, 0, "middle", text));
}

class Plotter {
 public:
  explicit Plotter(const Picture& picture)
      : picture_(picture), colours_(colours_of(picture.scale.palette)) {
    const double across = std::abs(picture.across.to - picture.across.from);
    const double down = std::abs(picture.down.to - picture.down.from);
    const double scale = std::min(kMostWidth / across, kMostHeight / down);
    width_ = std::max(kLeastSide, scale * across);
    height_ = std::max(kLeastSide, scale * down);
    unit_ = std::max(across, down) >= 5000 ? 1000 : 1;
  }

  [[nodiscard]] std::string svg() const {
    std::string svg =
        fmt::format(R"(<svg class="picture" width="{0:.0f}" viewBox="0 0 {0:.0f} {1:.0f}">)",
                    kImageLeft + width_ + 120, kImageTop + height_ + 46);
    for (std::size_t n = 0; n < picture_.frames.size(); ++n) {
      std::vector<std::uint8_t> pixels;
      for (const float value : picture_.frames[n])
        pixels.push_back(static_cast<std::uint8_t>(255 * share_of(picture_.scale, value)));
      const std::string caption =
          picture_.captions.empty()
              ? ""
              : fmt::format(R"( data-caption="{}")", escaped(picture_.captions[n]));
      svg +=
          image(kImageLeft, width_, bitmap_url(pixels, picture_.across.pixels, colours_), caption);
    }
    if (!picture_.relief.empty())
      svg += std::ssize(picture_.relief) == picture_.across.pixels ? skyline() : shading();
    return svg + axes() + colour_bar() + markers() + "</svg>\n";
  }

 private:
  [[nodiscard]] double x_of(double value) const {
    return kImageLeft +
           width_ * (value - picture_.across.from) / (picture_.across.to - picture_.across.from);
  }
  [[nodiscard]] double y_of(double value) const {
    return kImageTop +
           height_ * (value - picture_.down.from) / (picture_.down.to - picture_.down.from);
  }

  [[nodiscard]] std::string image(double left, double width, const std::string& url,
                                  const std::string& more = "") const {
    return fmt::format(
        R"(<image x="{:.1f}" y="{}" width="{:.1f}" height="{:.1f}" preserveAspectRatio="none" href="{}"{}/>)"
        "\n",
        left, kImageTop, width, height_, url, more);
  }

  /// Darkens a map as light from its top left would, and tints its sea.
  [[nodiscard]] std::string shading() const {
    constexpr int kShades = 128;
    const int width = picture_.across.pixels;
    const int height = picture_.down.pixels;
    const auto depth = [&](int row, int column) {
      return picture_
          .relief[std::clamp(row, 0, height - 1) * width + std::clamp(column, 0, width - 1)]
          .depth;
    };
    const auto apart = [](const PictureAxis& axis) {
      return 2 * std::abs(axis.to - axis.from) / axis.pixels;
    };
    std::vector<std::uint8_t> pixels;
    for (int n = 0; n < width * height; ++n) {
      const auto [row, column] = std::div(n, width);
      const double away =
          (depth(row, column + 1) - depth(row, column - 1)) / apart(picture_.across) +
          (depth(row + 1, column) - depth(row - 1, column)) / apart(picture_.down);
      const double light = 0.93 - (away > 0 ? 0.24 : 0.07) * std::tanh(3 * away);
      pixels.push_back(static_cast<std::uint8_t>((picture_.relief[n].is_wet ? kShades : 0) +
                                                 light * (kShades - 1)));
    }
    Colours colours{};
    for (int n = 0; n < 2 * kShades; ++n) {
      const std::array tint = n < kShades ? std::array{1.0, 1.0, 1.0} : std::array{0.82, 0.92, 1.0};
      for (int c = 0; c < 3; ++c)
        colours[n][c] = static_cast<std::uint8_t>(tint[c] * 255 * (n % kShades) / (kShades - 1));
    }
    return image(kImageLeft, width_, bitmap_url(pixels, width, colours),
                 R"( class="relief" style="mix-blend-mode: multiply")");
  }

  /// Covers what lies above a section's ground. Waves show through its sea.
  [[nodiscard]] std::string skyline() const {
    const auto line = [&](bool over_sea) {
      std::string points;
      for (int n = 0; n <= 2 * picture_.across.pixels; ++n) {
        const Relief& here = picture_.relief[std::min(n / 2, picture_.across.pixels - 1)];
        if (n % 2 == 0 && n % (2 * picture_.across.pixels) != 0) continue;
        points +=
            fmt::format("{:.1f},{:.1f} ", kImageLeft + width_ * n / (2 * picture_.across.pixels),
                        y_of(over_sea && here.is_wet ? 0 : here.depth));
      }
      return points;
    };
    const std::string corners =
        fmt::format("{0:.1f},{1} {2},{1}", kImageLeft + width_, kImageTop, kImageLeft);
    const bool shows_waves = picture_.scale.palette == ColourScale::Palette::shaking;
    return fmt::format(
        R"(<polygon class="sea" points="{0}{2}" fill="#a8d4f0" opacity="{3}"/><polygon class="air" points="{1}{2}" fill="#fff"/><polyline points="{0}" fill="none" stroke="{4}"/>)",
        line(false), line(true), corners, shows_waves ? 0.3 : 1, kInk);
  }

  [[nodiscard]] std::string axes() const {
    const double bottom = kImageTop + height_;
    std::string svg = fmt::format(
        R"(<rect x="{}" y="{}" width="{:.1f}" height="{:.1f}" fill="none" stroke="{}"/>)",
        kImageLeft, kImageTop, width_, height_, kInk);
    for (const double tick : ticks_between(picture_.across.from, picture_.across.to)) {
      svg += segment(x_of(tick), bottom, x_of(tick), bottom + 5, kInk, 1) +
             text_at(x_of(tick), bottom + 19, "middle", fmt::format("{:g}", tick / unit_));
    }
    for (const double tick : ticks_between(picture_.down.from, picture_.down.to)) {
      svg += segment(kImageLeft - 5, y_of(tick), kImageLeft, y_of(tick), kInk, 1) +
             text_at(kImageLeft - 8, y_of(tick) + 4, "end", fmt::format("{:g}", tick / unit_));
    }
    const char* unit = unit_ > 1 ? " (km)" : " (m)";
    return svg +
           text_at(kImageLeft + width_ / 2, bottom + 39, "middle", picture_.across.label + unit) +
           upright_text(14, kImageTop + height_ / 2, picture_.down.label + unit);
  }

  [[nodiscard]] std::string colour_bar() const {
    if (picture_.scale.label.empty()) return "";
    const double left = kImageLeft + width_ + 14;
    std::vector<std::uint8_t> ramp(256);
    std::iota(ramp.rbegin(), ramp.rend(), 0);
    std::string svg = image(left, 14, bitmap_url(ramp, 1, colours_));
    for (const double tick : ticks_of(picture_.scale)) {
      const double y = kImageTop + height_ * (1 - share_of(picture_.scale, tick));
      svg += segment(left + 14, y, left + 18, y, kInk, 1) +
             text_at(left + 21, y + 4, "start", fmt::format("{:.6g}", tick));
    }
    return svg + upright_text(left + 92, kImageTop + height_ / 2, picture_.scale.label);
  }

  [[nodiscard]] std::string markers() const {
    constexpr std::size_t kMostInFull = 40;
    const auto count = [&](bool sources) {
      return static_cast<std::size_t>(
          std::count_if(picture_.markers.begin(), picture_.markers.end(),
                        [&](const Marker& marker) { return marker.is_source == sources; }));
    };
    const std::array crowded{count(false) > kMostInFull, count(true) > kMostInFull};
    std::string svg;
    for (const auto& [at, is_source, label] : picture_.markers) {
      const bool is_small = crowded[is_source ? 1 : 0] && (!is_source || label.empty());
      const char* shape =
          is_source ? "M0-11 3-4 10-3 5 2 6 9 0 5-6 9-5 2-10-3-3-4Z" : "M0-7 6 4-6 4Z";
      svg += fmt::format(
          R"svg(<path class="{}" transform="translate({:.1f} {:.1f}) scale({})" d="{}"><title>{}</title></path>)svg",
          is_source ? "source" : "station", x_of(at[0]), y_of(at[1]), is_small ? 0.35 : 1, shape,
          escaped(label));
      if (!is_small && !is_source)
        svg += R"(<g class="halo">)" + text_at(x_of(at[0]), y_of(at[1]) + 18, "middle", label) +
               "</g>";
    }
    return svg;
  }

  const Picture& picture_;
  Colours colours_;
  double width_;
  double height_;
  double unit_;  // m
};

}  // namespace

extern const char* const kAnimationScript;

std::string picture_plot(const Picture& picture) {
  if (picture.frames.size() == 1) {
    return (picture.captions.empty() ? "" : "<p>" + escaped(picture.captions[0]) + "</p>\n") +
           Plotter(picture).svg();
  }
  return fmt::format(R"(<div id="animation">{}<p><button id="play">Pause</button>
<input id="frame" type="range" value="0" max="{}" aria-label="frame"> <span id="caption"></span></p></div>
<script>
{}</script>
)",
                     Plotter(picture).svg(), picture.frames.size() - 1, kAnimationScript);
}

}  // namespace starquake
