#include "report/gradient_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "mesh/grid.hpp"
#include "report/page.hpp"
#include "report/picture.hpp"
#include "support/text/anonymous.hpp"
#include "support/text/sizes.hpp"

namespace starquake {
namespace {

constexpr int kMostPixels = 300;

/// Values on the samples of a cube.
class Volume {
 public:
  Volume(Samples samples, std::span<const float> values)
      : samples_(std::move(samples)), values_(values) {
    for (int axis = 0; axis < 3; ++axis)
      all_.count[axis] = static_cast<int>(samples_.axes[axis].size());
    // Every few samples show which part has values, and where most of them lie.
    std::array<std::vector<double>, 3> sums;
    NodeBox seen;
    std::array<int, 3> apart{};
    for (int axis = 0; axis < 3; ++axis) {
      apart[axis] = divide_up(all_.count[axis], kMostPixels / 4);
      sums[axis].resize(seen.count[axis] = divide_up(all_.count[axis], apart[axis]));
    }
    seen.for_each([&](int i, int j, int k) {
      const double size =
          std::sqrt(std::abs(values_[all_.place(i * apart[0], j * apart[1], k * apart[2])]));
      sums[0][i] += size;
      sums[1][j] += size;
      sums[2][k] += size;
    });
    for (int axis = 0; axis < 3; ++axis) {
      std::vector<double>& own = sums[axis];
      std::partial_sum(own.begin(), own.end(), own.begin());
      const auto index = [&](auto place) {
        return apart[axis] * static_cast<int>(place - own.begin());
      };
      const int last = all_.count[axis] - 1;
      middle_[axis] = index(std::ranges::lower_bound(own, own.back() / 2));
      ends_[axis] = {0, last};
      if (own.back() == 0) continue;
      ends_[axis] = {
          std::max(0, index(std::ranges::upper_bound(own, 0.0)) - apart[axis]),
          std::min(last, index(std::ranges::lower_bound(own, own.back())) + apart[axis])};
    }
  }

  /// Through the middle of its values, across an axis.
  void add_slice(Page& page, int cut, ColourScale::Palette palette,
                 const std::string& label) const {
    const std::array axes{cut == 1 ? 0 : 1, cut == 2 ? 0 : 2};
    Picture picture{axis_of(axes[0]), axis_of(axes[1])};
    if (cut == 2) std::swap(picture.down.from, picture.down.to);
    std::vector<float>& frame = picture.frames.emplace_back();
    const std::vector<int> columns = samples_at(axes[0], picture.across);
    std::array<int, 3> at = middle_;
    for (const int row : samples_at(axes[1], picture.down)) {
      for (const int column : columns) {
        at[axes[0]] = column;
        at[axes[1]] = row;
        frame.push_back(values_[all_.place(at[0], at[1], at[2])]);
      }
    }
    // Those at sources and receivers would drown the rest.
    std::vector<float> sizes(frame.size());
    std::ranges::transform(frame, sizes.begin(), [](float value) { return std::abs(value); });
    const auto top = sizes.begin() + static_cast<std::ptrdiff_t>(sizes.size() * 99 / 100);
    std::ranges::nth_element(sizes, top);
    const double most = *top > 0 ? *top : 1;
    const bool has_signs = palette == ColourScale::Palette::signs;
    picture.scale = {palette, has_signs ? -most : most / 1e3, most, !has_signs, label};
    page.paragraph(fmt::format("At {} = {:.8g} {}.", name_of(cut), samples_.axes[cut][middle_[cut]],
                               is_angle(cut) ? "degrees" : "m"));
    page.markup(picture_plot(picture));
  }

