#pragma once

#include <optional>

#include "api/shots_workflow.hpp"
#include "store/results/survey_folder.hpp"

namespace starquake {

/// The seismograms of each shot.
class SurveyWorkflow final : public ShotsWorkflow {
 public:
  using ShotsWorkflow::ShotsWorkflow;

  /// After perform(), on the first rank.
  [[nodiscard]] SurveyResults& results() { return results_; }

 private:
  void take_up(const std::filesystem::path& folder) override {
    resumed_ = take_up_survey(folder, survey_);
  }
  Warnings plan(const Machine& machine, const Rates& rates) override;
  OutputFolder& open(const std::filesystem::path& folder) override;
  void compute() override;
  Json stage() override;
  void conclude(const std::string& json) override;

  std::filesystem::path resumed_;
  std::optional<SurveyFolder> output_;
};

}  // namespace starquake
