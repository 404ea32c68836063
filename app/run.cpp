#include "api/computation.hpp"
#include "app/commands.hpp"
#include "app/computing_flags.hpp"
#include "app/console.hpp"
#include "app/interrupt.hpp"
#include "app/terminal.hpp"
#include "formats/case/case_file.hpp"

namespace starquake {

void run_command(const Words& words, const Ranks& ranks) {
  CommandLine line(
      "run CASE.toml -o DIR [FLAGS]",
      "Simulates a case, and writes its seismograms, maps, report.html and run.json to DIR.\n"
      "SIGUSR1 writes a checkpoint; SIGINT, SIGTERM and SIGHUP write one and stop.",
      {"the case file"});
  add_folder_flags(line, "go on from its last checkpoint, or from the start if it has none");
  line.add_value("shot", "NAME", "simulate this [[shot]] in place of the sources");
  add_computing_flags(line);
  if (!line.parse(words)) return;
  const Choices choices = read_choices_with_folder(line);

  catch_checkpoint_requests();
  Warnings warnings;
  Scenario scenario = read_run(line.operand(0), line.value("shot"), warnings, ranks);
  Terminal terminal(scenario, line, ranks);
  Computation computation(scenario, choices, warnings, terminal, ranks);
  const Results results = computation.solve_into_folder();
  if (!ranks.is_first()) return;
  terminal.print_outcome(computation.conclude(results), describe(computation.setup(), results));
}

}  // namespace starquake
