#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "codelets/update.hpp"
#include "formats/seismograms/snapshot_file.hpp"
#include "mesh/blocks.hpp"
#include "schedulers/planner/plan.hpp"
#include "support/system/background.hpp"

namespace starquake {

/// Gathers snapshots. The updates write a frame into a buffer for each block, on its own device;
/// another thread writes it to the file while they go on.
class SnapshotTaker {
 public:
  /// The most that waits for that thread, unless one block's frame is larger.
  static constexpr double kQueueBytes = 128 << 20;

  /// The runtime, the scenario and the file must outlive it. It starts with the file's next frame.
  /// Only the first rank has the file; the others send it their parts.
  SnapshotTaker(Runtime& runtime, const Scenario& scenario, const Plan& plan,
                const Partition& partition, SnapshotFile* file);

  /// The steps that a pass from `first_step` may take, so that it holds no more than one frame.
  [[nodiscard]] int longest_pass(int first_step) const;
  /// Starts the next pass. If that holds a frame, it first waits for the one before.
  void begin_pass(int first_step, int steps);
  /// What a task of that pass is to take.
  [[nodiscard]] Exposure exposure(const Visit& visit, const Equation& equation) const;
  /// Where a block's tasks write in that pass; null if nowhere.
  [[nodiscard]] const Buffer* buffer_in_pass(std::int64_t block) const;
  [[nodiscard]] const Buffer& buffer(std::int64_t block) const { return blocks_[block].buffer; }

  /// Waits for the frame that is under way and passes it on, if its step comes before this one.
  void collect_before(int step);
  /// Returns when all that was passed on is in the file. Throws RunError.
  void flush() { writer_.wait(); }

 private:
  struct BlockFrame {
    std::vector<std::vector<ViewPart>> parts;  // by zone
    std::int64_t floats = 0;
    std::vector<SnapshotFile::Box> boxes;  // the same in the views
    Buffer buffer;
  };

  /// One block's values in a frame, box after box.
  using Picture = std::pair<std::vector<SnapshotFile::Box>, std::vector<float>>;

  static void add_parts(const Scenario& scenario, const Grid& grid, const Block& block,
                        BlockFrame& frame);
  void pass_on(int frame, Picture picture);
  [[nodiscard]] int step_of(int frame) const;
  void make_room(const Buffer& buffer) const;

  Runtime& runtime_;
  const Scenario& scenario_;
  SnapshotFile* file_;
  int remote_blocks_ = 0;               // with a part in a frame
  std::unique_ptr<HostMemory> memory_;  // null if frames go to disk with their blocks
  std::vector<BlockFrame> blocks_;
  int next_frame_;
  bool is_under_way_ = false;  // the frame before that one
  bool is_in_pass_ = false;
  Background writer_{kQueueBytes};
};

}  // namespace starquake
