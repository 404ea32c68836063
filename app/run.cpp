// The commands that take a case through a workflow.

#include <memory>

#include "api/gradient_workflow.hpp"
#include "api/run_workflow.hpp"
#include "api/survey_workflow.hpp"
#include "app/computing_flags.hpp"
#include "app/console.hpp"
#include "app/interrupt.hpp"
#include "app/terminal.hpp"
#include "formats/case/case_file.hpp"
#include "store/results/observed_data.hpp"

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
  Terminal terminal(line, ranks);
  Workflow::Call call = terminal.call(read_options_with_folder(line));
  catch_checkpoint_requests();
  Scenario scenario = read_run(line.operand(0), line.value("shot"), call.warnings, ranks);
  catch_interrupts();
  RunWorkflow(std::move(scenario), call).perform();
}

void survey_command(const Words& words, const Ranks& ranks) {
  const auto start = SurveyWorkflow::Clock::now();
  CommandLine line(
      "survey CASE.toml -o DIR [FLAGS]",
      "Simulates each [[shot]] of a case on its own, on whichever device is free, and writes\n"
      "survey.sgy, report.html and run.json to DIR. SIGINT and SIGTERM stop it; no finished\nshot "
      "is lost.",
      {"the case file"});
  add_folder_flags(line, "do only the shots that it lacks");
  add_computing_flags(line);
  if (!line.parse(words)) return;
  Terminal terminal(line, ranks);
  Workflow::Call call = terminal.call(read_options_with_folder(line));
  catch_checkpoint_requests();  // a batch script may send them, and there is nothing more to save
  Survey survey = read_survey(line.operand(0), Use::survey, call.warnings, ranks);
  catch_interrupts();
  SurveyWorkflow(std::move(survey), call, start).perform();
}

void gradient_command(const Words& words, const Ranks& ranks) {
  const auto start = GradientWorkflow::Clock::now();
  CommandLine line("gradient CASE.toml --observed PATH -o DIR [FLAGS]",
                   "Finds the least-squares misfit of a case's shots, or of its sources, and its "
                   "derivatives by\n"
                   "the model's samples and by the sources. It writes gradient.nc, report.html and "
                   "run.json to\nDIR.",
                   {"the case file"});
  line.add_value("observed", "PATH", "a results folder, a SEG-Y file, or SAC or miniSEED files");
  line.add_value("adjoint", "PATH",
                 "in place of that: another misfit's derivatives by the samples");
  add_folder_flags(line, "do only the shots that it lacks");
  line.add_value("shot", "NAME", "take this [[shot]] alone");
  add_computing_flags(line);
  if (!line.parse(words)) return;
  const std::optional<std::string> adjoint = line.value("adjoint");
  const std::string data = line.value("observed").value_or(adjoint.value_or(""));
  if (data.empty() || (adjoint && line.value("observed")))
    throw InputError(
        "gradient needs either --observed PATH, with the data to fit, or --adjoint PATH");
  Terminal terminal(line, ranks);
  Workflow::Call call = terminal.call(read_options_with_folder(line));
  catch_checkpoint_requests();
  const std::optional<std::string> shot = line.value("shot");
  Survey survey =
      read_survey(line.operand(0), shot ? Use::shot : Use::either, call.warnings, ranks);
  if (shot) survey = Survey::of(scenario_of_shot(survey, *shot), *shot);
  catch_interrupts();
  const auto observe = [&](const Survey& own) {
    return Observations{read_observations(data, own).of, adjoint.has_value()};
  };
  GradientWorkflow(std::move(survey), observe, call, start).perform();
}

void check_command(const Words& words, const Ranks& ranks) {
  CommandLine line("check CASE.toml [FLAGS]",
                   "Validates a case and prints its plan, without computing. The run may be meant\n"
                   "for another machine, so this one's limits are only warnings.",
                   {"the case file"});
  line.add_value("shot", "NAME", "plan a run of this [[shot]], and not the survey");
  add_computing_flags(line);
  if (!line.parse(words)) return;
  Terminal terminal(line, ranks);
  Workflow::Call call = terminal.call(read_options(line));
  const std::optional<std::string> shot = line.value("shot");
  Survey survey =
      read_survey(line.operand(0), shot ? Use::shot : Use::either, call.warnings, ranks);
  std::unique_ptr<Workflow> workflow;
  if (shot || survey.shots[0].name.empty()) {
    workflow = std::make_unique<RunWorkflow>(
        shot ? scenario_of_shot(survey, *shot) : survey.scenario_of(0), call);
  } else {
    workflow = std::make_unique<SurveyWorkflow>(std::move(survey), call);
  }
  workflow->check();
  if (!ranks.is_first()) return;
  if (line.has("json")) return print(format_json(workflow->planned_json()));
  if (line.has("quiet")) return;
  for (const auto& [label, value] : workflow->facts()) print(labelled(label, value));
}

}  // namespace starquake
