#pragma once

#include <algorithm>
#include <cmath>

#include "codelets/equations/elastic/kernels/kernels.hpp"
#include "support/text/sizes.hpp"

namespace starquake::elastic {

/// What a kernel keeps of a tile in shared memory, and what it asks of the tile's shape.
struct TileContents {
  int input_planes;  // of one field each, with kStepReach rows more than the tile
  int cell_planes;
  int table_floats;  // from the start of Phase::table
  int bytes_per_row;
  int bottom_quads;    // that the rows of an open bottom read
  int fewest_quads;    // of a cut column
  double time_at_top;  // of a plane, over that in the other tiles
};

/// A flat solid keeps the planes that a cell reads, and one that is on its way.
inline constexpr int kVelocityPlanes = 5;
inline constexpr int kSharedStresses = stresses - 1;  // sxx is differenced along x alone

constexpr TileContents in_flat_tile(bool has_open_bottom) {
  return {.input_planes = 3 * kVelocityPlanes,
          .cell_planes = 2 * kSharedStresses,
          .table_floats = kClosureFloats,
          .bytes_per_row = 0,
          .bottom_quads = has_open_bottom ? kSurfaceLevels / 4 : 0,
          .fewest_quads = 10,
          .time_at_top = 1.15};
}

/// How a GPU's step is cut into the marches of thread blocks. A thread takes four levels of a row.
/// A tile has kStepReach rows more than it advances, and a quad more at each end that is not the
/// column's. A march has kStepReach planes more.
struct Tiling {
  /// What a thread block can have.
  struct Room {
    int threads;
    int shared_bytes;
    int at_once;  // thread blocks, on the whole GPU
  };

  static constexpr int kMostPlanes = 256;

  int quads = 0;  // of a tile, along z
  int rows = 0;
  int along_z = 0;
  int along_y = 0;
  /// The marches of a tile, and the planes that each advances. The first are those of a tile at the
  /// top, whose surface rows take longer.
  int along_x[2] = {};
  int planes[2] = {};

  // In shared memory, a row of a field and its planes:
  int row_bytes = 0;
  int input_bytes = 0;
  int cell_bytes = 0;

  void set_rows(int count) {
    rows = count;
    row_bytes = 16 * quads;
    input_bytes = (rows + kStepReach) * row_bytes;
    cell_bytes = rows * row_bytes;
  }

  /// The floats of a row of the edge tables there.
  [[nodiscard]] STARQUAKE_INLINE int edge_row(int axis) const {
    return axis == 0 ? kMostPlanes + 8 : axis == 1 ? (rows + 4) / 4 * 4 : 4 * quads;
  }

  /// The tables come first, and the cells last. Threads beyond the tile's read past those.
  [[nodiscard]] int shared_bytes(const TileContents& contents) const {
    return 4 * (contents.table_floats + 2 * (edge_row(0) + edge_row(1) + edge_row(2))) +
           rows * contents.bytes_per_row + contents.input_planes * input_bytes +
           contents.cell_planes * cell_bytes + 2 * row_bytes + 16 * 32;
  }

  [[nodiscard]] std::int64_t marches() const {
    return along_y * (along_x[0] + std::int64_t{along_z - 1} * along_x[1]);
  }

  /// The one that ends soonest.
  static Tiling of(int nz, const TileContents& contents, const Rect& columns, const Room& room) {
    constexpr int kMostRounds = 12;  // over the fewest
    const int all = divide_up(nz, 4);
    const int length = columns.i1 - columns.i0;
    const int width = columns.j1 - columns.j0;
    Tiling best;
    double least = HUGE_VAL;
    for (int quads = std::min(all, contents.fewest_quads); quads <= all; ++quads) {
      Tiling tried{quads};
      tried.set_rows(room.threads / quads);
      while (tried.rows > kStepReach && tried.shared_bytes(contents) > room.shared_bytes)
        tried.set_rows(tried.rows - 1);
      if (tried.rows < (least < HUGE_VAL ? 2 * kStepReach : kStepReach + 1)) break;
      tried.along_z = quads == all ? 1 : divide_up(all - 2, quads - 2);
      // The rows of an open bottom read all of its quads, so no tile may end among them.
      const int left = quads < all ? (all - 2) % (quads - 2) : 0;
      if (left > 0 && left < contents.bottom_quads) continue;
      tried.along_y = divide_up(width, tried.rows - kStepReach);
      tried.set_rows(divide_up(width, tried.along_y) + kStepReach);
      // A plane's time goes partly by its threads, and partly to waiting.
      const double per_plane = tried.rows * quads + 0.5 * room.threads;
      const double tiles =
          tried.along_y * (tried.along_z > 1 ? tried.along_z - 1 + contents.time_at_top : 1);
      const int fewest = static_cast<int>(tiles * length / kMostPlanes / room.at_once) + 1;
      for (int rounds = fewest; rounds < fewest * kMostRounds; rounds += 1 + rounds / 8) {
        const auto marches = static_cast<int>(rounds * (room.at_once / tiles));
        for (const int count : {marches - 1, marches, marches + 1}) {
          const double time =
              per_plane * tried.cut(length, count, room.at_once, contents.time_at_top);
          if (time < least) best = tried;
          least = std::min(least, time);
        }
      }
    }
    return best;
  }

 private:
  static constexpr double kToStart = kStepReach + 1.5;  // planes' worth of time

  /// Cuts the planes into about that many marches, and returns the time of all, in planes.
  double cut(int length, int count, int at_once, double time_at_top) {
    planes[1] = std::min(kMostPlanes, divide_up(length, std::max(1, count)));
    const double time = planes[1] + kToStart;
    const int at_top =
        along_z > 1 ? static_cast<int>(std::ceil(time / time_at_top - kToStart)) : planes[1];
    along_x[0] = divide_up(length, std::max(1, at_top));
    planes[0] = divide_up(length, along_x[0]);
    along_x[1] = divide_up(length, planes[1]);
    return static_cast<double>(divide_up<std::int64_t>(marches(), at_once)) *
           std::max(along_z > 1 ? time : 0, time_at_top * (planes[0] + kToStart));
  }
};

}  // namespace starquake::elastic
