#include "store/results/results_folder.hpp"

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
#include "store/results/run_json.hpp"
#include "support/error.hpp"
#include "support/text/text.hpp"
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

void require_writable(const fs::path& folder, const fs::path& part) {
  if (access((part / "").c_str(), R_OK | W_OK | X_OK) != 0) {
    const std::string cause = system_error_text();
    throw InputError({folder.string()}, "cannot write results to this folder: " + cause);
  }
}

}  // namespace

OutputFolder::OutputFolder(fs::path path) : path_(std::move(path)) {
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

OutputFolder::~OutputFolder() {
  lock_file_.reset();
  if (created_) rmdir(path_.c_str());  // fails unless it is empty
}

void settle(const fs::path& folder) {
  if (has_unfinished_replacement(folder)) const OutputFolder settled(folder);
}

void OutputFolder::sync() const {
  if (syncfs(lock_->number()) != 0) {
    throw RunError(path_.string() + ": cannot write the results: " + system_error_text());
  }
}

ResultsFolder::ResultsFolder(fs::path path, bool overwrite, bool with_trace)
    : path_(std::move(path)) {
  const Place place{path_.string()};
  if (std::error_code ignored; exists(path_ / kSeismogramFolder, ignored))
    require_writable(path_, path_ / kSeismogramFolder);
  if (std::error_code ignored; with_trace && exists(path_ / kTraceFolder, ignored))
    require_writable(path_, path_ / kTraceFolder);
  if (fs::is_directory(path_ / kRunJson)) throw InputError(place, "its run.json is a folder");
  const bool has_trace = with_trace && !list_folder(path_ / kTraceFolder).empty();
  if (!overwrite && (holds_run_results(path_) || has_trace)) {
    throw InputError(place,
                     "this folder already holds results. Choose another, or add "
                     "--overwrite to replace them.");
  }
  if (with_trace) trace_ = fs::absolute(replacement_.staging_for(kTraceFolder));
}

fs::path ResultsFolder::stage(const std::string& name) {
  files_.insert(name);
  return replacement_.stage(name);
}

fs::path ResultsFolder::stage_seismogram(const std::string& name) {
  return replacement_.stage(fs::path(kSeismogramFolder) / name);
}

void ResultsFolder::adopt(const std::string& name, const fs::path& file) {
  files_.insert(name);
  replacement_.move(file.lexically_relative(path_), name);
}

void ResultsFolder::retire(const fs::path& file) {
  replacement_.remove(file.lexically_relative(path_));
}

void ResultsFolder::commit(const std::string& run_json) {
  for (const fs::path& name : earlier_run(path_).files) replacement_.remove(name);
  std::error_code ignored;
  if (!trace_.empty() || (!keeps_trace_ && exists(path_ / kTraceFolder / kFxtFile, ignored))) {
    for (const fs::path& name : trace_names(path_)) replacement_.remove(name);
  }
  if (!trace_.empty()) replacement_.move_staged(kTraceFolder);
  write_file(replacement_.stage(kRunJson), run_json);
  replacement_.commit();
}

bool holds_run_results(const fs::path& folder) {
  return exists(folder / kRunJson) || !list_folder(folder / kSeismogramFolder).empty() ||
         std::ranges::any_of(kResultFiles, [&](const char* name) { return exists(folder / name); });
}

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

fs::path find_trace(const fs::path& folder) {
  for (const fs::path& results : {folder, folder / ".."}) settle(results);
  std::error_code ignored;
  for (const fs::path& candidate : {folder / kTraceFolder, folder}) {
    if (exists(candidate / kTraceKeyFile, ignored)) return candidate;
  }
  throw InputError({folder.string()},
                   is_directory(folder, ignored)
                       ? "there is no finished trace here. Add --trace to the run that writes it."
                       : "there is no such folder");
}

std::vector<fs::path> list_seismograms(const fs::path& folder) {
  // It may be the seismograms/ of a results folder.
  for (const fs::path& results : {folder, folder / ".."}) settle(results);
  std::error_code error;
  const fs::path inner = folder / kSeismogramFolder;
  fs::directory_iterator entries(fs::is_directory(inner, error) ? inner : folder, error);
  if (error) throw InputError({folder.string()}, "cannot read this folder: " + error.message());
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : entries) {
    if (lower_case(entry.path().extension().string()) == ".csv") files.push_back(entry.path());
  }
  if (files.empty()) throw InputError({folder.string()}, "there are no CSV seismograms here");
  std::sort(files.begin(), files.end());
  return files;
}

}  // namespace starquake
