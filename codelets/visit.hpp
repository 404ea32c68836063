#pragma once

#include <array>
#include <cstdint>

#include "codelets/kernels/layout.hpp"
#include "mesh/block.hpp"

namespace starquake {

/// What an update task advances in its block.
enum class Part : std::uint8_t {
  whole,  // one turn
  fused,  // the first turn and, in the same pass over memory, the cores of those that follow
  rim,    // what a fused task left of one of those
};

/// One update task. Its columns are those of the last zone.
struct Visit {
  std::int64_t block = 0;
  int step = 0;
  int turn = 0;
  Part part = Part::whole;
  /// Fused: how many turns it takes. Rim: how many the fused task took before this one.
  int depth = 0;
  /// It keeps to these columns, which count from the block's first and may reach beyond it. Each
  /// later turn of a fused task trails them.
  Rect window;
  bool ends_pass = false;  // afterwards the whole block is at the end of the pass
};

/// The columns that can advance by `depth` more turns without hearing from a neighbour.
Rect core_of(const Block& block, int depth);

/// The others. Some of the rectangles may be empty.
std::array<Rect, kSides> rim_of(const Block& block, int depth);

/// Calls body(n, columns) for the rectangles that a visit advances, in order. They belong to the
/// nth turn from the visit's own, and some may be empty.
template <class Body>
void for_each_rect(const Visit& visit, const Block& block, const Body& body) {
  if (visit.part == Part::rim) {
    for (const Rect& columns : rim_of(block, visit.depth)) body(0, columns.within(visit.window));
    return;
  }
  for (int n = 0; n < (visit.part == Part::fused ? visit.depth : 1); ++n) {
    body(n, core_of(block, n).within(visit.window.trailing(n * block.halo)));
  }
}

/// The columns that it advances, each counted once per turn.
std::int64_t columns_in(const Visit& visit, const Block& block);

}  // namespace starquake
