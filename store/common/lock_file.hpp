#pragma once

#include <chrono>
#include <filesystem>
#include <string>
#include <thread>

namespace starquake {

/// Locks a folder where flock() is missing, or reaches only one node. The file names its owner,
/// who touches it now and then, so that others can tell when it was left by a killed run.
class LockFile {
 public:
  static constexpr const char* kName = ".lock";

  /// An owner on another machine counts as dead after that much silence. Throws InputError if the
  /// folder is in use, or the file cannot be made.
  explicit LockFile(const std::filesystem::path& folder,
                    std::chrono::milliseconds patience = std::chrono::seconds(30));
  LockFile(const LockFile&) = delete;
  LockFile& operator=(const LockFile&) = delete;
  ~LockFile();

 private:
  [[nodiscard]] bool create() const;
  void break_if_stale(std::chrono::milliseconds patience) const;

  std::filesystem::path path_;
  std::string text_;
  std::jthread toucher_;
};

}  // namespace starquake
