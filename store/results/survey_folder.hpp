#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "api/include/starquake.hpp"
#include "scenario/survey.hpp"
#include "store/results/manifest_file.hpp"
#include "store/results/output_folder.hpp"

namespace starquake {

/// Whether each shot has a folder of its own: for all but SEG-Y, which is one file for all.
bool has_shot_folders(const Scenario& scenario);
/// Whether there is that file.
bool has_survey_file(const Scenario& scenario);

/// Where `--resume` goes on: in the folder, or in the newest of its replacements that has this
/// case. Returns that name, which is empty for the folder itself. The survey gets the time step of
/// the shots that are finished there, so that all its traces have the same samples: another
/// release, or further shots, may have changed the default.
std::filesystem::path take_up_survey(const std::filesystem::path& path, Survey& survey);

/// A survey's folder: its SEG-Y file and its manifest. A survey that is to overwrite results grows
/// in a subfolder, and takes their place when all its shots are done. Writing throws RunError.
class SurveyFolder final : public OutputFolder {
 public:
  /// The survey must outlive it. `resumed` is what take_up_survey() has returned. Throws InputError
  /// if the folder holds results that are not to be overwritten, or that belong to another case,
  /// or if the disk is too small. It has then changed nothing.
  SurveyFolder(const std::filesystem::path& path, const Survey& survey, const Options& options,
               std::filesystem::path resumed, Warnings& warnings);

  /// Where the shots are, for now.
  [[nodiscard]] const std::filesystem::path& work() const { return work_; }
  /// By shot: those of an earlier attempt that are still whole are done, and the others waiting.
  [[nodiscard]] const std::vector<ShotOutcome>& earlier() const { return earlier_; }

  /// Returns when the shot's SEG-Y record, and then its line of the manifest, are on disk.
  void add(std::size_t shot, const ShotOutcome& outcome, const std::string& record);
  /// Gives the shots that have failed dead traces, and decides the home(). Files are staged after
  /// it.
  void finish(const std::vector<ShotOutcome>& shots);

 private:
  void require_disk_room() const;
  void take_over(Manifest& manifest, Warnings& warnings);
  [[nodiscard]] bool is_whole(const Manifest::Entry& entry) const;
  /// The one that has all the manifest's records.
  [[nodiscard]] std::filesystem::path newest_segy() const;
  /// The one to write to. A finished file is copied first, and stays as it is meanwhile.
  [[nodiscard]] std::filesystem::path unfinished_segy() const;
  void mend_segy_headers(Warnings& warnings) const;
  void write_record(std::size_t shot, const std::string& record) const;
  /// Has the replacement remove what earlier commands wrote in the folder itself.
  void retire_results();

  std::filesystem::path subfolder_;  // empty unless it is a replacement
  std::filesystem::path work_;
  const Survey& survey_;
  std::vector<ShotOutcome> earlier_;
};

}  // namespace starquake
