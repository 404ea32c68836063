#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "formats/manifest_file.hpp"
#include "formats/results_folder.hpp"
#include "scenario/survey.hpp"

namespace starquake {

/// Whether each shot has a folder of its own: for all but SEG-Y, which is one file for all.
bool has_shot_folders(const Scenario& scenario);
/// Whether there is that file.
bool has_survey_file(const Scenario& scenario);

/// Gives a survey the time step of the shots that are finished in a folder, so that all its traces
/// have the same samples. Another release, or further shots, may have changed the default.
void keep_time_step(const std::filesystem::path& path, Survey& survey);

/// A survey's folder: its SEG-Y file and its manifest. Writing throws RunError.
class SurveyFolder {
 public:
  enum class Start : std::uint8_t { fresh, overwrite, resume };

  /// The survey must outlive it. Throws InputError if the folder holds results that are not to be
  /// overwritten, or that belong to another case. It has then changed nothing.
  SurveyFolder(const std::filesystem::path& path, const Survey& survey, Start start,
               Warnings& warnings);

  /// By shot: those of an earlier attempt that are still whole are done, and the others waiting.
  [[nodiscard]] const std::vector<ShotOutcome>& earlier() const { return earlier_; }

  /// Makes the folder for a trace, without an earlier one's files, and returns its absolute path.
  [[nodiscard]] std::filesystem::path begin_trace() const;

  /// Returns when the shot's SEG-Y record, and then its line of the manifest, are on disk.
  void add(std::size_t shot, const ShotOutcome& outcome, const std::string& record);
  /// Gives the shots that have failed dead traces, and the file its name. run.json comes last.
  void finish(const std::vector<ShotOutcome>& shots, const std::optional<std::string>& report,
              const std::string& run_json);

 private:
  [[nodiscard]] bool holds_results() const;
  void remove_results() const;
  void take_over(Manifest& manifest, Warnings& warnings);
  [[nodiscard]] bool is_whole(const Manifest::Entry& entry) const;
  void write_record(std::size_t shot, const std::string& record) const;

  std::filesystem::path path_;
  OutputFolder folder_{path_};
  const Survey& survey_;
  std::vector<ShotOutcome> earlier_;
};

}  // namespace starquake
