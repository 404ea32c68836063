#include "scenario/medium/cube.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace starquake {
namespace {

constexpr double kCacheFloats = 12 << 20;
constexpr std::size_t kTileWidth = 64;
constexpr std::size_t kWidestTile = 2048;
constexpr double kMetresPerDegree = 111'195;

/// Water must not turn into slow rock, so what is not positive wins, as NaN does.
float blend(float a, float b, float share) {
  const float between = a + share * (b - a);
  return std::min(a, b) <= 0 && !std::isnan(between) ? std::min(a, b) : between;
}

/// That of one of the four columns around a point.
double share_of_corner(const Cube::Between& x, const Cube::Between& y, int corner) {
  return (corner / 2 == 0 ? 1.0 - x.share : x.share) * (corner % 2 == 0 ? 1.0 - y.share : y.share);
}

}  // namespace

Cube::Cube(std::unique_ptr<CubeFile> file, const Domain& domain)
    : file_(std::move(file)), domain_(domain) {
  if (file_->coordinates == CubeFile::Coordinates::geographic) {
    const double latitude = domain.frame.origin()->latitude * std::numbers::pi / 180;
    metres_per_unit_ = {kMetresPerDegree, kMetresPerDegree * std::max(0.01, std::cos(latitude)), 1};
  }
  const std::vector<double>& depths = file_->axes[2];
  const auto below = [&](double depth) {
    return static_cast<int>(std::upper_bound(depths.begin(), depths.end(), depth) - depths.begin());
  };
  first_level_ = std::max(0, below(domain.corner[2]) - 1);
  levels_ = std::min<int>(below(domain.end(2)) + 1, depths.size()) - first_level_;
  refuse_if_elsewhere();

  // The grid is filled plane by plane along x, so the cache should hold a few rows of tiles.
  const auto width = static_cast<int>(
      is_turned() ? kTileWidth : std::clamp(file_->chunk_width, kTileWidth, kWidestTile));
  const double across = std::min<double>(
      file_->axes[1].size(), 2 + width + domain.nodes[1] * domain.spacing / finest_spacing(1));
  const double row = std::ceil(across / width) * width;
  tile_size_ = {
      static_cast<int>(std::clamp<double>(kCacheFloats / (3 * row * levels_), 2, kTileWidth)),
      width};
  most_tiles_ = static_cast<std::size_t>(
      std::max(4.0, kCacheFloats / tile_size_[0] / tile_size_[1] / levels_));
}

bool Cube::is_turned() const {
  return file_->coordinates == CubeFile::Coordinates::projected ||
         (file_->coordinates == CubeFile::Coordinates::map && domain_.frame.is_turned());
}

void Cube::refuse_if_elsewhere() const {
  const auto& [north, east, depths] = file_->axes;
  if (depths.size() > 1 &&
      locate(2, std::clamp(depths[0], domain_.corner[2], domain_.end(2))).first < 0) {
    throw InputError({name()},
                     fmt::format("it reaches no node: its depths run from {:.8g} to "
                                 "{:.8g} m, and the domain's from {:.8g} to {:.8g} m",
                                 depths.front(), depths.back(), domain_.corner[2], domain_.end(2)));
  }
  // So many columns along each axis find any cube that is not far smaller than the domain.
  constexpr int kMostTried = 2000;
  const auto tried = [&](int axis) { return std::min(domain_.nodes[axis], kMostTried); };
  const auto position = [&](int axis, int n) {
    return domain_.position(axis, (domain_.nodes[axis] - 1.0) * n / std::max(1, tried(axis) - 1));
  };
  for (int i = 0; i < tried(0); ++i) {
    for (int j = 0; j < tried(1); ++j) {
      const Vec2 there = in_file({position(0, i), position(1, j)});
      if (locate(0, there[0]).first >= 0 && locate(1, there[1]).first >= 0) return;
    }
  }
  const Vec2 centre = in_file({position(0, tried(0) / 2), position(1, tried(1) / 2)});
  throw InputError(
      {name()},
      fmt::format("it reaches no node: it runs from {:.8g} to {:.8g} northward and from {:.8g} to "
                  "{:.8g} eastward, and on those axes the domain's centre is at {:.8g} and {:.8g}. "
                  "Check domain.origin and, for a cube on a map, model.crs.",
                  north.front(), north.back(), east.front(), east.back(), centre[0], centre[1]));
}

double Cube::finest_spacing(int axis) const {
  const auto along = [&](int own) {
    const std::vector<double>& at = file_->axes[own];
    const int end = own == 2 ? first_level_ + levels_ : static_cast<int>(at.size());
    double finest = HUGE_VAL;
    for (int n = own == 2 ? first_level_ : 0; n + 1 < end; ++n) {
      if (at[n + 1] > at[n]) finest = std::min(finest, at[n + 1] - at[n]);
    }
    return finest * metres_per_unit_[own];
  };
  return axis < 2 && is_turned() ? std::min(along(0), along(1)) : along(axis);
}

