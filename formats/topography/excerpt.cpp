#include "formats/topography/excerpt.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace starquake {
namespace {

constexpr double kMostHeight = 12'000;  // m, up or down
constexpr double kMostKept = 250e6;
constexpr std::size_t kMostReadAtOnce = 1 << 22;

/// Of a rectangle's image, whose sides may bend.
template <class Map>
Bounds bounds_of(const Vec2& low, const Vec2& high, const Map& map) {
  constexpr double kParts = 32;
  Bounds bounds;
  for (int i = 0; i <= kParts; ++i) {
    for (int j = 0; j <= kParts; ++j)
      bounds.include(
          map({std::lerp(low[0], high[0], i / kParts), std::lerp(low[1], high[1], j / kParts)}));
  }
  return bounds;
}

/// The rows or the columns that are read, and the blocks that they are averaged in.
struct Lines {
  std::vector<int> index;  // in the file
  std::vector<double> at;
  std::vector<int> block;

  /// All of a file's. Longitudes that go around the globe come three times.
  Lines(const std::vector<double>& axis, double period) {
    const double step = axis[1] - axis[0];
    const bool is_closed = period > 0 && axis.front() + period - axis.back() < 1.5 * step;
    for (int turn = is_closed ? -1 : 0; turn <= (is_closed ? 1 : 0); ++turn) {
      for (int n = 0; n < std::ssize(axis); ++n) {
        if (is_closed && axis[n] > axis.front() + period - step / 4) break;
        index.push_back(n);
        at.push_back(axis[n] + turn * period);
      }
    }
  }

  /// An end sample stands for its own cell, or for `least` if that is more.
  [[nodiscard]] bool cover(double low, double high, double least) const {
    const auto reach = [&](double gap) { return std::max(0.501 * gap, least); };
    return at.size() > 1 && low >= at[0] - reach(at[1] - at[0]) &&
           high <= at.back() + reach(at.back() - at[at.size() - 2]);
  }

  /// Keeps that range and what cubics need around it, in blocks that are at most `width` wide.
  void keep(double low, double high, double width) {
    const auto place = [&](double value) {
      return std::ranges::lower_bound(at, value) - at.begin();
    };
    const auto begin = std::max<std::ptrdiff_t>(0, place(low - 2 * width) - 3);
    const auto end = std::min(std::ssize(at), place(high + 2 * width) + 3);
    index = {index.begin() + begin, index.begin() + end};
    at = {at.begin() + begin, at.begin() + end};
    width = std::min(width * (1 + 1e-6), (at.back() - at.front()) / 3);
    block = {0};
    for (std::size_t n = 1, first = 0; n < at.size(); ++n) {
      if (at[n] - at[first] + at[n] - at[n - 1] > width) first = n;
      block.push_back(block.back() + (first == n ? 1 : 0));
    }
  }

  [[nodiscard]] std::vector<int> block_sizes() const {
    std::vector<int> sizes(block.back() + 1);
    for (const int number : block) ++sizes[number];
    return sizes;
  }

  /// How many from the nth on follow each other within one piece of the file.
  [[nodiscard]] int run(std::size_t n, int piece, std::size_t most) const {
    std::size_t end = n + 1;
    while (end < std::min(index.size(), n + most) && index[end] == index[end - 1] + 1 &&
           index[end] % piece != 0)
      ++end;
    return static_cast<int>(end - n);
  }
};

std::array<Lines, 2> lines_for(const ElevationFile& file, const Placement& placement,
                               const MapWindow& window) {
  const auto to_axes = [&](const Vec2& point) { return placement.to_axes(point); };
  const double margin = window.margin;
  const Bounds needed = bounds_of(window.low, window.high, to_axes);
  const Bounds wanted = bounds_of({window.low[0] - margin, window.low[1] - margin},
                                  {window.high[0] + margin, window.high[1] + margin}, to_axes);
  std::array lines{Lines(file.axes[0], placement.period(0)),
                   Lines(file.axes[1], placement.period(1))};
  for (const int axis : {0, 1}) {
    const double finest = window.finest / placement.metres()[axis];
    if (std::isnormal(placement.metres()[axis]) &&
        lines[axis].cover(needed.low[axis], needed.high[axis], finest)) {
      lines[axis].keep(wanted.low[axis], wanted.high[axis], finest);
      continue;
    }
    const Bounds own = bounds_of({file.axes[0].front(), file.axes[1].front()},
                                 {file.axes[0].back(), file.axes[1].back()},
                                 [&](const Vec2& point) { return placement.to_north_east(point); });
    const Bounds domain = bounds_of(window.low, window.high, [&](const Vec2& point) {
      return placement.to_north_east(to_axes(point));
    });
    const auto extent = [](const Bounds& bounds) {
      return fmt::format("from {:.8g} to {:.8g} northward and from {:.8g} to {:.8g} eastward",
                         bounds.low[0], bounds.high[0], bounds.low[1], bounds.high[1]);
    };
    file.refuse(fmt::format(
        "it does not cover the domain: it runs {}, and on those axes the domain runs {}. {}",
        extent(own), extent(domain), placement.advice()));
  }
  return lines;
}

/// Files often mark their voids with these, and do not say so.
bool marks_void(double value, double unit) {
  constexpr double kAboveAllSummits = 9000;  // m
  const double size = std::abs(value);
  if (!(size < 1e30)) return true;
  return (size == 9999 || size == 32'767 || size == 32'768 || size == 99'999 || size == 999'999) &&
         (value < 0 || size * std::abs(unit) > kAboveAllSummits);
}

}  // namespace

