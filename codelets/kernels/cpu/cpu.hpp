#pragma once

// The CPU's loops over a block, for any equation.

#include <cstdint>
#include <vector>

#include "codelets/kernels/layout.hpp"

namespace starquake::cpu {

/// The planes that a scalar kernel takes at once.
inline constexpr int kScalarPlanes = 2;

/// One phase's way along x through a tile, on which its kernel is called for each plane in turn.
struct Sweep {
  Rect columns;  // all that the phase takes, in this tile and the others
  std::vector<float>& kept;

  /// Floats that last from one call to the next, aligned to a cache line and with a margin of one.
  [[nodiscard]] float* room(std::size_t floats) const;
};

using RectKernel = void (*)(const Update& update, const Rect& columns, Sweep& sweep);

/// One phase over some columns.
struct Pass {
  RectKernel kernel;
  Update update;
  Rect columns;
  float* readings = nullptr;  // for probes of single columns, read as soon as those have advanced
  int planes = 1;             // that the kernel takes best at once
  int fineness = 1;           // its columns for each of the sweep's
  int later = 0;              // by so many turns than the first pass
  const std::vector<ViewPart>* views = nullptr;  // of a snapshot that it takes of its first input
  float* frame = nullptr;
};

/// Adds the sources, advances the columns and packs those in a face. Consecutive turns share one
/// sweep over memory, each trailing the one before by `lag` columns, so a later one may take only
/// columns whose stencils are complete by then. The sweep goes along x in tiles of `tile_width`
/// columns along y, so that a tile's last planes are still in cache.
void sweep(const std::vector<Pass>& passes, int lag, int tile_width);

void pack_faces(const Update& update);
void read_probes(const Update& update, float* readings);
/// Takes the columns into the measures, with their energy times `weight`.
void measure(const Update& update, double weight, Measures* measures);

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
