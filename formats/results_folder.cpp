#include "formats/results_folder.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "formats/run_json.hpp"
#include "formats/seismogram_csv.hpp"
#include "formats/trace_files.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace starquake {
namespace {

namespace fs = std::filesystem;

constexpr const char* kRunJson = "run.json";
constexpr const char* kSeismograms = "seismograms";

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
  for (const fs::path& entry :
       list_folder(path_)) {  // a killed run may have left gigabytes of trace
    const std::string name = entry.filename();
    if (name.starts_with(kStagingPrefix) && name.size() == kStagingPrefix.size() + 6)
      remove_all(entry, error);
  }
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
  const auto holds_files = [&](const char* name) {
    std::error_code ignored;
    if (!fs::exists(path_ / name, ignored)) return false;
    require_writable(path_, path_ / name);
    return !fs::is_empty(path_ / name);
  };
  const bool has_seismograms = holds_files(kSeismograms);
  const bool has_trace = with_trace && holds_files(kTraceFolder);
  if (fs::is_directory(path_ / kRunJson)) throw InputError(place, "its run.json is a folder");
  if (!overwrite && (fs::exists(path_ / kRunJson) || has_seismograms || has_trace)) {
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

void ResultsFolder::write(const std::string& run_json, const std::vector<Seismogram>& seismograms) {
  const TemporaryFolder staging(path_, kStagingPrefix);
  write_file(staging.path() / kRunJson, run_json);
  // Staged beside their targets, since seismograms/ may be a link to another disk.
  std::optional<TemporaryFolder> staged_traces;
  if (!seismograms.empty()) {
    fs::create_directory(path_ / kSeismograms);
    staged_traces.emplace(path_ / kSeismograms, kStagingPrefix);
  }
  for (const Seismogram& seismogram : seismograms) {
    write_file(staged_traces->path() / (seismogram.name + ".csv"),
               format_seismogram_csv(seismogram));
  }
  folder_.sync();

  remove_earlier_results();
  for (const Seismogram& seismogram : seismograms) {
    const std::string file = seismogram.name + ".csv";
    fs::rename(staged_traces->path() / file, path_ / kSeismograms / file);
  }
  if (trace_) {
    fs::create_directory(path_ / kTraceFolder);
    for (const fs::path& file : list_folder(trace_->path())) {
      fs::rename(file, path_ / kTraceFolder / file.filename());
    }
  }
  fs::rename(staging.path() / kRunJson, path_ / kRunJson);
}

void ResultsFolder::remove_earlier_results() const {
  std::error_code ignored;
  if (trace_ || exists(path_ / kTraceFolder / kFxtFile, ignored)) {
    for (const char* file : kTraceFiles) fs::remove(path_ / kTraceFolder / file, ignored);
    rmdir((path_ / kTraceFolder).c_str());  // unless it holds more
  }
  if (!fs::exists(path_ / kRunJson)) return;
  const std::vector<std::string> names = receivers_in_run_json(read_file(path_ / kRunJson));
  fs::remove(path_ / kRunJson);
  for (const std::string& name : names) {
    if (name.find_first_of(std::string_view("/\0", 2)) != std::string::npos) continue;
    fs::remove(path_ / kSeismograms / (name + ".csv"), ignored);
  }
}

std::vector<fs::path> list_seismograms(const fs::path& folder) {
  std::error_code error;
  const fs::path inner = folder / kSeismograms;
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
