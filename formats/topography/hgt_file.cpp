#include "formats/topography/hgt_file.hpp"

#include <fmt/format.h>

#include <cmath>

#include "support/system/files.hpp"

namespace starquake {
namespace {

class HgtFile final : public ElevationFile {
 public:
  explicit HgtFile(const std::filesystem::path& path) : ElevationFile(path), bytes_(path) {
    const std::string tile = lower_case(path.filename().string()) + "   ";
    const auto south = parse_integer(tile.substr(1, 2));
    const auto west = parse_integer(tile.substr(4, 3));
    if (!south || !west || (tile[0] != 'n' && tile[0] != 's') || (tile[3] != 'e' && tile[3] != 'w'))
      refuse("an SRTM tile's name must begin with its place, as in N46E007.hgt");
    const std::size_t size = bytes_.text().size();
    const int side = size == std::size_t{2} * 1201 * 1201 ? 1201 : 3601;
    if (size != std::size_t{2} * side * side) {
      refuse(
          fmt::format("it has {} bytes, but an SRTM tile has two for each of 1201 x 1201 or "
                      "3601 x 3601 samples",
                      size));
    }
    count_axes(side, side);
    corner = {(tile[0] == 'n' ? 1.0 : -1.0) * *south + 1, (tile[3] == 'e' ? 1.0 : -1.0) * *west};
    steps = {{{-1.0 / (side - 1), 0}, {0, 1.0 / (side - 1)}}};
    coordinates = Coordinates::geographic;
  }

  void read(const Index& first, const Index& count, std::span<double> values) override {
    auto value = values.begin();
    for (int i = 0; i < count[0]; ++i) {
      const char* at = &bytes_.text()[2 * ((first[0] + i) * axes[1].size() + first[1])];
      for (int j = 0; j < count[1]; ++j, at += 2)
        *value++ = 256 * static_cast<std::int8_t>(at[0]) + static_cast<std::uint8_t>(at[1]);
    }
  }

 private:
  MappedFile bytes_;
};

}  // namespace

std::unique_ptr<ElevationFile> open_hgt(const std::filesystem::path& path) {
  return std::make_unique<HgtFile>(path);
}

}  // namespace starquake
