#include "app/commands.hpp"
#include "app/computing.hpp"
#include "app/console.hpp"
#include "formats/case_file.hpp"
#include "formats/run_json.hpp"

namespace starquake {

void check_command(const Words& words, const Ranks& ranks) {
  CommandLine line("check CASE.toml [FLAGS]",
                   "Validates a case and prints its plan, without computing. The run may be meant\n"
                   "for another machine, so this one's limits are only warnings.",
                   {"the case file"});
  add_computing_flags(line);
  if (!line.parse(words)) return;

  Warnings warnings;
  const Scenario scenario = read_case(line.operand(0), warnings, ranks);
  const RunSetup setup = plan_here(scenario, line, warnings, ranks);
  if (line.has("json")) return print(format_json(plan_json(scenario, setup)));
  if (!line.has("quiet")) print(describe(scenario, setup));
}

}  // namespace starquake
