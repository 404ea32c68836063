#include "store/checkpoints/checkpoint_folder.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <random>
#include <string>

#include "scenario/fingerprints.hpp"
#include "store/common/disk_room.hpp"
#include "store/common/result_files.hpp"
#include "support/text/sizes.hpp"
#include "support/text/text.hpp"

namespace starquake {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kPrefix = "step-";
constexpr std::string_view kSuffix = ".ckpt";

/// The newest comes first.
std::vector<fs::path> checkpoints_in(const fs::path& folder) {
  std::vector<fs::path> files = list_folder(folder);
  std::erase_if(files, [](const fs::path& file) {
    const std::string stem = file.stem();
    return file.extension() != kSuffix || !stem.starts_with(kPrefix) ||
           !parse_integer(stem.substr(kPrefix.size()));
  });
  std::reverse(files.begin(), files.end());
  return files;
}

}  // namespace

void take_up_older_run(const fs::path& results, Scenario& scenario) {
  // A header may be damaged, so the one that fits the case best decides.
  std::optional<Scenario> best;
  std::size_t fewest = SIZE_MAX;
  for (const fs::path& file : checkpoints_in(results / kCheckpointFolder)) {
    const std::optional<CheckpointHeader> header = peek_at_checkpoint(file);
    if (!header) continue;
    Scenario resumed = scenario;
    if (began_unfiltered(header->case_parts)) leave_unfiltered(resumed);
    if (!header->beginning || header->beginning->has_other_scheme_than(resumed)) {
      header->beginning.value_or(Beginning::in_older_scheme(resumed, header->case_parts))
          .impose_on(resumed);
    }
    if (const std::size_t changes =
            changed_parts(resumed.fingerprints(), header->case_parts).size();
        changes < fewest) {
      fewest = changes;
      best = std::move(resumed);
    }
  }
  if (best) scenario = std::move(*best);
}

CheckpointFolder::CheckpointFolder(const fs::path& results, const Scenario& scenario,
                                   const Ranks& ranks)
    : results_(results),
      path_(results / kCheckpointFolder),
      scenario_(scenario),
      ranks_(ranks),
      snapshots_path_(path_ / kSnapshotsFile) {}

CheckpointFolder::~CheckpointFolder() {
  snapshots_.reset();
  replacement_.reset();
  if (!ranks_.is_first() || holds_checkpoints() || has_unfinished_replacement(results_)) return;
  unlink((path_ / kSnapshotsFile).c_str());
  rmdir(path_.c_str());  // unless it holds more
}

bool CheckpointFolder::holds_checkpoints() const { return !checkpoints_in(path_).empty(); }

void CheckpointFolder::make_folder() const {
  std::error_code error;
  fs::create_directory(path_, error);
  if (error)
    throw RunError(fmt::format("{}: cannot make this folder: {}", path_.string(), error.message()));
}

void CheckpointFolder::start_afresh() {
  resumed_.reset();
  ranks_.on_first([&] {
    if (holds_checkpoints()) replacement_.emplace(results_);
    if (scenario_.output.snapshots.views.empty()) return;
    make_folder();
    if (replacement_)
      snapshots_path_ = replacement_->staging_for(kCheckpointFolder) / kSnapshotsFile;
    snapshots_.emplace(snapshots_path_, scenario_);
  });
}

void CheckpointFolder::resume(Warnings& warnings) {
  std::vector<std::string> files;
  if (ranks_.is_first()) {
    for (const fs::path& file : checkpoints_in(path_)) files.push_back(file);
  }
  files = ranks_.broadcast(files);
  if (files.empty()) return start_afresh();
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
        resumed_->header().motion_steps > scenario_.steps_in_duration ||
        resumed_->header().snapshots.frames > scenario_.output.snapshots.frames) {
      throw InputError(
          {file.string()},
          fmt::format(
              "it has reached t = {:.6g} s, and time.duration must be longer to go on from there",
              scenario_.time_at(resumed_->header().step)));
    }
    if (!attempt([&] { require_whole_maps(file); })) continue;
    if (!attempt([&] { ranks_.on_first([&] { recover_snapshots(); }); })) continue;
    for (const std::string& fault : faults)
      warnings.push_back(fmt::format("{}. Falling back on {}.", fault, file.string()));
    if (const std::optional<std::string> doubt = doubt_of_unfiltered(scenario_))
      warnings.push_back(Place{file.string()}.describe(*doubt));
    if (scenario_.has_older_scheme) {
      warnings.push_back(Place{file.string()}.describe(fmt::format(
          "this run began with the older scheme of release 0.1. Its fields and "
          "readings are carried over, and it keeps its step of {:.6g} s and that "
          "scheme's accuracy{}. --overwrite starts again with the new scheme.",
          scenario_.time_step,
          scenario_.physics->waves->keeps_older_layers || scenario_.boundaries.closed_sides
              ? ""
              : ", but what was in the absorbing layers then echoes once")));
    }
    last_ = file;
    return;
  }
  faults.erase(std::unique(faults.begin(), faults.end()), faults.end());
  throw InputError(fmt::format("{}. No sound checkpoint is left; --overwrite starts again.",
                               fmt::join(faults, ". ")));
}

