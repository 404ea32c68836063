#pragma once

// How a GPU's thread blocks share a scalar step. Each marches a tile of y and z along x.

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "codelets/kernels/layout.hpp"
#include "support/text/sizes.hpp"

namespace starquake::cuda {

inline constexpr int kMarchThreads = 256;
/// Shared memory has room for each thread's memory variables.
inline constexpr int kStagedQuads = 3 * kMemoryFields * kMarchThreads;
/// What is left of a Turing card's, beside the edge tables.
inline constexpr int kMostMarchBytes = 61 << 10;

struct ScalarTiling {
  /// Between these widths, a tile's border has no more quads than the tile has threads.
  static constexpr int kFewestQuads = 6;
  static constexpr int kMostQuads = 16;
  static constexpr int kMostPlanes = 48;  // of a march

  Rect columns;
  int quads = 0;  // of a tile, along z
  int rows = 0;   // along y
  int along_z = 0;
  int tiles = 0;    // in a plane
  int marches = 0;  // of each tile
  /// A tile's plane in shared memory, with its border, in quads.
  int width = 0;
  int size = 0;

  /// The figures are those measured on an H100. `at_once` thread blocks fit the GPU.
  ScalarTiling(const Shape& shape, const Rect& all, int reach, int at_once) : columns(all) {
    constexpr int kLine = 8;              // quads in a line of the caches, and in the shared banks
    constexpr double kForCutLines = 1.1;  // which neighbouring tiles both load
    const int levels = divide_up(shape.nz, 4);
    const int across = all.j1 - all.j0;
    double least = HUGE_VAL;
    for (int tried = kFewestQuads; tried <= kMostQuads; ++tried) {
      const bool cuts_lines = shape.pitch % (4 * kLine) == 0 && tried % kLine != 0;
      const double cost = (cuts_lines ? kForCutLines : 1) * divide_up(levels, tried) *
                          divide_up(across, kMarchThreads / tried);
      if (cost <= least) quads = tried;
      least = std::min(least, cost);
    }
    const int along_y = divide_up(across, kMarchThreads / quads);
    rows = divide_up(across, along_y);
    along_z = divide_up(levels, quads);
    tiles = along_y * along_z;
    width = quads + kLine;
    size = width * (rows + 2 * reach);

    // A wide stencil takes long to fill its registers, which calls for long marches. But those in
    // the absorbing layers are slower, and with few the GPU would wait for the last.
    constexpr std::ptrdiff_t kWaves = 8;
    constexpr std::ptrdiff_t kFewestPlanes = 4;
    const std::ptrdiff_t length = all.i1 - all.i0;
    const std::ptrdiff_t planes = std::clamp<std::ptrdiff_t>(
        length * tiles / (kWaves * at_once), kFewestPlanes, reach > 1 ? kMostPlanes : 8);
    marches = static_cast<int>(divide_up(length, planes));
  }

  [[nodiscard]] STARQUAKE_INLINE int first_plane(int march) const {
    const int length = columns.i1 - columns.i0;
    const int longer = length % marches;
    return columns.i0 + march * (length / marches) + (march < longer ? march : longer);
  }
};

}  // namespace starquake::cuda
