#include "formats/results_folder.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "formats/result_files.hpp"
#include "formats/run_json.hpp"
#include "formats/trace_files.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace starquake {
namespace {

namespace fs = std::filesystem;

/// checkpoint/ may be a link to another disk.
void move_into_place(const fs::path& from, const fs::path& to) {
  if (rename(from.c_str(), to.c_str()) == 0) return;
  const TemporaryFolder staging(to.parent_path(), kStagingPrefix);
  fs::copy_file(from, staging.path() / to.filename());
  sync_path(staging.path() / to.filename());
  fs::rename(staging.path() / to.filename(), to);
  fs::remove(from);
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
  // A file system without locks fails in other ways, and is used unlocked.
  if (flock(lock_->number(), LOCK_EX | LOCK_NB) != 0) {
    if (errno == EWOULDBLOCK) throw InputError(place, "another run is writing to this folder");
    return;
  }
  remove_staging_folders(path_);
}

OutputFolder::~OutputFolder() {
  if (created_) rmdir(path_.c_str());  // fails unless it is empty
}

void OutputFolder::sync() const {
  if (syncfs(lock_->number()) != 0) {
    throw RunError(path_.string() + ": cannot write the results: " + system_error_text());
  }
}

ResultsFolder::ResultsFolder(fs::path path, bool overwrite, bool with_trace)
    : path_(std::move(path)) {
  const Place place{path_.string()};
  for (const char* part : {kSeismogramFolder, kTraceFolder}) remove_staging_folders(path_ / part);
  const auto holds_files = [&](const char* name) {
    std::error_code ignored;
    if (!fs::exists(path_ / name, ignored)) return false;
    require_writable(path_, path_ / name);
    return !fs::is_empty(path_ / name);
  };
  const bool has_seismograms = holds_files(kSeismogramFolder);
  const bool has_trace = with_trace && holds_files(kTraceFolder);
  if (fs::is_directory(path_ / kRunJson)) throw InputError(place, "its run.json is a folder");
  const bool has_file = std::any_of(kResultFiles.begin(), kResultFiles.end(),
                                    [&](const char* name) { return fs::exists(path_ / name); });
  if (!overwrite && (fs::exists(path_ / kRunJson) || has_file || has_seismograms || has_trace)) {
    throw InputError(place,
                     "this folder already holds results. Choose another, or add "
                     "--overwrite to replace them.");
  }
  // trace/ may be a link to another disk.
  if (with_trace) {
    trace_.emplace(fs::absolute(exists(path_ / kTraceFolder) ? path_ / kTraceFolder : path_),
                   kStagingPrefix);
  }
}

const fs::path& ResultsFolder::staging() {
  if (!staging_) staging_.emplace(path_, kStagingPrefix);
  return staging_->path();
}

fs::path ResultsFolder::stage(const std::string& name) { return staged_[name] = staging() / name; }

fs::path ResultsFolder::stage_seismogram(const std::string& name) {
  if (!seismograms_) {
    fs::create_directory(path_ / kSeismogramFolder);
    seismograms_.emplace(path_ / kSeismogramFolder, kStagingPrefix);
  }
  return seismograms_->path() / name;
}

std::vector<std::string> ResultsFolder::files() const {
  std::vector<std::string> names;
  for (const auto& entry : staged_) names.push_back(entry.first);
  return names;
}

void ResultsFolder::commit(const std::string& run_json) {
  write_file(staging() / kRunJson, run_json);
  folder_.sync();

  remove_earlier_results();
  for (const auto& [name, file] : staged_) move_into_place(file, path_ / name);
  if (seismograms_) {
    for (const fs::path& file : list_folder(seismograms_->path()))
      fs::rename(file, path_ / kSeismogramFolder / file.filename());
  }
  if (trace_) {
    fs::create_directory(path_ / kTraceFolder);
    for (const fs::path& file : list_folder(trace_->path())) {
      fs::rename(file, path_ / kTraceFolder / file.filename());
    }
  }
  fs::rename(staging() / kRunJson, path_ / kRunJson);
  staging_.reset();
  seismograms_.reset();
}

void ResultsFolder::remove_earlier_results() const {
  std::error_code ignored;
  const std::vector<fs::path> files = earlier_run(path_).files;
  fs::remove(path_ / kRunJson);
  for (const fs::path& file : files) fs::remove(path_ / file, ignored);
  if (trace_ || exists(path_ / kTraceFolder / kFxtFile, ignored)) remove_trace(path_);
}

void remove_trace(const fs::path& results) {
  const fs::path folder = results / kTraceFolder;
  std::error_code ignored;
  for (const char* file : kTraceFiles) fs::remove(folder / file, ignored);
  for (int rank = 1; rank < kMostTracedRanks; ++rank)
    fs::remove(folder / fxt_file_of(rank), ignored);
  rmdir(folder.c_str());
}

std::vector<fs::path> list_seismograms(const fs::path& folder) {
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
