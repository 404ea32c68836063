#pragma once

#include <cstdint>
#include <span>

#include "codelets/block_phase.hpp"
#include "codelets/equations/schemes.hpp"
#include "store/checkpoints/checkpoint_file.hpp"

namespace starquake {

/// The order of a zone's state in a checkpoint, which is the same for any blocks: its columns, y
/// fastest.
class StoredZone {
 public:
  /// After that many steps, in that format, from that float of the file on.
  StoredZone(const Scheme& scheme, int steps, int format, std::int64_t begin);

  [[nodiscard]] std::int64_t end() const { return column_at(grid_.size[0], 0); }

  /// A block's x plane, which must be held on the host.
  void save(std::span<const BlockPhase> block, int i, CheckpointWriter& file) const;
  void restore(std::span<const BlockPhase> block, int i, const CheckpointReader& file) const;

 private:
  /// The indices along x or y with memory variables that come before an index.
  [[nodiscard]] std::int64_t absorbing_before(int axis, int index) const;
  [[nodiscard]] std::int64_t column_at(int i, int j) const;
  /// Calls body(run of the block's state, its place in `stored`) for a column.
  template <class Body>
  void pair_runs(std::span<const BlockPhase> block, int i, int j, const Body& body) const;

  Grid grid_;
  int steps_;
  std::int64_t begin_;
  std::unique_ptr<Migration> migration_;  // null if it needs none
  StoredSizes sizes_;
};

/// That of a whole run: its zones, and then each channel's readings so far.
class StoredState {
 public:
  using Traces = std::vector<std::vector<float>>;

  StoredState(const Schemes& schemes, int steps, int format = kCheckpointFormat);

  [[nodiscard]] std::int64_t floats(std::size_t channels) const {
    return zones_.back().end() + static_cast<std::int64_t>(channels) * steps_;
  }
  [[nodiscard]] const StoredZone& zone(int number) const { return zones_[number]; }

  void save(const Traces& traces, CheckpointWriter& file) const;
  void restore(Traces& traces, const CheckpointReader& file) const;

 private:
  int steps_;
  std::vector<StoredZone> zones_;
};

}  // namespace starquake