void CheckpointFolder::refuse_other_case(const fs::path& file) const {
  const std::vector<std::string> changed =
      changed_parts(scenario_.fingerprints(), resumed_->header().case_parts);
  if (changed.empty()) return;
  throw InputError({file.string()},
                   fmt::format("the case {} has changed since this checkpoint, in its {}. Restore "
                               "it, or start again with --overwrite.",
                               scenario_.domain.place.file, fmt::join(changed, ", ")));
}

void CheckpointFolder::require_whole_maps(const fs::path& file) const {
  const CheckpointHeader& header = resumed_->header();
  if (!scenario_.output.peak_motion ||
      header.motion_steps == std::min(header.step, scenario_.steps_in_duration))
    return;
  throw InputError(
      {file.string()},
      "its peak maps end at the duration that the case had then, so it cannot serve a longer one");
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
    if (replacement_) return replace_earlier(staged);
    fs::rename(staged, path_ / name);
    sync_path(path_);
    remove_checkpoints({last_, path_ / name});
  });
  last_ = path_ / name;
}

void CheckpointFolder::replace_earlier(const fs::path& staged) {
  const auto name_of = [&](const fs::path& file) { return file.lexically_relative(results_); };
  const fs::path working = path_ / kSnapshotsFile;
  Replacement replacement(results_);
  for (const fs::path& file : earlier_files()) replacement.remove(name_of(file));
  if (snapshots_) replacement.move(name_of(snapshots_path_), name_of(working));
  replacement.move(name_of(staged), name_of(path_ / staged.filename()));
  replacement.commit();
  snapshots_path_ = working;
  if (snapshots_) snapshots_->move_to(working);
  replacement_.reset();
}

std::vector<fs::path> CheckpointFolder::earlier_files() const {
  if (!replacement_) return {};
  std::vector<fs::path> files = checkpoints_in(path_);
  files.push_back(path_ / kSnapshotsFile);
  return files;
}

double CheckpointFolder::snapshot_bytes_to_come() const {
  return snapshot_bytes(scenario_, snapshots_ ? snapshots_->contents().frames : 0);
}

void CheckpointFolder::make_room(double bytes) {
  constexpr double kSpareShare = 0.05;  // of the disk, which others use too
  ranks_.on_first([&] {
    if (has_own_checkpoint()) remove_checkpoints({last_});
    const fs::space_info space = space_at(path_);
    const double results = snapshot_bytes_to_come() + recording_bytes(scenario_);
    const double spare = std::min(bytes, kSpareShare * static_cast<double>(space.capacity));
    if (bytes + results + spare <= static_cast<double>(space.available)) return;
    throw RunError(fmt::format("{}: its {} would leave too little of the {} that are free",
                               path_.string(), format_bytes(bytes),
                               format_bytes(static_cast<double>(space.available))));
  });
}

double CheckpointFolder::time_writing(std::size_t bytes) const {
  // Some file systems would compress zeros.
  std::vector<std::uint32_t> noise(bytes / sizeof(std::uint32_t));
  std::ranges::generate(noise, std::mt19937());
  const TemporaryFolder staging(exists(path_) ? path_ : results_, kStagingPrefix);
  const fs::path file = staging.path() / "trial";
  const auto start = std::chrono::steady_clock::now();
  RandomAccessFile(file, RandomAccessFile::Mode::create).write(0, std::as_bytes(std::span(noise)));
  sync_path(file);
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void CheckpointFolder::remove_checkpoints(const std::vector<fs::path>& spared) const {
  for (const fs::path& file : checkpoints_in(path_)) {
    if (std::count(spared.begin(), spared.end(), file) == 0) fs::remove(file);
  }
}

std::optional<fs::path> CheckpointFolder::finish_snapshots() {
  if (!snapshots_) return std::nullopt;
  snapshots_->sync();
  snapshots_.reset();
  return snapshots_path_;
}

void CheckpointFolder::finish() {
  if (!scenario_.checkpoints.is_periodic()) remove_checkpoints({});
}

}  // namespace starquake
