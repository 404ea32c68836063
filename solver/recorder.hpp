#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "codelets/update.hpp"
#include "schedulers/planner/plan.hpp"
#include "solver/placement.hpp"

namespace starquake {

/// Those of the whole grid after a step.
struct StepMeasures : Measures {
  int steps_done = 0;
};

/// Gathers what the updates measure. Each block writes its readings for a batch of steps into a
/// buffer on its own device; one batch is brought to the host while the next is computed. The first
/// rank keeps the readings of all, which must make the same calls.
class Recorder {
 public:
  /// `turn` is that of the recorded phase.
  Recorder(const Placement& placement, int turn, int steps, const Plan& plan, const Ranks& ranks);

  /// Starts the next pass. The `last` of a stretch ends its batch early.
  void begin_pass(int first_step, int steps, bool last);
  /// What a task of that pass is to measure.
  [[nodiscard]] Recording recording(const Visit& visit) const;
  /// Where a block's tasks write in that pass.
  [[nodiscard]] const Buffer& buffer(std::int64_t block) const {
    return blocks_[block].buffers[current_.buffer];
  }

  [[nodiscard]] const std::array<Buffer, 2>& buffers(std::int64_t block) const {
    return blocks_[block].buffers;
  }

  /// Waits for the oldest batch and takes it in, if it ends no later than `step`. A batch must be
  /// taken before the next but one begins.
  std::optional<StepMeasures> collect_up_to(int step);
  /// The step up to which that must have been done before the next pass.
  [[nodiscard]] int due() const { return waiting_.size() > 1 ? waiting_.front().end_step : 0; }

  /// Every step's readings, as [channel][step]; none but on the first rank.
  [[nodiscard]] std::vector<std::vector<float>>& traces() { return traces_; }
  [[nodiscard]] std::size_t channels() const { return channels_; }

 private:
  struct Batch {
    int first_step;
    int end_step;
    std::size_t buffer;
  };
  struct BlockRecord {
    std::size_t probes;
    std::array<Buffer, 2> buffers;

    /// The Measures come first.
    [[nodiscard]] std::size_t readings_at(int step_in_batch) const {
      return sizeof(Measures) / sizeof(float) + step_in_batch * probes;
    }
  };

  /// Pieces that one rank adds up: all those of a channel, or one of a channel that ranks share.
  using Row = std::vector<Piece>;
  /// Where the first rank finds a row, and what it adds it to.
  struct Addend {
    std::size_t channel;
    int order;
    int rank;
    std::size_t row;
  };

  void find_rows(const std::vector<std::vector<Piece>>& channels);

  const Ranks& ranks_;
  int phase_;
  int turn_;
  int pass_steps_;
  int batch_steps_;
  std::size_t channels_;
  std::vector<Row> rows_;
  std::vector<Addend> addends_;             // in the order of adding
  std::vector<std::vector<float>> traces_;  // [channel][step]
  std::unique_ptr<HostMemory> memory_;
  std::vector<BlockRecord> blocks_;
  Batch current_{0, 0, 1};
  bool current_is_closed_ = true;
  std::deque<Batch> waiting_;
};

}  // namespace starquake
