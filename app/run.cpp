#include "app/commands.hpp"
#include "app/computing.hpp"
#include "formats/case_file.hpp"

namespace starquake {

void run_command(const Words& words) {
  CommandLine line("run CASE.toml -o DIR [FLAGS]",
                   "Simulates a case, and writes DIR/seismograms/NAME.csv and DIR/run.json.",
                   {"the case file"});
  line.add_value("output,o", "DIR", "the folder for the results");
  line.add_switch("overwrite", "replace earlier results there");
  add_computing_flags(line);
  if (!line.parse(words)) return;

  Warnings warnings;
  const Scenario scenario = read_case(line.operand(0), warnings);
  compute(scenario, line, warnings, line.required("output"), /*warm_up_steps=*/0);
}

}  // namespace starquake
