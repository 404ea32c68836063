#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include "store/common/replacement.hpp"
#include "support/system/files.hpp"
#include "support/text/json_file.hpp"

namespace starquake {

class LockFile;

/// A folder that this process writes to, locked against others. New results wait there until
/// commit() puts them in the place of the earlier ones.
class OutputFolder {
 public:
  /// Completes or clears away what a killed run has left. Throws InputError if it cannot be
  /// written or locked.
  explicit OutputFolder(std::filesystem::path path) : path_(std::move(path)) {}
  virtual ~OutputFolder() = default;

  /// Where the results are after commit().
  [[nodiscard]] std::filesystem::path home() const { return home_.empty() ? path_ : path_ / home_; }
  /// Where to write a file that is to lie beside run.json.
  [[nodiscard]] std::filesystem::path stage(const std::string& name);
  /// The absolute path of a folder for the files of a trace.
  [[nodiscard]] std::filesystem::path stage_trace();

  /// Earlier results stay until every new file is on disk. run.json appears last, so it marks a
  /// complete set. Returns its text, which also lists the files. Throws RunError.
  virtual std::string commit(Json run);

 protected:
  class Lock {
   public:
    explicit Lock(std::filesystem::path path);
    Lock(const Lock&) = delete;
    Lock& operator=(const Lock&) = delete;
    /// Removes the folder if it was made for results that never came.
    ~Lock();

    /// Returns when all that was written is on disk. Throws RunError.
    void sync() const;

   private:
    std::filesystem::path path_;
    bool created_ = false;
    std::optional<Descriptor> lock_;
    std::unique_ptr<LockFile> lock_file_;  // where that is not enough
  };

  /// Has commit() remove the trace that an earlier command left in the folder itself.
  void retire_trace();

  std::filesystem::path path_;
  Lock lock_{path_};
  Replacement replacement_{path_};
  std::filesystem::path home_;   // the subfolder for the results, if they go to one
  std::filesystem::path trace_;  // empty unless one is staged
  std::set<std::string> files_;
};

/// Throws InputError about the folder unless that part of it can be written.
void require_writable(const std::filesystem::path& folder, const std::filesystem::path& part);

/// For one who is to read a folder: completes the renames of a run that was killed among them.
void settle(const std::filesystem::path& folder);

}  // namespace starquake
