#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "store/common/replacement.hpp"
#include "support/system/files.hpp"

namespace starquake {

class LockFile;

/// A folder that this process writes to, locked against others.
class OutputFolder {
 public:
  /// Completes or clears away what a killed run has left. Throws InputError if it cannot be
  /// written or locked.
  explicit OutputFolder(std::filesystem::path path);
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;
  /// Removes the folder if it was made for results that never came.
  ~OutputFolder();

  /// Returns when all that was written is on disk. Throws RunError.
  void sync() const;

 private:
  std::filesystem::path path_;
  bool created_ = false;
  std::optional<Descriptor> lock_;
  std::unique_ptr<LockFile> lock_file_;  // where that is not enough
};

/// For one who is to read a folder: completes the renames of a run that was killed among them.
void settle(const std::filesystem::path& folder);

/// The folder of one run.
class ResultsFolder {
 public:
  /// Throws InputError if it cannot be written or, without `overwrite`, already holds results.
  ResultsFolder(std::filesystem::path path, bool overwrite, bool with_trace = false);

  /// If there is to be a trace, where its files wait for commit().
  [[nodiscard]] const std::filesystem::path& staged_trace() const { return trace_; }

  /// Where to write one of the kResultFiles, or a file of seismograms/, for commit() to move.
  [[nodiscard]] std::filesystem::path stage(const std::string& name);
  [[nodiscard]] std::filesystem::path stage_seismogram(const std::string& name);
  /// Stages a file that lies elsewhere in the folder.
  void adopt(const std::string& name, const std::filesystem::path& file);
  /// The names of those staged beside run.json.
  [[nodiscard]] std::vector<std::string> files() const { return {files_.begin(), files_.end()}; }
  /// Has commit() remove a file in the folder along with the earlier results.
  void retire(const std::filesystem::path& file);
  /// Has commit() leave an earlier trace, unless there is a new one.
  void keep_trace() { keeps_trace_ = true; }

  /// Earlier results stay until every new file is on disk. run.json appears last, so it marks a
  /// complete set. Files that no run wrote are left alone. Throws RunError.
  void commit(const std::string& run_json);

 private:
  std::filesystem::path path_;
  OutputFolder folder_{path_};
  Replacement replacement_{path_};
  std::filesystem::path trace_;
  bool keeps_trace_ = false;
  std::set<std::string> files_;
};

/// Whether there is a file of a name that runs write, other than a trace's or a checkpoint.
bool holds_run_results(const std::filesystem::path& folder);

/// The names within a results folder of its trace's files, and then of trace/.
std::vector<std::filesystem::path> trace_names(const std::filesystem::path& folder);

/// The folder itself if it holds a trace, or else its trace/. Throws InputError.
std::filesystem::path find_trace(const std::filesystem::path& folder);

/// The CSV files, sorted by name, in a results folder's seismograms/ or else in `folder` itself.
std::vector<std::filesystem::path> list_seismograms(const std::filesystem::path& folder);

}  // namespace starquake
