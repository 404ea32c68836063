#pragma once

#include <cstdint>
#include <span>

#include "codelets/block_phase.hpp"
#include "store/checkpoints/checkpoint_file.hpp"

namespace starquake {

/// The order of a run's state in a checkpoint, which is the same for any blocks: the grid's
/// columns, y fastest, and then each channel's readings so far.
class StoredState {
 public:
  using Traces = std::vector<std::vector<float>>;

  /// In format 1 every phase had memory variables, and a solid's are of no use now.
  StoredState(const Grid& grid, const Equation& equation, bool is_format_1 = false);

  [[nodiscard]] std::int64_t floats(std::size_t channels, int steps) const {
    return column_at(grid_.size[0], 0) + static_cast<std::int64_t>(channels) * steps;
  }

  /// A block's x plane, which must be held on the host.
  void save(std::span<const BlockPhase> block, int i, CheckpointWriter& file) const;
  void restore(std::span<const BlockPhase> block, int i, const CheckpointReader& file) const;

  void save(const Traces& traces, int steps, CheckpointWriter& file) const;
  void restore(Traces& traces, int steps, const CheckpointReader& file) const;

 private:
  /// The absorbing cells along x or y that come before an index.
  [[nodiscard]] std::int64_t absorbing_before(int axis, int index) const;
  [[nodiscard]] std::int64_t column_at(int i, int j) const;
  /// Where a block's plane begins, and room for it.
  [[nodiscard]] std::pair<std::int64_t, std::vector<float>> room_for(const Block& block,
                                                                     int i) const;
  /// Calls body(run of the block's state, its place in `stored`).
  template <class Body>
  void pair_runs(std::span<const BlockPhase> block, int i, float* stored, const Body& body) const;

  [[nodiscard]] bool holds(const Phase& phase, const Run& run) const {
    return !run.is_memory || phase.has_memory() || is_format_1_;
  }

  Grid grid_;
  bool is_format_1_;
  std::int64_t column_floats_ = 0;
  std::int64_t absorbing_floats_ = 0;  // more, for each of x and y along which it absorbs
};

}  // namespace starquake
