#pragma once

#include <string>

#include "support/text/json_file.hpp"
#include "traces/summary.hpp"

namespace starquake {

std::string trace_text(const TraceSummary& summary);
Json trace_json(const TraceSummary& summary);
/// `name` is the run's.
std::string trace_page(const std::string& name, const Timeline& timeline,
                       const TraceSummary& summary);

}  // namespace starquake
