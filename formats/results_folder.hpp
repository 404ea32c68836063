#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "scenario/seismogram.hpp"
#include "support/files.hpp"

namespace starquake {

/// The folder that one run writes to, locked against other runs.
class ResultsFolder {
 public:
  /// Throws InputError if it cannot be written or, without `overwrite`, already holds results.
  ResultsFolder(std::filesystem::path path, bool overwrite);
  ResultsFolder(const ResultsFolder&) = delete;
  ResultsFolder& operator=(const ResultsFolder&) = delete;
  /// Removes the folder if it was made for results that never came.
  ~ResultsFolder();

  /// Earlier results stay until every new file is on disk. run.json appears last, so it marks a
  /// complete set. Files that no run wrote are left alone. Throws RunError.
  void write(const std::string& run_json, const std::vector<Seismogram>& seismograms);

 private:
  void remove_earlier_results() const;

  std::filesystem::path path_;
  bool created_ = false;
  std::optional<Descriptor> lock_;
};

/// The CSV files, sorted by name, in a results folder's seismograms/ or else in `folder` itself.
std::vector<std::filesystem::path> list_seismograms(const std::filesystem::path& folder);

}  // namespace starquake
