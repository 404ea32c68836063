#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <vector>

#include "formats/checkpoint_file.hpp"
#include "formats/snapshot_file.hpp"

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

  /// Removes the checkpoints, for a run from the start.
  void start_afresh();
  /// Takes up the newest sound checkpoint, or starts afresh if there is none at all. Throws
  /// InputError if all are damaged, or if they belong to another case.
  void resume(Warnings& warnings);

  /// Null for a run from the start.
  [[nodiscard]] const CheckpointReader* resumed() const { return resumed_ ? &*resumed_ : nullptr; }
  /// Null if the scenario takes none, and on all ranks but the first.
  [[nodiscard]] SnapshotFile* snapshots() { return snapshots_ ? &*snapshots_ : nullptr; }

  /// `write` makes the file, which appears whole or not at all. Throws RunError.
  void add(int step, const std::function<void(const std::filesystem::path&)>& write);
  /// Closes the file of snapshots, if there is one, and returns its path.
  std::optional<std::filesystem::path> finish_snapshots();
  /// For a run whose results are written. Periodic checkpoints stay, for a longer duration.
  void finish();

 private:
  void make_folder() const;
  void refuse_other_case(const std::filesystem::path& file) const;
  /// Throws InputError if its peak maps stopped at a shorter duration.
  void require_whole_maps(const std::filesystem::path& file) const;
  void recover_snapshots();
  void remove_checkpoints(const std::vector<std::filesystem::path>& spared) const;

  std::filesystem::path results_;
  std::filesystem::path path_;
  const Scenario& scenario_;
  const Ranks& ranks_;
  std::optional<CheckpointReader> resumed_;
  std::optional<SnapshotFile> snapshots_;
  std::filesystem::path last_;  // the checkpoint that was last written or resumed
};

}  // namespace starquake