std::optional<std::vector<double>> Cube::coordinates(int axis) const {
  std::vector<double> all = file_->axes[axis];
  if (axis == 2 || file_->coordinates == CubeFile::Coordinates::local) return all;
  if (file_->coordinates == CubeFile::Coordinates::geographic || is_turned()) return std::nullopt;
  const double origin = in_file({0, 0})[axis];
  for (double& coordinate : all) coordinate -= origin;
  return all;
}

Cube::Between Cube::locate(int axis, double coordinate) const {
  const std::vector<double>& at = file_->axes[axis];
  const int last = static_cast<int>(at.size()) - 1;
  if (last == 0) return {0, 0};
  // An end sample stands for its own cell, and a range of the domain may have grown by a cell.
  const auto reaches = [&](double beyond, double gap) {
    return beyond <= std::max(gap / 2, domain_.spacing / metres_per_unit_[axis]);
  };
  if (!(coordinate > at[0])) return {reaches(at[0] - coordinate, at[1] - at[0]) ? 0 : -1, 0};
  if (coordinate >= at[last])
    return {reaches(coordinate - at[last], at[last] - at[last - 1]) ? last : -1, 0};
  const auto n =
      static_cast<int>(std::upper_bound(at.begin(), at.end(), coordinate) - at.begin()) - 1;
  const double share = (coordinate - at[n]) / (at[n + 1] - at[n]);
  constexpr double kRounding = 1e-6;
  if (share > 1 - kRounding) return {n + 1, 0};
  return {n, share < kRounding ? 0 : static_cast<float>(share)};
}

Cube::Between Cube::locate_depth(double depth) const {
  Between found = locate(2, std::clamp(depth, domain_.corner[2], domain_.end(2)));
  if (found.first >= 0) found.first -= first_level_;
  return found;
}

Samples Cube::samples() const {
  using From = CubeFile::Coordinates;
  const From from = file_->coordinates;
  Samples own{from == From::local        ? Samples::Kind::local
              : from == From::geographic ? Samples::Kind::geographic
                                         : Samples::Kind::map,
              file_->axes, file_->order};
  if (file_->closes_seam) own.axes[1].pop_back();
  return own;
}

void Cube::pull_back(const Vec2& point, std::span<const Between> depths, std::span<const double> by,
                     std::size_t property, SampleSums& sums) const {
  const Vec2 there = in_file(point);
  const Between x = locate(0, there[0]);
  const Between y = locate(1, there[1]);
  int begin = levels_;
  int end = 0;
  for (const Between& z : depths) {
    if (z.first < 0) continue;
    begin = std::min(begin, z.first);
    end = std::max(end, z.first + (z.share > 0 ? 2 : 1));
  }
  for (int corner = 0; corner < 4 && x.first >= 0 && y.first >= 0 && begin < end; ++corner) {
    const double share = share_of_corner(x, y, corner);
    if (share == 0) continue;
    const std::span<double> column = sums.at(property, x.first + corner / 2, y.first + corner % 2,
                                             first_level_ + begin, first_level_ + end);
    for (std::size_t n = 0; n < depths.size(); ++n) {
      const Between& z = depths[n];
      if (z.first < 0) continue;
      column[z.first - begin] += share * (1.0 - z.share) * by[n];
      if (z.share > 0) column[z.first + 1 - begin] += share * z.share * by[n];
    }
  }
}

Vec2 Cube::in_file(const Vec2& point) const {
  if (file_->coordinates == CubeFile::Coordinates::local) return point;
  if (file_->coordinates == CubeFile::Coordinates::map) return domain_.frame.to_map(point);
  const LatLon place = domain_.frame.to_geographic(point);
  if (file_->projection) return file_->projection->to_map(place);
  const double middle = (file_->axes[1].front() + file_->axes[1].back()) / 2;
  return {place.latitude, middle + std::remainder(place.longitude - middle, 360)};
}

CubeFile::Index Cube::count_from(const Key& first) const {
  return {std::min<int>(tile_size_[0], file_->axes[0].size() - first[0]),
          std::min<int>(tile_size_[1], file_->axes[1].size() - first[1]), levels_};
}

Cube::Tile Cube::find_or_add(const Key& first) const {
  const std::scoped_lock lock(mutex_);
  if (const auto known = tile_at_.find(first); known != tile_at_.end()) {
    tiles_.splice(tiles_.begin(), tiles_, known->second);
  } else {
    if (tiles_.size() == most_tiles_) {
      tile_at_.erase(tiles_.back().first);
      tiles_.pop_back();
    }
    tiles_.emplace_front(first, std::make_shared<TileValues>());
    tile_at_[first] = tiles_.begin();
  }
  return tiles_.front().second;
}

