#pragma once

#include "api/run_workflow.hpp"
#include "studies/calibration/roofline.hpp"

namespace starquake {

/// A run that is only timed, after a warm-up. It writes nothing but run.json and a trace.
class BenchWorkflow final : public RunWorkflow {
 public:
  BenchWorkflow(Scenario scenario, bool with_roofline, Call call)
      : RunWorkflow(std::move(scenario), std::move(call)), with_roofline_(with_roofline) {}

 private:
  void compute() override;
  Json stage() override;
  [[nodiscard]] std::string summary() const override;

  bool with_roofline_;
  Roofline roofline_{};
};

}  // namespace starquake
