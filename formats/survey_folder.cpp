#include "formats/survey_folder.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "formats/case_points.hpp"
#include "formats/result_files.hpp"
#include "formats/run_json.hpp"
#include "formats/segy_seismograms.hpp"
#include "formats/trace_files.hpp"
#include "scenario/beginning.hpp"

namespace starquake {
namespace {

namespace fs = std::filesystem;

constexpr std::array kSurveyFiles{kRunJson, kReportFile, kManifestFile, kSurveyFile,
                                  kUnfinishedSurveyFile};

std::uint64_t hash_record(std::string_view bytes) {
  std::uint64_t hash = 0;
  for (std::size_t at = 0; at < bytes.size(); at += sizeof hash) {
    std::uint64_t word = 0;
    std::memcpy(&word, bytes.data() + at, std::min(sizeof word, bytes.size() - at));
    hash = mix(hash + word);
  }
  return hash;
}

/// What all shots depend on, by a name that a user knows.
std::map<std::string, std::uint64_t> case_parts(const Survey& survey) {
  const Scenario& common = survey.common;
  std::map<std::string, std::uint64_t> parts = common.fingerprints();
  parts["duration"] = hash_of(common.steps_in_duration, common.output_samples);
  parts["aperture"] = hash_rounded(survey.aperture.value_or(0));
  std::uint64_t& output = parts["output"];
  output = hash_of(hash_rounded(common.output_interval), common.output.quantity,
                   hash_text(common.output.channel));
  for (const Format format : common.output.formats) output = hash_of(output, format);
  return parts;
}

std::uint64_t shot_fingerprint(const Survey& survey, std::size_t shot) {
  return hash_text(fingerprint_of(survey.scenario_of(shot)));
}

Beginning beginning_of(const Manifest& manifest, const Scenario& common) {
  if (manifest.is_of_older_scheme) return Beginning::in_older_scheme(common, manifest.case_parts);
  return {manifest.time_step.value_or(common.time_step),
          manifest.absorbing_cells.value_or(common.boundaries.absorbing_cells)};
}

/// Those that a run has written there, and the folders if nothing else is in them.
void remove_run(const fs::path& folder) {
  std::error_code ignored;
  for (const fs::path& file : earlier_run(folder).files) fs::remove(folder / file, ignored);
  fs::remove(folder / kRunJson, ignored);
  rmdir((folder / kSeismogramFolder).c_str());
}

}  // namespace

void keep_time_step(const fs::path& path, Survey& survey) {
  if (!exists(path / kManifestFile)) return;
  Warnings ignored;
  const Manifest saved = read_manifest(path / kManifestFile, ignored);
  if (saved.entries.empty()) return;
  Scenario& common = survey.common;
  // The time axis begins with the earliest source of any shot.
  common.sources = survey.overview().sources;
  Beginning{beginning_of(saved, common).time_step, common.boundaries.absorbing_cells}.impose_on(
      common);
  common.sources = {};
}

bool has_shot_folders(const Scenario& scenario) {
  const Output& output = scenario.output;
  return output.peak_motion || !output.snapshots.views.empty() ||
         output.formats.size() > output.formats.count(Format::segy);
}

bool has_survey_file(const Scenario& scenario) {
  return scenario.output.formats.contains(Format::segy) && !scenario.receivers.empty();
}

SurveyFolder::SurveyFolder(const fs::path& path, const Survey& survey, Start start,
                           Warnings& warnings)
    : path_(path), survey_(survey), earlier_(survey.shots.size()) {
  Manifest manifest{case_parts(survey)};
  const Scenario& common = survey.common;
  if (!common.has_given_step) manifest.time_step = common.time_step;
  if (!common.boundaries.has_given_cells)
    manifest.absorbing_cells = common.boundaries.absorbing_cells;
  if (start == Start::resume && exists(path / kManifestFile)) {
    take_over(manifest, warnings);
    fs::remove(path / kRunJson);
    fs::remove(path / kReportFile);
    if (exists(path / kSurveyFile)) fs::rename(path / kSurveyFile, path / kUnfinishedSurveyFile);
  } else if (start == Start::overwrite) {
    remove_results();
  } else if (holds_results()) {
    throw InputError({path.string()},
                     exists(path / kManifestFile)
                         ? "this folder already holds a survey. Add --resume to do the shots that "
                           "it lacks, or --overwrite to start again."
                         : "this folder already holds results, and no manifest. Choose another, or "
                           "use --overwrite to replace them.");
  }
  replace_file(path / kManifestFile, format_manifest(manifest));
  if (has_survey_file(survey.common) && manifest.entries.empty()) {
    begin_segy(path / kUnfinishedSurveyFile, survey.common, /*is_survey=*/true);
  }
  folder_.sync();
}

fs::path SurveyFolder::begin_trace() const {
  remove_trace(path_);
  fs::create_directory(path_ / kTraceFolder);
  return fs::absolute(path_ / kTraceFolder);
}

bool SurveyFolder::holds_results() const {
  return !list_folder(path_ / kShotsFolder).empty() || exists(path_ / kTraceFolder / kFxtFile) ||
         std::ranges::any_of(kSurveyFiles, [&](const char* name) { return exists(path_ / name); });
}

void SurveyFolder::remove_results() const {
  remove_run(path_);
  if (exists(path_ / kTraceFolder / kFxtFile)) remove_trace(path_);
  std::set<std::string> names;
  for (const Shot& shot : survey_.shots) names.insert(shot.name);
  try {
    Warnings ignored;
    for (const Manifest::Entry& entry : read_manifest(path_ / kManifestFile, ignored).entries) {
      if (!fault_of_name(entry.name)) names.insert(entry.name);
    }
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): what it does not name stays
  }
  for (const char* name : kSurveyFiles) fs::remove(path_ / name);
  if (!exists(path_ / kShotsFolder)) return;
  for (const std::string& name : names) {
    remove_run(path_ / kShotsFolder / name);
    rmdir((path_ / kShotsFolder / name).c_str());
  }
  rmdir((path_ / kShotsFolder).c_str());
}

