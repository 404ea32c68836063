#include "report/run_pictures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "formats/seismograms/snapshot_file.hpp"
#include "support/text/sizes.hpp"

namespace starquake {
namespace {

constexpr int kStillPixels = 500;
constexpr int kMovingPixels = 200;
constexpr int kMostFrames = 80;
constexpr std::size_t kMostMarkers = 1500;

/// A plane of the domain as a picture shows it: maps have north up, and sections depth down.
class Plane {
 public:
  Plane(const Domain& domain, int cut, int most_pixels)
      : domain_(domain), axes_{cut == 1 ? 0 : 1, cut == 2 ? 0 : 2} {
    for (const int n : {0, 1}) pixels_[n] = std::min(most_pixels, domain.nodes[axes_[n]]);
  }

  [[nodiscard]] Picture blank() const {
    const auto axis = [&](int n) {
      const int own = axes_[n];
      PictureAxis shown{std::array{"x, north", "y, east", "depth"}[own],
                        domain_.position(own, -0.5),
                        domain_.position(own, domain_.nodes[own] - 0.5), pixels_[n]};
      if (is_flipped(n)) std::swap(shown.from, shown.to);
      return shown;
    };
    return {axis(0), axis(1)};
  }

  /// value(node) for each pixel; the node's index across the plane is 0.
  template <class Value>
  [[nodiscard]] std::vector<float> frame(const Value& value) const {
    std::vector<float> values;
    std::array<int, 3> node{};
    for (int row = 0; row < pixels_[1]; ++row) {
      node[axes_[1]] = node_of(1, row);
      for (int column = 0; column < pixels_[0]; ++column) {
        node[axes_[0]] = node_of(0, column);
        values.push_back(static_cast<float>(value(node)));
      }
    }
    return values;
  }

  /// `across` is where a section lies on the axis that it cuts.
  [[nodiscard]] std::vector<Relief> relief(double across = 0) const {
    std::vector<Relief> all;
    const bool is_map = axes_[1] == 0;
    for (int n = 0; domain_.terrain && n < pixels_[0] * (is_map ? pixels_[1] : 1); ++n) {
      Vec2 point{across, across};
      point[axes_[0]] = domain_.position(axes_[0], node_of(0, n % pixels_[0]));
      if (is_map) point[0] = domain_.position(0, node_of(1, n / pixels_[0]));
      all.push_back({domain_.terrain->ground.depth_at(point), domain_.terrain->is_wet(point)});
    }
    return all;
  }

  /// Of very many, an even choice.
  [[nodiscard]] std::vector<Marker> markers(const Scenario& scenario, bool with_receivers) const {
    std::vector<Marker> markers;
    const auto add = [&](const Vec3& at, bool is_source, const std::string& label) {
      markers.push_back({{at[axes_[0]], at[axes_[1]]}, is_source, label});
    };
    const std::vector<Source>& sources = scenario.sources;
    const std::vector<Receiver>& receivers = scenario.receivers;
    for (std::size_t n = 0; n < sources.size(); n += divide_up(sources.size(), kMostMarkers))
      add(sources[n].position, true, "");
    for (std::size_t n = 0; with_receivers && n < receivers.size();
         n += divide_up(receivers.size(), kMostMarkers)) {
      if (!scenario.domain.outside_along(receivers[n].position))
        add(receivers[n].position, false, receivers[n].name);
    }
    add(scenario.hypocentre().position, true, "hypocentre");
    return markers;
  }

 private:
  [[nodiscard]] bool is_flipped(int n) const { return n == 1 && axes_[1] == 0; }
  [[nodiscard]] int node_of(int n, int pixel) const {
    return static_cast<int>(((is_flipped(n) ? pixels_[n] - 1 - pixel : pixel) + 0.5) *
                            domain_.nodes[axes_[n]] / pixels_[n]);
  }

