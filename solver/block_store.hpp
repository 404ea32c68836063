#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "codelets/block_phase.hpp"
#include "mesh/blocks.hpp"
#include "mesh/grid.hpp"
#include "solver/placement.hpp"

namespace starquake {

/// Called with the global column (i, j) of a field, from several threads at once.
using ColumnVisitor = std::function<void(Field field, int i, int j, std::span<const float> column)>;

/// Every block's buffers, filled and registered with StarPU.
class BlockStore {
 public:
  BlockStore(const Scenario& scenario, const Grid& grid, const Partition& partition,
             const Equation& equation, const Placement& placement, int threads);

  /// The bytes that it would take without sources and receivers, in constant time.
  static double estimate_bytes(const Grid& grid, const Equation& equation,
                               const std::array<int, 2>& block_size);

  [[nodiscard]] std::int64_t blocks() const { return partition_.count(); }
  [[nodiscard]] const BlockPhase& at(std::size_t phase, std::int64_t block) const {
    return data_[phase][block];
  }

  void pin() { memory_->pin(); }
  void fetch(unsigned node) const;

  /// Waits for the submitted tasks.
  void visit_columns(const ColumnVisitor& visit) const;
  /// A hash of every field's bits by global position, with -0 counted as 0.
  [[nodiscard]] std::uint64_t checksum() const;

 private:
  void allocate(const Grid& grid, const Equation& equation, const Placement& placement);
  void connect();
  void fill_plane(const Scenario& scenario, const Equation& equation, std::int64_t block, int i);
  /// Calls body(block, i) for i up to and including each block's size, in parallel.
  void for_each_plane(const std::function<void(std::int64_t, int)>& body) const;

  Partition partition_;
  int threads_;
  std::unique_ptr<HostMemory> memory_;
  std::vector<std::vector<BlockPhase>> data_;  // [phase][block]
};

}  // namespace starquake
