#include "formats/topography/elevation_model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "formats/topography/excerpt.hpp"

namespace starquake {
namespace {

/// The mean along an axis, in m.
double spacing_of(const HeightGrid& grid, const Placement& placement, int axis) {
  const std::vector<double>& at = grid.axes[axis];
  return placement.metres()[axis] * (at.back() - at.front()) / (at.size() - 1.0);
}

class GriddedElevations final : public ElevationModel {
 public:
  GriddedElevations(Placement placement, Excerpt excerpt)
      : placement_(std::move(placement)),
        grid_(std::move(excerpt.grid)),
        low_(excerpt.low),
        high_(excerpt.high) {
    grid_.fill_voids(placement_.metres());
  }

  [[nodiscard]] double at(const Vec2& point) const override {
    Vec2 there = placement_.to_axes(point);
    for (const int axis : {0, 1})
      there[axis] = std::fmin(std::fmax(there[axis], low_[axis]), high_[axis]);
    return grid_.interpolate(there);
  }

  [[nodiscard]] double spacing() const override {
    return std::min(spacing_of(grid_, placement_, 0), spacing_of(grid_, placement_, 1));
  }

 private:
  Placement placement_;
  HeightGrid grid_;
  Vec2 low_;
  Vec2 high_;
};

/// Of the window's area, by the nearest blocks at many points.
double void_share(const Excerpt& excerpt, const Placement& placement, const MapWindow& window) {
  constexpr int kPoints = 251;
  const auto nearest = [&](int axis, const Vec2& there) {
    const std::vector<double>& at = excerpt.grid.axes[axis];
    const auto above = std::upper_bound(at.begin() + 1, at.end() - 1, there[axis]);
    return above - at.begin() - (there[axis] - above[-1] < *above - there[axis] ? 1 : 0);
  };
  double sum = 0;
  for (int i = 0; i < kPoints; ++i) {
    for (int j = 0; j < kPoints; ++j) {
      const Vec2 there =
          placement.to_axes({std::lerp(window.low[0], window.high[0], (i + 0.5) / kPoints),
                             std::lerp(window.low[1], window.high[1], (j + 0.5) / kPoints)});
      sum += excerpt.void_shares[nearest(0, there) * excerpt.grid.columns() + nearest(1, there)];
    }
  }
  return sum / kPoints / kPoints;
}

/// Refuses a window that is mostly void, and warns of any other void that bears on the ground.
void judge_voids(const ElevationFile& file, const Excerpt& excerpt, const Placement& placement,
                 const MapWindow& window, Warnings& warnings) {
  const HeightGrid& grid = excerpt.grid;
  if (std::ranges::max(excerpt.void_shares) == 0) return;
  const double share = void_share(excerpt, placement, window);
  if (share > 0.5 ||
      std::ranges::all_of(grid.heights, [](double height) { return std::isnan(height); })) {
    file.refuse(fmt::format(
        "it is void in {:.0f}% of the domain. Use a model that has data there, such as GEBCO at "
        "sea, or fill the voids first, as with gdal_fillnodata.",
        100 * share));
  }
  const double reach =
      window.margin + 2 * std::max(spacing_of(grid, placement, 0), spacing_of(grid, placement, 1));
  const auto is_near = [&](const Vec2& point, int axis) {
    return point[axis] > window.low[axis] - reach && point[axis] < window.high[axis] + reach;
  };
  Bounds bounds;
  for (std::size_t block = 0; block < grid.heights.size(); ++block) {
    if (excerpt.void_shares[block] == 0) continue;
    const Vec2 point = placement.to_case(
        {grid.axes[0][block / grid.columns()], grid.axes[1][block % grid.columns()]});
    if (is_near(point, 0) && is_near(point, 1)) bounds.include(point);
  }
  if (bounds.low[0] > bounds.high[0]) return;
  warnings.push_back(Place{file.name}.describe(
      fmt::format("voids take up {}% of the domain, and are filled smoothly. They lie within x = "
                  "[{}, {}] and y = [{}, {}] m.",
                  share < 1e-3 ? "less than 0.1" : fmt::format("{:.1f}", 100 * share),
                  std::lround(bounds.low[0]), std::lround(bounds.high[0]),
                  std::lround(bounds.low[1]), std::lround(bounds.high[1]))));
}

}  // namespace

std::unique_ptr<ElevationModel> read_elevations(const TopographyKeys& keys, const Frame& frame,
                                                const MapWindow& window, Warnings& warnings) {
  const std::unique_ptr<ElevationFile> file = open_elevation_file(keys, frame);
  Placement placement(*file, keys, frame,
                      {(window.low[0] + window.high[0]) / 2, (window.low[1] + window.high[1]) / 2});
  const double unit = read_unit(keys.units, Dimension::length).value_or(file->unit.value_or(1));
  Excerpt excerpt = read_excerpt(*file, placement, window, file->points_down ? -unit : unit);
  judge_voids(*file, excerpt, placement, window, warnings);
  return std::make_unique<GriddedElevations>(std::move(placement), std::move(excerpt));
}

}  // namespace starquake
