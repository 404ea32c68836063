#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "codelets/equations/equation.hpp"
#include "codelets/kernels/layout.hpp"
#include "mesh/grid.hpp"

namespace starquake {

/// The sources and receivers of one phase in one block, as the kernels read them.
struct PointTables {
  std::vector<SourceTarget> targets;
  std::vector<SourceTerm> terms;
  std::vector<SourceSeries> series;
  std::vector<std::span<const float>> amplitudes;  // of each series
  std::shared_ptr<const void> amplitudes_owner;
  std::vector<Probe> probes;
  bool are_forces = false;  // as those of a staggered phase always are

  [[nodiscard]] std::int64_t amplitude_count() const {
    return series.empty() ? 0 : series.back().first_amplitude + series.back().steps;
  }
};

/// A layout with the sizes of its buffers, in floats.
struct SizedLayout : Layout {
  std::size_t state_floats = 0;
  std::size_t constant_floats = 0;
};

/// With a margin of so many columns. They have no place in a buffer yet.
WideArrays wide_arrays(const Shape& shape, int arrays, int before, int after);

/// All but the arrays' places, which is enough to address the fields and the faces.
Layout block_shape(const Grid& grid, const Block& block, const Phase& phase);

SizedLayout lay_out(const Grid& grid, const Block& block, const Equation& equation, int phase,
                    const PointTables& points);

/// Consecutive floats in a block's state.
struct Run {
  std::ptrdiff_t at;
  int count;
  bool is_there;  // beyond the block, only the margins of the inner fields are
};

/// Calls body for the runs that belong to column (i, j) of the grid after that many steps. It
/// counts from the block's first. Their order and lengths do not depend on the blocks.
void for_each_run(const Grid& grid, const Phase& phase, const Layout& layout, int steps, int i,
                  int j, const std::function<void(const Run&)>& body);

/// Writes all but the medium into a zero-filled buffer.
void write_constants(const Grid& grid, const Block& block, const Equation& equation, int phase,
                     const PointTables& points, const Layout& layout, float* constants);

}  // namespace starquake
