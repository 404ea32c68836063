#pragma once

#include <string>
#include <vector>

#include "report/table.hpp"
#include "store/results/run_summary.hpp"
#include "support/text/json_file.hpp"

namespace starquake {

struct NamedRun {
  std::string name;
  RunSummary run;
};

/// "cpu, dram", "assumed" or "no figure"
std::string coverage_text(const RunSummary& run);

/// What makes the runs unfit to be set side by side: their problems, meters and tracing.
Warnings find_differences(const std::vector<NamedRun>& runs);

// Ratios are to the first run.

Table comparison_table(const std::vector<NamedRun>& runs);
Json comparison_json(const std::vector<NamedRun>& runs);
std::string comparison_page(const std::vector<NamedRun>& runs);

}  // namespace starquake