Excerpt read_excerpt(ElevationFile& file, const Placement& placement, const MapWindow& window,
                     double unit) {
  const std::array<Lines, 2> lines = lines_for(file, placement, window);
  const Lines& rows = lines[0];
  const Lines& columns = lines[1];
  const std::array sizes{rows.block_sizes(), columns.block_sizes()};
  if (const double kept = 1.0 * sizes[0].size() * sizes[1].size(); kept > kMostKept)
    file.refuse(fmt::format("the domain needs {:.3g} of its samples; the limit is {:.3g}", kept,
                            kMostKept));
  Excerpt excerpt{.low = {rows.at.front(), columns.at.front()},
                  .high = {rows.at.back(), columns.at.back()}};
  HeightGrid& grid = excerpt.grid;
  for (const int axis : {0, 1}) {
    const Lines& own = lines[axis];
    grid.axes[axis].resize(sizes[axis].size());
    for (std::size_t n = 0; n < own.at.size(); ++n)
      grid.axes[axis][own.block[n]] += own.at[n] / sizes[axis][own.block[n]];
  }
  grid.heights.resize(grid.rows() * grid.columns());
  std::vector<float>& voids = excerpt.void_shares;
  voids.resize(grid.heights.size());

  std::vector<double> values;
  const auto add_box = [&](std::size_t top, std::size_t left, const ElevationFile::Index& count) {
    values.resize(std::size_t{1} * count[0] * count[1]);
    file.read({rows.index[top], columns.index[left]}, count, values);
    auto value = values.begin();
    for (std::size_t i = top; i < top + count[0]; ++i) {
      for (std::size_t j = left; j < left + count[1]; ++j, ++value) {
        const std::size_t block = rows.block[i] * grid.columns() + columns.block[j];
        if (marks_void(*value, unit)) {
          ++voids[block];
        } else if (std::abs(*value * unit) <= kMostHeight) {
          grid.heights[block] += *value * unit;
        } else {
          const Vec2 point = placement.to_case({rows.at[i], columns.at[j]});
          file.refuse(fmt::format(
              "{:g} m, at x = {:.0f} and y = {:.0f} m, is no elevation. If the values have another "
              "unit, set topography.units. If this one marks voids, the file must declare it.",
              *value * unit, point[0], point[1]));
        }
      }
    }
  };
  const std::size_t most_rows =
      1 + kMostReadAtOnce / std::min<std::size_t>(file.piece[1], columns.at.size());
  ElevationFile::Index count{};
  for (std::size_t top = 0; top < rows.at.size(); top += count[0]) {
    count[0] = rows.run(top, file.piece[0], most_rows);
    for (std::size_t left = 0; left < columns.at.size(); left += count[1]) {
      count[1] = columns.run(left, file.piece[1], kMostReadAtOnce);
      add_box(top, left, count);
    }
  }

  for (std::size_t block = 0; block < voids.size(); ++block) {
    const double size = 1.0 * sizes[0][block / grid.columns()] * sizes[1][block % grid.columns()];
    // On a slope, the mean of a block that lacks many samples is not the height at its centre.
    grid.heights[block] =
        voids[block] <= size / 4 ? grid.heights[block] / (size - voids[block]) : NAN;
    voids[block] = static_cast<float>(voids[block] / size);
  }
  return excerpt;
}

}  // namespace starquake
