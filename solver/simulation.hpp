#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "codelets/frame_task.hpp"
#include "codelets/halo.hpp"
#include "codelets/update.hpp"
#include "runtime/runtime.hpp"
#include "scenario/peak_motion.hpp"
#include "scenario/seismogram.hpp"
#include "schedulers/order.hpp"
#include "schedulers/owners.hpp"
#include "schedulers/planner/run_setup.hpp"
#include "solver/field_values.hpp"
#include "solver/recorder.hpp"
#include "solver/snapshot_taker.hpp"
#include "solver/stager.hpp"
#include "solver/stored_state.hpp"
#include "solver/watchdog.hpp"

namespace starquake {

struct Progress {
  double steps_done = 0;      // from the start, by the work of the finished tasks
  std::optional<float> peak;  // the latest measured, of the recorded fields
};

/// Called now and then. It may throw to stop the run.
using Observer = std::function<void(const Progress&)>;

class Simulation;

/// A simulation's part in a gradient.
struct GradientRole {
  /// The steps that a pass from one may take. Only its first can have a job.
  std::function<int(int step)> longest_pass;
  /// For a block before a step, if it has one. The simulation fills in the block and the step.
  std::function<std::optional<FrameJob>(std::int64_t block, int step)> job;
  /// For a forward run: what it records after its receivers' strains.
  std::function<std::vector<Reading>(const Schemes&)> more_readings;
  /// For an adjoint run: the forward one, which lends its medium, and its own sources and
  /// receivers.
  const Simulation* forward = nullptr;
  std::function<Placement(const Schemes&, const Partition&)> place;
};

/// A scenario's blocks, and the task graph that advances them.
class Simulation {
 public:
  /// The runtime, the scenario and the file of `snapshots` must outlive it. Without that, it takes
  /// none. It starts `from` a checkpoint, if there is one. Where the runtime has several ranks,
  /// the first alone has that file, and all make the same calls. A `medium` spares it building one.
  Simulation(Runtime& runtime, const Scenario& scenario, const RunSetup& setup,
             SnapshotFile* snapshots = nullptr, const CheckpointReader* from = nullptr,
             const SharedMedium* medium = nullptr, GradientRole role = {});
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;
  ~Simulation();

  /// Returns when the last task has ended. With receivers, the steps of all calls must not exceed
  /// the scenario's. Throws RunError if the fields blow up. It asks `is_last` before each pass
  /// whether to return early.
  void advance(int steps, const Observer& observer = {}, const std::function<bool()>& is_last = {});
  [[nodiscard]] int steps_done() const { return step_; }
  [[nodiscard]] const Ranks& ranks() const { return runtime_.ranks(); }
  /// What a pass is expected to take.
  [[nodiscard]] double pass_seconds() const {
    return plan_.predicted.seconds / std::max(1, scenario_.steps) * plan_.order.pass_steps();
  }

  /// Writes a checkpoint. Throws RunError.
  void save(const std::filesystem::path& file);

  /// Goes back to the state that blocks().copy_state() has taken after that many steps. What it
  /// records is then of no use.
  void rewind(int step, const std::vector<Buffer>& state);
  [[nodiscard]] const BlockStore& blocks() const { return *store_; }
  [[nodiscard]] const Schemes& schemes() const { return schemes_; }
  /// Of each step, as [channel][step].
  [[nodiscard]] const std::vector<std::vector<float>>& readings() const {
    return recorder_->traces();
  }

  /// Per codelet, since the last call.
  std::map<std::string, TaskCount> take_task_counts();
  void visit_columns(const ColumnVisitor& visit, int zone = 0) const {
    starquake::visit_columns(*store_, visit, zone);
  }
  [[nodiscard]] std::uint64_t checksum() const { return checksum_of(*store_); }
  [[nodiscard]] const Owners& owners() const { return owners_; }
  // These are empty but on the first rank.
  [[nodiscard]] std::vector<Seismogram> seismograms() const;
  [[nodiscard]] PeakMotion peak_motion() const;

 private:
  [[nodiscard]] std::int64_t traced_number(std::int64_t block) const;
  void label_buffers() const;
  void submit_pass(int steps, const std::function<void()>& waiting);
  void submit(const Visit& visit, std::int64_t round);
  void submit_frame_job(std::int64_t block, const Hints& hints);
  [[nodiscard]] UpdateCodelet& codelet_for(const Visit& visit);
  [[nodiscard]] Stager::Window buffers_of(const std::vector<std::int64_t>& blocks) const;
  void wait_for_room(const std::function<void()>& waiting);
  void collect_up_to(int step);

  Runtime& runtime_;
  const Scenario& scenario_;
  Plan plan_;
  Schemes schemes_;
  const Equation& equation_;  // the first zone's
  int turns_;
  bool probes_by_column_;
  int steps_ahead_;
  int threads_;
  Partition partition_;
  Owners owners_;
  Pending tasks_;
  std::map<std::pair<int, Part>, UpdateCodelet> updates_;  // by turn and part, as they are needed
  std::unique_ptr<HaloCodelet> halo_;                      // null if the updates pack the faces
  GradientRole role_;
  std::unique_ptr<FrameCodelet> frames_;             // null without one
  std::vector<std::optional<FrameJob>> frame_jobs_;  // by block, that this pass has yet to submit
  std::vector<CodeletBase*> codelets_;
  std::unique_ptr<BlockStore> store_;
  std::unique_ptr<Recorder> recorder_;
  SnapshotFile* snapshots_;
  std::unique_ptr<SnapshotTaker> snapshot_taker_;  // null without those
  Stager stager_;
  Watchdog watchdog_;
  std::int64_t windows_ = 0;  // submitted so far
  std::uint64_t visits_ = 0;  // likewise
  int step_ = 0;
  std::optional<float> peak_;
};

}  // namespace starquake
