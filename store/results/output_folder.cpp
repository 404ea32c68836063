#include "store/results/output_folder.hpp"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/file.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>

#include "store/common/lock_file.hpp"
#include "store/common/result_files.hpp"
#include "support/error.hpp"
#include "traces/trace_files.hpp"

namespace starquake {
namespace {

namespace fs = std::filesystem;

/// There flock() on a folder succeeds, and keeps out only the runs on the same node.
bool locks_locally(const Descriptor& folder) {
  constexpr std::array<std::uint32_t, 9> kShared{NFS_SUPER_MAGIC,
                                                 V9FS_MAGIC,
                                                 0xFF534D42 /* CIFS */,
                                                 0xFE534D42 /* SMB2 */,
                                                 0x65735546 /* FUSE */,
                                                 0x0BD00BD0 /* Lustre */,
                                                 0x47504653 /* GPFS */,
                                                 0x19830326 /* BeeGFS */,
                                                 0xAAD7AAEA /* PanFS */};
  struct statfs system {};
  return fstatfs(folder.number(), &system) != 0 ||
         std::ranges::count(kShared, static_cast<std::uint32_t>(system.f_type)) > 0;
}

/// The names within a results folder of its trace's files, and then of trace/.
std::vector<fs::path> trace_names(const fs::path& folder) {
  std::set<std::string> known(kTraceFiles.begin(), kTraceFiles.end());
  for (int rank = 1; rank < kMostTracedRanks; ++rank) known.insert(fxt_file_of(rank));
  std::vector<fs::path> names;
  for (const fs::path& file : list_folder(folder / kTraceFolder)) {
    if (known.contains(file.filename())) names.push_back(kTraceFolder / file.filename());
  }
  names.emplace_back(kTraceFolder);
  return names;
}

}  // namespace

void require_writable(const fs::path& folder, const fs::path& part) {
  if (access((part / "").c_str(), R_OK | W_OK | X_OK) != 0) {
    const std::string cause = system_error_text();
    throw InputError({folder.string()}, "cannot write results to this folder: " + cause);
  }
}

OutputFolder::Lock::Lock(fs::path path) : path_(std::move(path)) {
  const Place place{path_.string()};
  std::error_code error;
  created_ = fs::create_directories(path_, error);
  if (error) throw InputError(place, "cannot use this as the output folder: " + error.message());
  require_writable(path_, path_);
  lock_.emplace(open(path_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (lock_->number() < 0) {
    const std::string cause = system_error_text();
    throw InputError(place, "cannot lock this folder: " + cause);
  }
  const bool is_locked = flock(lock_->number(), LOCK_EX | LOCK_NB) == 0;
  if (!is_locked && errno == EWOULDBLOCK)
    throw InputError(place, "another run is writing to this folder");
  if (!is_locked || locks_locally(*lock_) || exists(path_ / LockFile::kName))
    lock_file_ = std::make_unique<LockFile>(path_);
  finish_replacement(path_);
  for (const char* part : {"", kSeismogramFolder, kTraceFolder, kCheckpointFolder, kShotsFolder})
    remove_staging_folders(path_ / part);
}

OutputFolder::Lock::~Lock() {
  lock_file_.reset();
  if (created_) rmdir(path_.c_str());  // fails unless it is empty
}

void settle(const fs::path& folder) {
  if (has_unfinished_replacement(folder)) const OutputFolder settled(folder);
}

void OutputFolder::Lock::sync() const {
  if (syncfs(lock_->number()) != 0) {
    throw RunError(path_.string() + ": cannot write the results: " + system_error_text());
  }
}

fs::path OutputFolder::stage(const std::string& name) {
  files_.insert(name);
  return replacement_.stage(home_ / name);
}

fs::path OutputFolder::stage_trace() {
  return trace_ = absolute(replacement_.staging_for(kTraceFolder));
}

void OutputFolder::retire_trace() {
  if (std::error_code ignored; !exists(path_ / kTraceFolder / kFxtFile, ignored)) return;
  for (const fs::path& name : trace_names(path_)) replacement_.remove(name);
}

std::string OutputFolder::commit(Json run) {
  if (!trace_.empty()) {
    for (const fs::path& name : trace_names(home())) replacement_.remove(home_ / name);
    replacement_.move_staged(kTraceFolder, home_);
  }
  run["files"] = files_;
  std::string text = format_json(run);
  write_file(replacement_.stage(home_ / kRunJson), text);
  replacement_.commit();
  return text;
}

}  // namespace starquake
