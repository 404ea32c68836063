#include <fmt/format.h>

#include <optional>
#include <string>
#include "app/commands.hpp"
#include "app/computing.hpp"
#include "app/console.hpp"
#include "app/interrupt.hpp"
#include "app/progress.hpp"
#include "formats/case_file.hpp"
#include "formats/result_files.hpp"
#include "formats/run_json.hpp"
#include "formats/stage_results.hpp"
#include "report/run_report.hpp"

namespace starquake {
namespace {

void refuse_to_lose_work(const CheckpointFolder& checkpoints, const Scenario& scenario,
                         const CommandLine& line) {
  const Place folder{line.required("output")};
  if (!line.has("resume")) {
    if (!checkpoints.holds_checkpoints() || line.has("overwrite")) return;
    throw InputError(folder,
                     "this folder holds a checkpoint. Add --resume to go on from it, or "
                     "--overwrite to start again.");
  }
  const std::optional<std::string> earlier = earlier_run(folder.file).fingerprint;
  if (!checkpoints.holds_checkpoints() && earlier && *earlier != fingerprint_of(scenario)) {
    throw InputError(folder, fmt::format("the case {} has changed since these results were "
                                         "written. Use --overwrite to replace them.",
                                         scenario.domain.place.file));
  }
}

void prepare(CheckpointFolder& checkpoints, const Scenario& scenario, const CommandLine& line,
             const Ranks& ranks) {
  ranks.on_first([&] { refuse_to_lose_work(checkpoints, scenario, line); });
  if (!line.has("resume")) return checkpoints.start_afresh();
  Warnings warnings;
  checkpoints.resume(warnings);
  warn(warnings, ranks);
}

Demand take_demand() {
  if (is_interrupted()) return Demand::stop;
  return take_checkpoint_request() ? Demand::checkpoint : Demand::none;
}

}  // namespace

void run_command(const Words& words, const Ranks& ranks) {
  CommandLine line(
      "run CASE.toml -o DIR [FLAGS]",
      "Simulates a case, and writes its seismograms, maps, report.html and run.json to DIR.\n"
      "SIGUSR1 writes a checkpoint; SIGINT and SIGTERM write one and stop.",
      {"the case file"});
  add_folder_flags(line, "go on from its last checkpoint, or from the start if it has none");
  line.add_value("shot", "NAME", "simulate this [[shot]] in place of the sources");
  add_computing_flags(line);
  if (!line.parse(words)) return;
  const std::string folder = read_folder(line);

  catch_checkpoint_requests();
  Warnings warnings;
  const Scenario scenario = read_run(line.operand(0), line.value("shot"), warnings, ranks);
  Computation computation(scenario, line, warnings, folder, ranks);
  CheckpointFolder checkpoints(folder, scenario, ranks);
  prepare(checkpoints, scenario, line, ranks);
  const Keeping keeping{
      checkpoints, take_demand,
      [&](int step) {
        if (!computation.is_quiet())
          note_beside_progress(labelled("checkpoint", fmt::format("after step {}", step)));
      },
      [&](const std::string& cause) {
        if (ranks.is_first())
          note_beside_progress("warning: no checkpoint was written: " + cause + "\n");
      }};
  const Results results = computation.solve(/*warm_up_steps=*/0, &keeping);

  if (!ranks.is_first()) return;
  ResultsFolder& output = computation.output();
  stage_results(scenario, results, output);
  const std::optional<std::filesystem::path> snapshots = checkpoints.finish_snapshots();
  if (snapshots) output.adopt(kSnapshotsFile, *snapshots);
  computation.attempt("report", [&] {
    const std::string page =
        run_page(scenario, computation.setup(), results, computation.warnings(), snapshots);
    write_file(output.stage(kReportFile), page);
  });
  computation.conclude(results);
  checkpoints.finish();
}

}  // namespace starquake
