#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <vector>

#include "formats/seismograms/snapshot_file.hpp"
#include "store/checkpoints/checkpoint_file.hpp"
#include "store/common/replacement.hpp"

namespace starquake {

/// If the run in a folder of results began with release 0.1, gives the scenario what it began with.
/// This comes before the plan, since it may change the grid.
void take_up_older_run(const std::filesystem::path& results, Scenario& scenario);

/// A run's checkpoint/: its last two checkpoints, and its snapshots until it has ended. The
/// first rank looks after it. All call start_afresh(), resume() and add() together.
class CheckpointFolder {
 public:
  /// It changes nothing yet. The scenario and the ranks must outlive it.
  CheckpointFolder(const std::filesystem::path& results, const Scenario& scenario,
                   const Ranks& ranks = Ranks::alone());
  CheckpointFolder(const CheckpointFolder&) = delete;
  CheckpointFolder& operator=(const CheckpointFolder&) = delete;
  /// Without a checkpoint, nothing stays.
  ~CheckpointFolder();

  [[nodiscard]] bool holds_checkpoints() const;

  /// Whether this run has written one, or resumed from one.
  [[nodiscard]] bool has_own_checkpoint() const { return !last_.empty(); }

  /// For a run from the start. The checkpoints of an earlier one stay until add() replaces them.
  void start_afresh();
  /// Takes up the newest sound checkpoint, or starts afresh if there is none at all. Throws
  /// InputError if all are damaged, or if they belong to another case.
  void resume(Warnings& warnings);

  /// Null for a run from the start.
  [[nodiscard]] const CheckpointReader* resumed() const { return resumed_ ? &*resumed_ : nullptr; }
  /// Null if the scenario takes none, and on all ranks but the first.
  [[nodiscard]] SnapshotFile* snapshots() { return snapshots_ ? &*snapshots_ : nullptr; }

  /// On the first rank.
  [[nodiscard]] double snapshot_bytes_to_come() const;

  /// `write` makes the file, which appears whole or not at all. Throws RunError.
  void add(int step, const std::function<void(const std::filesystem::path&)>& write);
  /// For one that nobody has asked for. Throws RunError unless the disk can hold that many bytes
  /// beside the results to come. The one before the last may go for it.
  void make_room(double bytes);
  /// The seconds that writing and syncing that many bytes takes there. Throws RunError.
  [[nodiscard]] double time_writing(std::size_t bytes) const;
  /// Those of an earlier run that add() has not replaced: they are to go with its results.
  [[nodiscard]] std::vector<std::filesystem::path> earlier_files() const;
  /// Closes the file of snapshots, if there is one, and returns its path.
  std::optional<std::filesystem::path> finish_snapshots();
  /// For a run whose results are written. Those of [checkpoint] stay, for a longer duration.
  void finish();

 private:
  void make_folder() const;
  void refuse_other_case(const std::filesystem::path& file) const;
  /// Throws InputError if its peak maps stopped at a shorter duration.
  void require_whole_maps(const std::filesystem::path& file) const;
  void recover_snapshots();
  void replace_earlier(const std::filesystem::path& staged);
  void remove_checkpoints(const std::vector<std::filesystem::path>& spared) const;

  std::filesystem::path results_;
  std::filesystem::path path_;
  const Scenario& scenario_;
  const Ranks& ranks_;
  std::optional<CheckpointReader> resumed_;
  /// On the first rank, while an earlier run's checkpoints are there. It stages the snapshots.
  std::optional<Replacement> replacement_;
  std::filesystem::path snapshots_path_;
  std::optional<SnapshotFile> snapshots_;
  std::filesystem::path last_;  // the checkpoint that was last written or resumed
};

}  // namespace starquake
