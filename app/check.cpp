#include "app/commands.hpp"
#include "app/computing_flags.hpp"
#include "app/console.hpp"
#include "app/survey.hpp"
#include "formats/case/case_file.hpp"
#include "store/results/run_json.hpp"

namespace starquake {

namespace {

void check_survey(const Survey& survey, const CommandLine& line, const Warnings& warnings,
                  const Ranks& ranks) {
  const PlannedSurvey planned(survey, read_choices(line), warnings, ranks);
  warn(planned.shortages, ranks);
  if (!ranks.is_first()) return;
  if (line.has("json")) return print(format_json(survey_plan_json(survey, planned.setup)));
  if (!line.has("quiet")) print(describe(survey, planned));
}

}  // namespace

void check_command(const Words& words, const Ranks& ranks) {
  CommandLine line("check CASE.toml [FLAGS]",
                   "Validates a case and prints its plan, without computing. The run may be meant\n"
                   "for another machine, so this one's limits are only warnings.",
                   {"the case file"});
  line.add_value("shot", "NAME", "plan a run of this [[shot]], and not the survey");
  add_computing_flags(line);
  if (!line.parse(words)) return;

  Warnings warnings;
  Scenario scenario;
  if (line.has("shot")) {
    scenario = read_run(line.operand(0), line.value("shot"), warnings, ranks);
  } else {
    const Survey survey = read_survey(line.operand(0), Use::either, warnings, ranks);
    if (!survey.shots[0].name.empty()) return check_survey(survey, line, warnings, ranks);
    scenario = survey.scenario_of(0);
  }
  const Planned planned(scenario, read_choices(line), warnings, ranks);
  warn(planned.warnings, ranks);
  warn(planned.shortages, ranks);
  if (line.has("json")) return print(format_json(plan_json(scenario, planned.setup)));
  if (!line.has("quiet")) print(describe(scenario, planned.setup));
}

}  // namespace starquake
