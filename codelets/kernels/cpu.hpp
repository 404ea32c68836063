#pragma once

// The CPU's loops over a block, for any equation.

#include <cstddef>
#include <cstdint>

#include "codelets/kernels/layout.hpp"

namespace starquake::cpu {

/// The columns (i, j0) to (i, j1 - 1).
struct Row {
  int i;
  int j0;
  int j1;
};

using RowKernel = void (*)(const Update& update, const Row& row);

struct Pass {
  RowKernel kernel;
  const Update& update;
  Rect columns;
};

/// Adds the sources, advances the columns and packs those in a face. It sweeps along x in tiles
/// of `tile_width` columns along y, so that a tile's last planes are still in cache.
void sweep(const Pass& pass, int tile_width);

/// The same for two phases in one pass over memory: the second trails the first by the halo
/// width. It may take only columns whose stencils lie within those of the first, or outside the
/// grid.
void sweep(const Pass& first, const Pass& second, int tile_width);

void pack_faces(const Update& update);
void read_probes(const Update& update, float* readings);
/// The largest size of any field; NaN if there is one.
void find_peak(const Update& update, float* peak);

/// The instruction set in use, such as "AVX2".
const char* instruction_set();

/// While it lives, this thread treats subnormal numbers as zero, as the CUDA kernels do.
class FlushSubnormals {
 public:
  FlushSubnormals();
  FlushSubnormals(const FlushSubnormals&) = delete;
  FlushSubnormals& operator=(const FlushSubnormals&) = delete;
  ~FlushSubnormals();

 private:
  std::uint64_t saved_;
};

}  // namespace starquake::cpu
