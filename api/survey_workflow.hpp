#pragma once

#include <chrono>
#include <optional>
#include <utility>
#include <vector>

#include "api/workflow.hpp"
#include "schedulers/planner/lanes.hpp"
#include "store/results/survey_folder.hpp"

namespace starquake {

/// Shots that are dealt to the devices of all ranks. The setup is that of the largest shot, if it
/// had this rank's machine to itself.
class SurveyWorkflow final : public Workflow {
 public:
  using Clock = std::chrono::steady_clock;

  /// The survey's seconds count from the `start`.
  SurveyWorkflow(Survey survey, Call call, Clock::time_point start = Clock::now())
      : Workflow(std::move(call)), survey_(std::move(survey)), start_(start) {}

  [[nodiscard]] Facts facts() const override;
  [[nodiscard]] Json planned_json() const override;
  /// After perform(), on the first rank.
  [[nodiscard]] SurveyResults& results() { return results_; }

 private:
  void take_up(const std::filesystem::path& folder) override {
    resumed_ = take_up_survey(folder, survey_);
  }
  [[nodiscard]] std::uint64_t fingerprint() const override;
  Warnings plan(const Machine& machine, const Rates& rates) override;
  OutputFolder& open(const std::filesystem::path& folder) override;
  void compute() override;
  Json stage() override;
  void conclude(const std::string& json) override;

  void run_shots();

  Survey survey_;
  Clock::time_point start_;
  std::filesystem::path resumed_;
  Lanes lanes_;
  std::vector<std::vector<SurveyDevice>> devices_;  // by rank; on the first only
  std::optional<SurveyFolder> output_;
  SurveyResults results_;
};

}  // namespace starquake
