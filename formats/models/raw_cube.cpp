#include "formats/models/raw_cube.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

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
  }

  void read(const Index& first, const Index& count, std::span<float> values) const override {
    const auto [fast, middle, slow] = geometry_.fastest_first;
    const std::array<std::size_t, 3> stride{std::size_t{1} * count[1] * count[2],
                                            std::size_t{1} * count[2], 1};
    const bool swap =
        geometry_.big_endian.value_or(false) != (std::endian::native == std::endian::big);
    std::vector<std::uint32_t> row(count[fast]);
    for (int s = 0; s < count[slow]; ++s) {
      for (int m = 0; m < count[middle]; ++m) {
        const std::int64_t at =
            (std::int64_t{first[slow] + s} * shape_[middle] + first[middle] + m) * shape_[fast] +
            first[fast];
        file_.read(at * 4, std::as_writable_bytes(std::span(row)));
        for (std::size_t f = 0; f < row.size(); ++f) {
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

}  // namespace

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
