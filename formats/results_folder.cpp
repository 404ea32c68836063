#include "formats/results_folder.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "formats/run_json.hpp"
#include "formats/seismogram_csv.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace starquake {
namespace {

namespace fs = std::filesystem;

constexpr const char* kRunJson = "run.json";
constexpr const char* kSeismograms = "seismograms";
constexpr const char* kStagingPrefix = ".partial-";

}  // namespace

ResultsFolder::ResultsFolder(fs::path path, bool overwrite) : path_(std::move(path)) {
  const Place place{path_.string()};
  std::error_code error;
  created_ = fs::create_directories(path_, error);
  if (error) throw InputError(place, "cannot use this as the output folder: " + error.message());
  lock_.emplace(open(path_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  // A file system without locks fails in other ways, and is used unlocked.
  if (flock(lock_->number(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw InputError(place, "another run is writing to this folder");
  }

  const fs::path seismograms = path_ / kSeismograms;
  const bool has_seismograms = fs::exists(seismograms, error);
  if (lock_->number() < 0 || access(path_.c_str(), W_OK | X_OK) != 0 ||
      (has_seismograms && access((seismograms / "").c_str(), R_OK | W_OK | X_OK) != 0)) {
    throw InputError(place, "cannot write results to this folder: " + system_error_text());
  }
  if (fs::is_directory(path_ / kRunJson)) throw InputError(place, "its run.json is a folder");
  if (!overwrite &&
      (fs::exists(path_ / kRunJson) || (has_seismograms && !fs::is_empty(seismograms)))) {
    throw InputError(place,
                     "this folder already holds results. Choose another, or add "
                     "--overwrite to replace them.");
  }
}

ResultsFolder::~ResultsFolder() {
  if (created_) rmdir(path_.c_str());  // fails unless it is empty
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
  if (syncfs(lock_->number()) != 0) {
    throw RunError(path_.string() + ": cannot write the results: " + system_error_text());
  }

  remove_earlier_results();
  for (const Seismogram& seismogram : seismograms) {
    const std::string file = seismogram.name + ".csv";
    fs::rename(staged_traces->path() / file, path_ / kSeismograms / file);
  }
  fs::rename(staging.path() / kRunJson, path_ / kRunJson);
}

void ResultsFolder::remove_earlier_results() const {
  if (!fs::exists(path_ / kRunJson)) return;
  const std::vector<std::string> names = receivers_in_run_json(read_file(path_ / kRunJson));
  fs::remove(path_ / kRunJson);
  for (const std::string& name : names) {
    if (name.find_first_of(std::string_view("/\0", 2)) != std::string::npos) continue;
    std::error_code ignored;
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
