#pragma once

#include <array>
#include <cstdint>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "scenario/projection.hpp"
#include "scenario/scenario.hpp"
#include "support/system/file_watch.hpp"

namespace starquake {

/// One property's samples in a file. The axes are north, east and down, and their coordinates rise.
class CubeFile {
 public:
  enum class Coordinates : std::uint8_t { local, map, projected, geographic };
  using Index = std::array<int, 3>;

  explicit CubeFile(const std::filesystem::path& path) : name(path.string()), watch(path) {}
  virtual ~CubeFile() = default;

  /// A box of samples in SI units, depth fastest, with NaN for none. Throws InputError. One thread
  /// calls it at a time, unless it `reads_side_by_side`.
  virtual void read(const Index& first, const Index& count, std::span<float> values) const = 0;

  std::string name;
  FileWatch watch;
  Coordinates coordinates = Coordinates::local;
  std::shared_ptr<const Projection> projection;  // if they are projected
  std::array<std::vector<double>, 3> axes;
  std::size_t chunk_width = 1;  // samples to the east that cost as much to read as one
  SampleOrder order;
  bool reads_side_by_side = false;
  bool closes_seam = false;  // with a last longitude that is the first again
};

/// Interpolates a file's samples within a domain. It keeps only some tiles of them in memory.
class Cube {
 public:
  /// The share of a sample and the next.
  struct Between {
    int first = -1;  // negative where the file has none
    float share = 0;
  };

  /// Where positive values begin under a point, below holes and zeros. In m.
  struct Top {
    double floor = 0;      // halfway between the last zero and them, and 0 where there are no zeros
    double last_zero = 0;  // down to which interpolation gives zeros alone; NaN if nowhere
    double first_positive = 0;  // from which it gives positive values alone
    double gap = 0;             // between the samples there
    bool has_zeros = false;
  };

  /// Throws InputError if the file reaches no node.
  Cube(std::unique_ptr<CubeFile> file, const Domain& domain);

  [[nodiscard]] const std::string& name() const { return file_->name; }
  /// Between its closest samples along an axis of the domain, in m.
  [[nodiscard]] double finest_spacing(int axis) const;
  /// Where its samples lie along an axis of the domain; nothing unless the two run in parallel.
  [[nodiscard]] std::optional<std::vector<double>> coordinates(int axis) const;
  [[nodiscard]] Between locate_depth(double depth) const;
  [[nodiscard]] Samples samples() const;
  /// The transpose of Reader::interpolate(). It adds to the sums of that property.
  void pull_back(const Vec2& point, std::span<const Between> depths, std::span<const double> by,
                 std::size_t property, SampleSums& sums) const;

  class Reader;

 private:
  /// The first thread that needs its values reads them.
  struct TileValues {
    std::mutex mutex;
    std::vector<float> all;
  };
  using Tile = std::shared_ptr<TileValues>;
  using Key = std::array<int, 2>;

  [[nodiscard]] bool is_turned() const;
  void refuse_if_elsewhere() const;
  [[nodiscard]] Vec2 in_file(const Vec2& point) const;
  [[nodiscard]] Between locate(int axis, double coordinate) const;
  /// The samples of the tile that begins with that column, along each axis.
  [[nodiscard]] CubeFile::Index count_from(const Key& first) const;
  [[nodiscard]] Tile find_or_add(const Key& first) const;
  [[nodiscard]] Tile tile(const Key& first) const;

  std::unique_ptr<CubeFile> file_;
  Domain domain_;
  Vec3 metres_per_unit_{1, 1, 1};
  int first_level_ = 0;  // of those that the domain needs
  int levels_ = 0;
  Key tile_size_{};
  std::size_t most_tiles_ = 0;

  mutable std::mutex file_mutex_;
  mutable std::mutex mutex_;                       // of these two
  mutable std::list<std::pair<Key, Tile>> tiles_;  // the last used comes first
  mutable std::map<Key, std::list<std::pair<Key, Tile>>::iterator> tile_at_;
};

/// A thread's way into a cube. It holds the tiles that it last used, since threads that asked the
/// cube for each column would spend their time waiting for one another.
class Cube::Reader {
 public:
  explicit Reader(const Cube& cube) : cube_(cube) {}

  /// The values under a point. Each is NaN beside a hole, and not positive beside a sample that is
  /// not.
  void interpolate(const Vec2& point, std::span<const Between> depths, std::span<float> values);
  /// Nothing where there are no positive values.
  std::optional<Top> top(const Vec2& point);

 private:
  const float* column(int i, int j);

  const Cube& cube_;
  std::array<std::pair<Key, Tile>, 4> held_;  // in which neighbours do not displace each other
};

}  // namespace starquake
