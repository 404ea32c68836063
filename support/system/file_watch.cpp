#include "support/system/file_watch.hpp"

#include <fcntl.h>
#include <sys/stat.h>

namespace starquake {

FileWatch::FileWatch(const std::filesystem::path& path)
    : path_(path), file_(open(path.c_str(), O_RDONLY | O_CLOEXEC)), stamp_(stamp()) {}

std::array<std::int64_t, 3> FileWatch::stamp() const {
  struct stat status {};
  if (fstat(file_.number(), &status) != 0) return {};
  return {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
}

void FileWatch::require_unchanged() const {
  if (stamp() == stamp_) return;
  throw InputChanged({path_.string()},
                     "this file has changed since the case was read, and its old and new values "
                     "must not be mixed. Restore it and add --resume, or start again.");
}

}  // namespace starquake