Cube::Tile Cube::tile(const Key& first) const {
  Tile own = find_or_add(first);
  const std::scoped_lock filling(own->mutex);
  if (!own->all.empty()) return own;
  const CubeFile::Index count = count_from(first);
  std::vector<float> values(std::size_t{1} * count[0] * count[1] * count[2]);
  std::unique_lock reading(file_mutex_, std::defer_lock);
  if (!file_->reads_side_by_side) reading.lock();
  try {
    file_->read({first[0], first[1], first_level_}, count, values);
  } catch (const InputError&) {
    file_->watch.require_unchanged();  // which would be the better explanation
    throw;
  }
  file_->watch.require_unchanged();
  own->all = std::move(values);
  return own;
}

const float* Cube::Reader::column(int i, int j) {
  const auto [rows, columns] = cube_.tile_size_;
  const Key first{i - i % rows, j - j % columns};
  auto& [key, tile] = held_[2 * (i / rows % 2) + j / columns % 2];
  if (!tile || key != first) tile = cube_.tile(first);
  key = first;
  return tile->all.data() +
         (std::ptrdiff_t{i - first[0]} * cube_.count_from(first)[1] + j - first[1]) * cube_.levels_;
}

std::optional<Cube::Top> Cube::Reader::top(const Vec2& point) {
  const Vec2 there = cube_.in_file(point);
  const Between x = cube_.locate(0, there[0]);
  const Between y = cube_.locate(1, there[1]);
  if (x.first < 0 || y.first < 0) return std::nullopt;
  const std::span depths = std::span(cube_.file_->axes[2]).subspan(cube_.first_level_);
  Top top{.last_zero = HUGE_VAL, .first_positive = -HUGE_VAL};
  for (int corner = 0; corner < 4; ++corner) {
    const double share = share_of_corner(x, y, corner);
    if (share == 0) continue;
    const std::span values(column(x.first + corner / 2, y.first + corner % 2), cube_.levels_);
    const std::size_t k =
        std::ranges::find_if(values, [](float value) { return value != 0 && !std::isnan(value); }) -
        values.begin();
    if (k == values.size()) return std::nullopt;
    const bool is_wet = k > 0 && values[k - 1] == 0;
    top.has_zeros = top.has_zeros || is_wet;
    top.floor += is_wet ? share * (depths[k - 1] + depths[k]) / 2 : 0;
    // Two samples in one place mark a jump, and a depth just above it has the first.
    const double last_zero =
        is_wet ? std::min(depths[k - 1], depths[k] - 1e-3 * cube_.domain_.spacing) : NAN;
    if (!std::isnan(top.last_zero) && !(last_zero >= top.last_zero)) top.last_zero = last_zero;
    top.first_positive = std::max(top.first_positive, depths[k]);
    if (k + 1 < depths.size()) top.gap = std::max(top.gap, depths[k + 1] - depths[k]);
  }
  return top;
}

void Cube::Reader::interpolate(const Vec2& point, std::span<const Between> depths,
                               std::span<float> values) {
  std::fill(values.begin(), values.end(), NAN);
  const Vec2 there = cube_.in_file(point);
  const Between x = cube_.locate(0, there[0]);
  const Between y = cube_.locate(1, there[1]);
  if (x.first < 0 || y.first < 0) return;
  const auto next = [](const Between& at) { return at.first + (at.share > 0 ? 1 : 0); };
  const float* near = column(x.first, y.first);
  const float* east = y.share > 0 ? column(x.first, next(y)) : near;
  const float* north = x.share > 0 ? column(next(x), y.first) : near;
  const float* far = x.share > 0 && y.share > 0 ? column(next(x), next(y))
                     : x.share > 0              ? north
                                                : east;
  if (far == near) {
    std::ranges::transform(depths, values.begin(), [&](const Between& z) {
      if (z.first < 0) return NAN;
      return z.share > 0
                 ? blend(near[z.first], near[std::min(z.first + 1, cube_.levels_ - 1)], z.share)
                 : near[z.first];
    });
    return;
  }
  const auto level = [&](int k) {
    return blend(blend(near[k], east[k], y.share), blend(north[k], far[k], y.share), x.share);
  };

  int known = -1;
  float upper = 0;
  float lower = 0;
  for (std::size_t n = 0; n < depths.size(); ++n) {
    const Between& z = depths[n];
    if (z.first < 0) continue;
    if (z.first != known) {
      upper = known >= 0 && z.first == known + 1 ? lower : level(z.first);
      known = z.first;
      lower = level(std::min(known + 1, cube_.levels_ - 1));
    }
    values[n] = z.share > 0 ? blend(upper, lower, z.share) : upper;
  }
}

}  // namespace starquake