 private:
  [[nodiscard]] bool is_angle(int axis) const {
    return samples_.kind == Samples::Kind::geographic && axis < 2;
  }
  [[nodiscard]] const char* name_of(int axis) const {
    return (is_angle(axis) ? std::array{"latitude", "longitude", ""}
            : samples_.kind == Samples::Kind::map
                ? std::array{"northing", "easting", "depth"}
                : std::array{"x, north", "y, east", "depth"})[axis];
  }
  /// Angles count roughly, from the first sample that is shown.
  [[nodiscard]] double metres_at(int axis, int sample) const {
    constexpr double kMetresPerDegree = 111'195;
    const std::vector<double>& at = samples_.axes[axis];
    if (!is_angle(axis)) return at[sample];
    const double narrowing =
        axis == 0 ? 1 : std::cos(samples_.axes[0][middle_[0]] * std::numbers::pi / 180);
    return (at[sample] - at[ends_[axis][0]]) * kMetresPerDegree * narrowing;
  }
  [[nodiscard]] PictureAxis axis_of(int axis) const {
    const auto [first, last] = ends_[axis];
    const double from = metres_at(axis, first);
    const double to = metres_at(axis, last);
    const double margin = to > from ? (to - from) / (last - first) / 2 : 1;
    return {is_angle(axis)
                ? fmt::format("from {} {:.4f}", name_of(axis), samples_.axes[axis][first])
                : name_of(axis),
            from - margin, to + margin, std::min(kMostPixels, last - first + 1)};
  }
  /// The nearest to each pixel.
  [[nodiscard]] std::vector<int> samples_at(int axis, const PictureAxis& shown) const {
    std::vector<int> all;
    int sample = ends_[axis][0];
    for (int pixel = 0; pixel < shown.pixels; ++pixel) {
      const double at = std::min(shown.from, shown.to) +
                        std::abs(shown.to - shown.from) * (pixel + 0.5) / shown.pixels;
      while (sample < ends_[axis][1] &&
             metres_at(axis, sample) + metres_at(axis, sample + 1) < 2 * at)
        ++sample;
      all.push_back(sample);
    }
    if (shown.to < shown.from) std::ranges::reverse(all);
    return all;
  }

  Samples samples_;
  std::span<const float> values_;
  NodeBox all_;
  std::array<int, 3> middle_{};
  std::array<std::array<int, 2>, 3> ends_{};  // the first and the last sample that are shown
};

void add_volume(Page& page, const Domain& domain, const Volume& volume,
                ColourScale::Palette palette, const std::string& label) {
  volume.add_slice(page, domain.nodes[0] >= domain.nodes[1] ? 1 : 0, palette, label);
  volume.add_slice(page, 2, palette, label);
}

void add_layers(Page& page, const ModelSamples& samples, const Gradient& gradient) {
  constexpr std::size_t kMostRows = 200;
  Table table{{"top in m"}};
  const std::vector<double>& tops = samples[0].axes[2];
  for (std::size_t layer = 0; layer < std::min(tops.size(), kMostRows); ++layer)
    table.rows.push_back({fmt::format("{:g}", tops[layer])});
  for (std::size_t p = 0; p < kSampled; ++p) {
    if (samples[p].kind == Samples::Kind::none) continue;
    table.header.push_back(fmt::format("by {}", kSampledNames[p]));
    for (std::size_t layer = 0; layer < table.rows.size(); ++layer)
      table.rows[layer].push_back(fmt::format("{:.4g}", gradient.by_samples[p][layer]));
  }
  page.heading("By the layers");
  page.table(table);
}

}  // namespace

std::string gradient_page(const Scenario& scenario, const Gradient& gradient, const Facts& facts,
                          const Warnings& warnings) {
  const Domain& domain = scenario.domain;
  Page page("starquake: " + std::filesystem::path(domain.place.file).filename().string());
  page.finding(
      fmt::format("The misfit is {:.6g}, over {}. It falls where the model is lowered in red parts "
                  "and raised in blue ones.",
                  gradient.misfit(), counted(std::ssize(gradient.misfits), "shot")));
  page.warnings(warnings);
  const ModelSamples samples = scenario.medium->samples();
  if (samples[0].kind == Samples::Kind::layers) add_layers(page, samples, gradient);
  for (std::size_t p = 0; p < kSampled; ++p) {
    if (!samples[p].is_cube()) continue;
    page.heading(fmt::format("By {}", kSampledNames[p]));
    add_volume(page, domain, {samples[p], gradient.by_samples[p]}, ColourScale::Palette::signs,
               "for each sample");
  }
  Samples nodes{Samples::Kind::local};
  for (int axis = 0; axis < 3; ++axis) {
    for (int node = 0; node < domain.nodes[axis]; ++node)
      nodes.axes[axis].push_back(domain.position(axis, node));
  }
  page.heading("The illumination");
  add_volume(page, domain, {nodes, gradient.illumination}, ColourScale::Palette::shaking,
             fmt::format("({})² s", names_of(scenario.output.field()).unit));
  Table table;
  for (const auto& [label, value] : facts) table.rows.push_back({label, anonymous(value)});
  page.heading("The run");
  page.table(table);
  return page.html();
}

}  // namespace starquake
