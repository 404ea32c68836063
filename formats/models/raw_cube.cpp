#include "formats/models/raw_cube.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>

#include "support/system/files.hpp"

namespace starquake {
namespace {

class RawCube final : public CubeFile {
 public:
  RawCube(const std::filesystem::path& path, const CubeGeometry& geometry)
      : CubeFile(path),
        file_(path, RandomAccessFile::Mode::read),
        geometry_(geometry),
        shape_(*geometry.shape),
        units_(UnitRule::assumed(geometry.dimension, geometry.speed_unit.value_or(1))) {
    const double bytes = 4.0 * shape_[0] * shape_[1] * shape_[2];
    if (bytes != static_cast<double>(file_.size())) {
      throw InputError(
          {name}, fmt::format("a shape of [{}] takes {:.0f} bytes of float32, but the file has {}",
                              fmt::join(shape_, ", "), bytes, file_.size()));
    }
    axes = geometry.axes(shape_);
    reads_side_by_side = true;
  }

  void read(const Index& first, const Index& count, std::span<float> values) const override {
    const auto [fast, middle, slow] = geometry_.fastest_first;
    const std::array<std::size_t, 3> stride{std::size_t{1} * count[1] * count[2],
                                            std::size_t{1} * count[2], 1};
    const bool swap =
        geometry_.big_endian.value_or(false) != (std::endian::native == std::endian::big);
    // Whole rows follow one another in the file.
    const int at_once = count[fast] == shape_[fast] ? count[middle] : 1;
    std::vector<std::uint32_t> rows(std::size_t{1} * at_once * count[fast]);
    for (int s = 0; s < count[slow]; ++s) {
      for (int m = 0; m < count[middle]; ++m) {
        const std::int64_t at =
            (std::int64_t{first[slow] + s} * shape_[middle] + first[middle] + m) * shape_[fast] +
            first[fast];
        if (m % at_once == 0) file_.read(at * 4, std::as_writable_bytes(std::span(rows)));
        const std::uint32_t* row = &rows[std::size_t{1} * (m % at_once) * count[fast]];
        for (int f = 0; f < count[fast]; ++f) {
          values[s * stride[slow] + m * stride[middle] + f * stride[fast]] =
              units_.as_float(std::bit_cast<float>(swap ? __builtin_bswap32(row[f]) : row[f]));
        }
      }
    }
  }

 private:
  RandomAccessFile file_;
  CubeGeometry geometry_;
  Index shape_;
  UnitRule units_;
};

class HeldCube final : public CubeFile {
 public:
  HeldCube(const Held& held, const CubeGeometry& geometry)
      : CubeFile(held.name),
        array_(held.variables.at(0).array),
        units_(UnitRule::assumed(geometry.dimension, geometry.speed_unit.value_or(1))) {
    const std::vector<std::size_t>& shape = array_->shape;
    if (shape.size() != 3 || std::ranges::min(shape) < 1 ||
        std::ranges::max(shape) > kMaxAxisPoints) {
      throw InputError(
          {name},
          fmt::format(
              "an array needs 1 to {} samples along each of x, y and z, but its shape is [{}]",
              kMaxAxisPoints, fmt::join(shape, ", ")));
    }
    std::ranges::copy(shape, shape_.begin());
    if (geometry.shape.value_or(shape_) != shape_) {
      throw InputError({name},
                       fmt::format("its shape is [{}], and not the [{}] that the case gives",
                                   fmt::join(shape_, ", "), fmt::join(*geometry.shape, ", ")));
    }
    order.unit = units_.unit_of(std::get<std::vector<float>>(array_->values).back());
    axes = geometry.axes(shape_);
    reads_side_by_side = true;
  }

  void read(const Index& first, const Index& count, std::span<float> values) const override {
    const auto& stored = std::get<std::vector<float>>(array_->values);
    auto value = values.begin();
    for (std::int64_t i = first[0]; i < first[0] + count[0]; ++i) {
      for (int j = first[1]; j < first[1] + count[1]; ++j) {
        const float* column = &stored[(i * shape_[1] + j) * shape_[2] + first[2]];
        value = std::transform(column, column + count[2], value,
                               [&](float one) { return units_.as_float(one); });
      }
    }
  }

 private:
  std::shared_ptr<const HeldArray> array_;
  Index shape_{};
  UnitRule units_;
};

}  // namespace

std::unique_ptr<CubeFile> open_held_cube(const Held& held, const CubeGeometry& geometry) {
  return std::make_unique<HeldCube>(held, geometry);
}

std::array<std::vector<double>, 3> CubeGeometry::axes(const std::array<int, 3>& counts,
                                                      double top) const {
  const Vec3 first = corner.value_or(Vec3{0, 0, top});
  std::array<std::vector<double>, 3> positions;
  for (int axis = 0; axis < 3; ++axis) {
    for (int n = 0; n < counts[axis]; ++n)
      positions[axis].push_back(first[axis] + n * spacing[axis]);
  }
  return positions;
}

std::unique_ptr<CubeFile> open_raw_cube(const std::filesystem::path& path,
                                        const CubeGeometry& geometry) {
  return std::make_unique<RawCube>(path, geometry);
}

}  // namespace starquake
