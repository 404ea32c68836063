#include "api/survey_workflow.hpp"

#include "report/results_report.hpp"
#include "solver/solve.hpp"
#include "solver/workload.hpp"
#include "store/common/disk_room.hpp"
#include "store/results/run_json.hpp"
#include "studies/survey/survey_shots.hpp"
#include "support/text/sizes.hpp"

namespace starquake {

Warnings SurveyWorkflow::plan(const Machine& machine, const Rates& rates) {
  const Scenario largest = survey_.largest();
  ranks_.together([&] {
    Warnings ignored;
    setup_ = set_up(largest, machine, rates, options_, ignored);
    lanes_ = plan_lanes({workload_of(largest, options_), machine, rates, options_},
                        divide_up<std::size_t>(survey_.shots.size(), ranks_.count()),
                        SharedMedium::bytes_for(survey_.common), warnings_);
  });
  Warnings shortages = find_lane_shortages();
  const double samples = 1.0 * largest.output.components() * largest.output_samples *
                         static_cast<double>(largest.receivers.size());
  add_shortage_for((snapshot_bytes(largest) + samples * sizeof(float)) *
                       static_cast<double>(survey_.shots.size()),
                   shortages);
  return shortages;
}

OutputFolder& SurveyWorkflow::open(const std::filesystem::path& folder) {
  Warnings doubts;
  SurveyFolder& output = output_.emplace(folder, survey_, options_, resumed_, doubts);
  for (const std::string& doubt : doubts) listener_.warn(doubt);
  return output;
}

void SurveyWorkflow::compute() {
  SurveyShots shots(survey_, ranks_.broadcast(output_ ? output_->work().string() : ""),
                    keeps_in_memory_);
  run_shots(shots, {output_ ? output_->earlier() : std::vector<ShotOutcome>(survey_.shots.size()),
                    [&](const ShotReport& report) {
                      if (output_) output_->add(report.shot, report.outcome, report.record);
                    }});
  results_.kept = shots.take_kept();
}

Json SurveyWorkflow::stage() {
  end_shots();
  if (output_) output_->finish(results_.shots);
  if (output_ || keeps_in_memory_)
    stage_report([&] { return results_page(survey_, setup_, results_, warnings_); });
  return run_json(survey_, setup_, results_);
}

void SurveyWorkflow::conclude(const std::string& json) {
  announce(json, summary_of(results_));
  refuse_failed_shots();
  require_complete();
}

}  // namespace starquake
