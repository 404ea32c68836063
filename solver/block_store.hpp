#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "codelets/block_work.hpp"
#include "codelets/equations/schemes.hpp"
#include "mesh/blocks.hpp"
#include "schedulers/owners.hpp"
#include "schedulers/planner/run_setup.hpp"
#include "solver/borders.hpp"
#include "solver/placement.hpp"
#include "solver/shared_medium.hpp"

namespace starquake {

/// Called with a block's phases in one zone, held on the host, and one of its x planes, from
/// several threads.
using PlaneVisitor = std::function<void(std::span<const BlockPhase> block, int i)>;

/// Every block's buffers, filled and registered with StarPU. If the host cannot hold them all, it
/// fills and reads them one block at a time.
class BlockStore {
 public:
  /// The runtime, the partition and the schemes must outlive it. If there is a `restore`, it
  /// writes the state. If there is a `medium`, that of the blocks is cut from it. With a `lender`
  /// of the same plan, which must outlive it, they read that one's instead.
  BlockStore(Runtime& runtime, const Scenario& scenario, const RunSetup& setup,
             const Partition& partition, const Owners& owners, const Schemes& schemes,
             const Placement& placement, const PlaneVisitor& restore = {},
             const SharedMedium* medium = nullptr, const BlockStore* lender = nullptr);

  [[nodiscard]] std::int64_t blocks() const { return partition_.count(); }
  [[nodiscard]] const BlockData& at(std::int64_t block) const { return data_[block]; }

  [[nodiscard]] Borders& borders() { return *borders_; }

  /// It waits for the submitted tasks.
  void visit_planes(const PlaneVisitor& visit) const;
  /// Copies all that the steps change into buffers on the host, or on the disk if the blocks go
  /// there. It makes those if there are none yet. Both wait for the submitted tasks.
  void copy_state(std::vector<Buffer>& copies) const;
  /// Takes it back from there, or to rest without any.
  void restore_state(const std::vector<Buffer>& copies) const;
  [[nodiscard]] bool goes_to_disk() const { return goes_to_disk_; }
  /// For a buffer that goes with the blocks, after it has been held on the host.
  void make_room(const Buffer& buffer) const;

 private:
  /// Consecutive blocks.
  struct Group {
    std::int64_t begin;
    std::int64_t end;
  };

  void lay_out_blocks(const Placement& placement, const BlockStore* lender);
  void allocate(const RunSetup& setup, const Owners& owners);
  /// What the phase of that number reads in a zone, or an amendment after all phases.
  [[nodiscard]] std::vector<BlockWork::Feed> feeds_of(std::int64_t block, int zone, int phase,
                                                      const std::vector<Stencil>& inputs) const;
  void list_work(std::int64_t block);
  void fill(const Group& group, const Scenario& scenario, const Placement& placement,
            const PlaneVisitor& restore);
  /// Calls body for each group that the host can hold, and then makes room for the next.
  void for_each_group(const std::function<void(const Group&)>& body) const;
  /// Visits the planes of each block's zones, and so many around them, in parallel.
  void for_each_plane(const Group& group, int before, int after, const PlaneVisitor& visit) const;
  [[nodiscard]] std::vector<const Buffer*> buffers_of(const Group& group) const;
  [[nodiscard]] std::vector<const Buffer*> changing_buffers() const;

  Runtime& runtime_;
  const Partition& partition_;
  const Schemes& schemes_;
  const SharedMedium* medium_;
  int threads_;
  int thickest_;
  bool goes_to_disk_;
  std::unique_ptr<HostMemory> memory_;  // null unless they have their homes on the host
  std::vector<BlockData> data_;
  std::unique_ptr<Borders> borders_;
};

}  // namespace starquake
