#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "support/files.hpp"

namespace starquake {

/// A folder that this process writes to, locked against others.
class OutputFolder {
 public:
  /// Throws InputError if it cannot be written.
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
};

/// The folder of one run.
class ResultsFolder {
 public:
  /// Throws InputError if it cannot be written or, without `overwrite`, already holds results.
  ResultsFolder(std::filesystem::path path, bool overwrite, bool with_trace = false);

  /// If there is to be a trace, where its files wait for write().
  [[nodiscard]] const std::filesystem::path& staged_trace() const { return trace_->path(); }

  /// Where to write one of the kResultFiles, or a file of seismograms/, for commit() to move.
  [[nodiscard]] std::filesystem::path stage(const std::string& name);
  [[nodiscard]] std::filesystem::path stage_seismogram(const std::string& name);
  /// Stages a file that lies elsewhere.
  void adopt(const std::string& name, const std::filesystem::path& file) { staged_[name] = file; }
  /// The names of those staged beside run.json.
  [[nodiscard]] std::vector<std::string> files() const;

  /// Earlier results stay until every new file is on disk. run.json appears last, so it marks a
  /// complete set. Files that no run wrote are left alone. Throws RunError.
  void commit(const std::string& run_json);

 private:
  [[nodiscard]] const std::filesystem::path& staging();
  void remove_earlier_results() const;

  std::filesystem::path path_;
  OutputFolder folder_{path_};
  std::optional<TemporaryFolder> trace_;
  std::optional<TemporaryFolder> staging_;
  std::optional<TemporaryFolder>
      seismograms_;  // beside their targets, which may be on another disk
  std::map<std::string, std::filesystem::path> staged_;
};

/// Removes the files of a trace from a results folder, and its trace/ unless that holds more.
void remove_trace(const std::filesystem::path& results);

/// The CSV files, sorted by name, in a results folder's seismograms/ or else in `folder` itself.
std::vector<std::filesystem::path> list_seismograms(const std::filesystem::path& folder);

}  // namespace starquake