  const Domain& domain_;
  std::array<int, 2> axes_;  // across and down
  std::array<int, 2> pixels_{};
};

/// It spans the values, but no more than that ratio below the largest.
ColourScale shaking_scale(const std::vector<std::vector<float>>& frames, double most_ratio,
                          std::string label) {
  double least = HUGE_VAL;
  double most = 0;
  for (const std::vector<float>& frame : frames) {
    for (const double value : frame) {
      least = std::min(least, value);
      most = std::max(most, value);
    }
  }
  if (most == 0) most = 1;
  return {ColourScale::Palette::shaking, std::clamp(least, most / most_ratio, most / 3), most, true,
          std::move(label)};
}

}  // namespace

Picture model_section(const Scenario& scenario, const Vec2& through) {
  const Domain& domain = scenario.domain;
  const int cut = domain.nodes[0] > domain.nodes[1] ? 1 : 0;
  const Plane plane(domain, cut, kStillPixels);
  Picture picture = plane.blank();
  const SpeedRange speeds = scenario.physics->slow_speeds(scenario.medium->bounds());
  std::map<int, std::vector<Material>> columns;  // a cube is read column by column
  picture.frames = {plane.frame([&](const std::array<int, 3>& node) {
    const auto [column, fresh] = columns.try_emplace(node[1 - cut], domain.nodes[2]);
    Vec3 top{through[0], through[1], domain.corner[2]};
    top[1 - cut] = domain.position(1 - cut, node[1 - cut]);
    if (fresh)
      scenario.medium->sample({top, domain.spacing, {1, 1, domain.nodes[2]}}, column->second);
    return column->second[node[2]].*speeds.speed;
  })};
  picture.scale = {ColourScale::Palette::rock, 0.98 * speeds.least, 1.02 * speeds.most, false,
                   fmt::format("{} (m/s)", speeds.name)};
  picture.captions = {fmt::format("The section at {} = {:.6g} m, with the sources projected on it.",
                                  "xy"[cut], through[cut])};
  picture.markers = plane.markers(scenario, /*with_receivers=*/false);
  picture.relief = plane.relief(through[cut]);
  return picture;
}

Picture shaking_map(const Scenario& scenario, const PeakMotion& peaks) {
  const Plane plane(scenario.domain, 2, kStillPixels);
  Picture picture = plane.blank();
  picture.frames = {plane.frame([&](const std::array<int, 3>& node) {
    return peaks.velocity.empty()
               ? 0
               : peaks.velocity[std::size_t{1} * node[0] * scenario.domain.nodes[1] + node[1]];
  })};
  picture.scale = shaking_scale(picture.frames, 100,
                                peaks.velocity.empty() ? "" : "peak horizontal velocity (m/s)");
  picture.markers = plane.markers(scenario, /*with_receivers=*/true);
  picture.relief = plane.relief();
  return picture;
}

Picture animation(const Scenario& scenario, const NetcdfFile& file) {
  const std::vector<View>& views = scenario.output.snapshots.views;
  // Motion shows best at the surface. A pressure is 0 there, and a terrain's is no level of a
  // volume, so theirs is cut along y.
  const bool is_pressure = scenario.output.shows_pressure();
  const auto liked = std::find_if(views.begin(), views.end(), [&](const View& view) {
    return is_pressure
               ? view.across != 2 || view.first[2] > 0
               : view.follows_ground || (!scenario.domain.terrain && view.across.value_or(2) == 2 &&
                                         view.first[2] == 0);
  });
  const std::size_t chosen = liked == views.end() ? 0 : liked - views.begin();
  const View& view = views[chosen];
  const Domain& domain = scenario.domain;
  const int cut = view.across.value_or(is_pressure || domain.terrain ? 1 : 2);
  const int shift =
      view.across || cut == 2
          ? 0
          : static_cast<int>(std::lround((scenario.hypocentre().position[1] - domain.corner[1]) /
                                         domain.spacing));
  const Plane plane(scenario.domain, cut, kMovingPixels);
  const double across = domain.position(cut, view.first[cut] + shift);
  const std::string where =
      view.follows_ground ? "on the ground" : fmt::format("at {} = {:g} m", "xyz"[cut], across);

  Picture picture = plane.blank();
  const int frames = scenario.output.snapshots.frames;
  for (int frame = 0; frame < frames; frame += divide_up(frames, kMostFrames)) {
    int level = -1;
    std::array<std::vector<float>, 3> field;
    picture.frames.push_back(plane.frame([&](const std::array<int, 3>& node) {
      for (int c = 0; c < scenario.output.shown_components() && level != node[2]; ++c)
        field[c] = read_snapshot_level(file, scenario, frame, chosen, c, node[2]);
      level = node[2];
      const std::size_t at = std::size_t{1} * node[0] * view.count[1] + node[1] + shift;
      return is_pressure ? std::abs(field[0][at])
                         : std::hypot(field[0][at], field[1][at], field[2][at]);
    }));
    picture.captions.push_back(
        fmt::format("t = {:.4g} s, {}", frame * scenario.output.snapshots.interval, where));
  }
  picture.scale = shaking_scale(
      picture.frames, 60, is_pressure ? "size of the pressure (Pa)" : "speed of the ground (m/s)");
  picture.markers = plane.markers(scenario, /*with_receivers=*/cut == 2);
  if (cut < 2 || view.follows_ground) picture.relief = plane.relief(across);
  return picture;
}

}  // namespace starquake