void SurveyFolder::take_over(Manifest& manifest, Warnings& warnings) {
  const fs::path file = path_ / kManifestFile;
  const Manifest saved = read_manifest(file, warnings);
  const auto refuse = [&](const std::string& what) {
    throw InputError({file.string()},
                     fmt::format("the case {} has changed since these shots were done, in {}. "
                                 "Restore it, or start again with --overwrite.",
                                 survey_.common.domain.place.file, what));
  };
  // The shots that remain get the layers that they need, but the hashes have those of that time.
  Survey stored = survey_;
  Beginning{stored.common.time_step, beginning_of(saved, stored.common).absorbing_cells}.impose_on(
      stored.common);
  std::vector<std::string> changed;
  for (const auto& [part, hash] : case_parts(stored)) {
    if (saved.case_parts.contains(part) && saved.case_parts.at(part) != hash)
      changed.push_back(part);
  }
  if (!changed.empty() && !saved.entries.empty())
    refuse(fmt::format("its {}", fmt::join(changed, ", ")));

  std::vector<std::string> lost;
  for (const Manifest::Entry& entry : saved.entries) {
    if (entry.index >= survey_.shots.size() || entry.name != survey_.shots[entry.index].name ||
        entry.fingerprint != shot_fingerprint(stored, entry.index)) {
      refuse(fmt::format("shot {}, '{}'", entry.index + 1, entry.name));
    }
    if (!is_whole(entry)) {
      lost.push_back(entry.name);
    } else if (!std::exchange(earlier_[entry.index], entry.outcome).is_done()) {
      manifest.entries.push_back(entry);
      manifest.entries.back().fingerprint = shot_fingerprint(survey_, entry.index);
    }
  }
  if (const auto older = std::ranges::count_if(earlier_, &ShotOutcome::is_of_older_scheme);
      older > 0) {
    warnings.push_back(Place{path_.string()}.describe(
        fmt::format("{} of the finished shots are from the older scheme of release 0.1, which is "
                    "less accurate. "
                    "They are kept, and run.json marks them; --overwrite starts again.",
                    older)));
  }
  if (lost.empty()) return;
  warnings.push_back(Place{path_.string()}.describe(
      fmt::format("the results of {} of the finished shots are missing or damaged, the first being "
                  "'{}'. They run again.",
                  lost.size(), lost[0])));
}

bool SurveyFolder::is_whole(const Manifest::Entry& entry) const {
  const Scenario& common = survey_.common;
  if (has_shot_folders(common)) {
    const fs::path folder = path_ / kShotsFolder / entry.name;
    const EarlierRun run = earlier_run(folder);
    if (!run.fingerprint || !std::ranges::all_of(run.files, [&](const fs::path& name) {
          return exists(folder / name);
        }))
      return false;
  }
  if (!has_survey_file(common)) return true;
  try {
    const std::int64_t begin = segy_offset(common, entry.index);
    std::string record(segy_offset(common, entry.index + 1) - begin, '\0');
    RandomAccessFile(path_ / (exists(path_ / kSurveyFile) ? kSurveyFile : kUnfinishedSurveyFile),
                     RandomAccessFile::Mode::read)
        .read(begin, std::as_writable_bytes(std::span(record)));
    return hash_record(record) == entry.record;
  } catch (const InputError&) {
    return false;
  }
}

void SurveyFolder::write_record(std::size_t shot, const std::string& record) const {
  RandomAccessFile(path_ / kUnfinishedSurveyFile, RandomAccessFile::Mode::update)
      .write(segy_offset(survey_.common, shot), std::as_bytes(std::span(record)));
}

void SurveyFolder::add(std::size_t shot, const ShotOutcome& outcome, const std::string& record) {
  if (has_survey_file(survey_.common)) {
    write_record(shot, record);
    sync_path(path_ / kUnfinishedSurveyFile);
  }
  const fs::path file = path_ / kManifestFile;
  const std::string line =
      format_manifest_entry({shot, survey_.shots[shot].name, shot_fingerprint(survey_, shot),
                             hash_record(record), outcome});
  const RandomAccessFile manifest(file, RandomAccessFile::Mode::update);
  manifest.write(manifest.size(), std::as_bytes(std::span(line)));
  sync_path(file);
}

void SurveyFolder::finish(const std::vector<ShotOutcome>& shots,
                          const std::optional<std::string>& report, const std::string& run_json) {
  if (has_survey_file(survey_.common)) {
    for (std::size_t shot = 0; shot < shots.size(); ++shot) {
      if (!shots[shot].is_done())
        write_record(shot, segy_record(survey_.scenario_of(shot), {}, shot));
    }
    fs::resize_file(path_ / kUnfinishedSurveyFile, segy_offset(survey_.common, shots.size()));
    sync_path(path_ / kUnfinishedSurveyFile);
    fs::rename(path_ / kUnfinishedSurveyFile, path_ / kSurveyFile);
  }
  if (report) replace_file(path_ / kReportFile, *report);
  replace_file(path_ / kRunJson, run_json);
  folder_.sync();
}

}  // namespace starquake
