#include "formats/checkpoint_folder.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <string>

#include "formats/result_files.hpp"
#include "support/text.hpp"

namespace starquake {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kPrefix = "step-";
constexpr std::string_view kSuffix = ".ckpt";

}  // namespace

CheckpointFolder::CheckpointFolder(const fs::path& results, const Scenario& scenario,
                                   const Ranks& ranks)
    : results_(results), path_(results / kCheckpointFolder), scenario_(scenario), ranks_(ranks) {}

CheckpointFolder::~CheckpointFolder() {
  snapshots_.reset();
  if (!ranks_.is_first() || holds_checkpoints()) return;
  unlink((path_ / kSnapshotsFile).c_str());
  rmdir(path_.c_str());  // unless it holds more
}

std::vector<fs::path> CheckpointFolder::checkpoints() const {
  std::vector<fs::path> files = list_folder(path_);
  std::erase_if(files, [](const fs::path& file) {
    const std::string stem = file.stem();
    return file.extension() != kSuffix || !stem.starts_with(kPrefix) ||
           !parse_integer(stem.substr(kPrefix.size()));
  });
  std::reverse(files.begin(), files.end());
  return files;
}

void CheckpointFolder::make_folder() const {
  std::error_code error;
  fs::create_directory(path_, error);
  if (error)
    throw RunError(fmt::format("{}: cannot make this folder: {}", path_.string(), error.message()));
}

void CheckpointFolder::start_afresh() {
  ranks_.on_first([&] {
    remove_staging_folders(path_);
    remove_checkpoints({});
    if (scenario_.output.snapshots.views.empty()) return;
    make_folder();
    snapshots_.emplace(path_ / kSnapshotsFile, scenario_);
  });
}

void CheckpointFolder::resume(Warnings& warnings) {
  std::vector<std::string> files;
  if (ranks_.is_first()) {
    for (const fs::path& file : checkpoints()) files.push_back(file);
  }
  files = ranks_.broadcast(files);
  if (files.empty()) return start_afresh();
  ranks_.on_first([&] { remove_staging_folders(path_); });
  Warnings faults;
  for (const fs::path file : files) {
    // Each of these leaves the one before a chance.
    const auto attempt = [&](const auto& action) {
      try {
        action();
        return true;
      } catch (const InputError& error) {
        faults.emplace_back(error.what());
        return false;
      }
    };
    if (!attempt([&] { resumed_.emplace(file, ranks_); })) continue;
    refuse_other_case(file);
    if (resumed_->header().step >= scenario_.steps ||
        resumed_->header().snapshots.frames > scenario_.output.snapshots.frames) {
      throw InputError(
          {file.string()},
          fmt::format(
              "it has reached t = {:.6g} s, and time.duration must be longer to go on from there",
              scenario_.time_at(resumed_->header().step)));
    }
    if (!attempt([&] { ranks_.on_first([&] { recover_snapshots(); }); })) continue;
    for (const std::string& fault : faults)
      warnings.push_back(fmt::format("{}. Falling back on {}.", fault, file.string()));
    last_ = file;
    return;
  }
  faults.erase(std::unique(faults.begin(), faults.end()), faults.end());
  throw InputError(fmt::format("{}. No sound checkpoint is left; --overwrite starts again.",
                               fmt::join(faults, ". ")));
}

void CheckpointFolder::refuse_other_case(const fs::path& file) const {
  const std::map<std::string, std::uint64_t>& saved = resumed_->header().case_parts;
  std::vector<std::string> changed;
  for (const auto& [part, hash] : scenario_.fingerprints()) {
    if (saved.contains(part) && saved.at(part) != hash) changed.push_back(part);
  }
  if (changed.empty()) return;
  throw InputError({file.string()},
                   fmt::format("the case {} has changed since this checkpoint, in its {}. Restore "
                               "it, or start again with --overwrite.",
                               scenario_.domain.place.file, fmt::join(changed, ", ")));
}

void CheckpointFolder::recover_snapshots() {
  if (scenario_.output.snapshots.views.empty()) return;
  // The old file may hold later frames, the last of them torn. A finished run has moved it.
  const fs::path working = path_ / kSnapshotsFile;
  const fs::path finished = results_ / kSnapshotsFile;
  const TemporaryFolder staging(path_, kStagingPrefix);
  snapshots_.emplace(staging.path() / kSnapshotsFile, scenario_);
  snapshots_->copy_from(exists(working) || !exists(finished) ? working : finished,
                        resumed_->header().snapshots);
  snapshots_->sync();
  snapshots_->move_to(working);
}

void CheckpointFolder::add(int step, const std::function<void(const fs::path&)>& write) {
  const std::string name = fmt::format("{}{:010}{}", kPrefix, step, kSuffix);
  std::optional<TemporaryFolder> staging;
  ranks_.on_first([&] {
    make_folder();
    staging.emplace(path_, kStagingPrefix);
  });
  const fs::path staged =
      path_ / ranks_.broadcast(staging ? staging->path().filename().string() : "") / name;
  write(staged);
  ranks_.on_first([&] {
    fs::rename(staged, path_ / name);
    sync_path(path_);
    remove_checkpoints({last_, path_ / name});
  });
  last_ = path_ / name;
}

void CheckpointFolder::remove_checkpoints(const std::vector<fs::path>& spared) const {
  for (const fs::path& file : checkpoints()) {
    if (std::count(spared.begin(), spared.end(), file) == 0) fs::remove(file);
  }
}

std::optional<fs::path> CheckpointFolder::finish_snapshots() {
  if (!snapshots_) return std::nullopt;
  snapshots_->sync();
  snapshots_.reset();
  return path_ / kSnapshotsFile;
}

void CheckpointFolder::finish() {
  if (!scenario_.checkpoints.is_periodic()) remove_checkpoints({});
}

}  // namespace starquake
