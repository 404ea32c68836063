#include "report/survey_report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstddef>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "report/page.hpp"
#include "report/run_pictures.hpp"
#include "report/seismogram_plot.hpp"
#include "scenario/expected_error.hpp"
#include "support/text/anonymous.hpp"
#include "support/text/sizes.hpp"

namespace starquake {
namespace {

using State = ShotOutcome::State;

constexpr std::size_t kMostListed = 8;
constexpr std::size_t kMostRows = 1000;

std::string describe_devices(const std::vector<SurveyDevice>& devices) {
  std::vector<std::string> names;
  for (const SurveyDevice& device : devices) {
    if (names.size() == kMostListed) {
      names.push_back(fmt::format("and {} more", devices.size() - kMostListed));
      break;
    }
    names.push_back(device.slots > 1
                        ? fmt::format("{} ({} shots at once)", device.name, device.slots)
                        : device.name);
  }
  return fmt::format("{}", fmt::join(names, ", "));
}

Table shot_table(const Survey& survey, const SurveyResults& results, bool failed) {
  Table table{{"number", "shot", "device", failed ? "error" : "time"}};
  for (std::size_t n = 0; n < results.shots.size() && table.rows.size() < kMostRows; ++n) {
    const ShotOutcome& shot = results.shots[n];
    if (shot.is_done() == failed) continue;
    table.rows.push_back({std::to_string(n + 1), survey.shots[n].name, shot.device,
                          failed ? anonymous(shot.error) : format_duration(shot.seconds)});
  }
  return table;
}

}  // namespace

Facts survey_facts(const Survey& survey, const RunSetup& setup,
                   const std::vector<SurveyDevice>& devices) {
  double updates = 0;
  for (std::size_t shot = 0; shot < survey.shots.size(); ++shot) updates += survey.updates_of(shot);
  double rate = 0;
  for (const SurveyDevice& device : devices) rate += device.planned_rate;

  Facts facts{
      {"shots",
       fmt::format("{}{}; what follows is the largest", survey.shots.size(),
                   survey.aperture ? fmt::format(", each within {:g} m", *survey.aperture) : "")}};
  const std::set<std::string> of_one_run{"accuracy", "blocks", "devices", "owners", "predicted"};
  const std::optional<double> error = expected_error(survey);
  for (const auto& fact : plan_facts(survey.largest(), setup)) {
    if (!of_one_run.contains(fact.first)) facts.push_back(fact);
    if (fact.first == "frequency" && error) facts.emplace_back("accuracy", describe_error(*error));
  }
  facts.emplace_back("devices", describe_devices(devices));
  facts.emplace_back("predicted", format_duration(updates / rate) + " for all shots");
  return facts;
}

std::string survey_outcome(const SurveyResults& results) {
  std::string text = fmt::format(
      "{} in {}: {} updates/s with the set-up", counted(results.count(State::done), "shot"),
      format_duration(results.seconds), format_count(results.updates / results.seconds));
  if (const auto earlier = results.count(State::done_earlier); earlier > 0)
    text += fmt::format(", {} done earlier", earlier);
  if (const auto failed = results.count(State::failed); failed > 0)
    text += fmt::format(", {} failed", failed);
  return text + fmt::format(", checksum {:016x}", results.checksum());
}

std::string survey_page(const Survey& survey, const RunSetup& setup, const SurveyResults& results,
                        const Warnings& warnings) {
  const Scenario overview = survey.overview();
  Page page(fmt::format("starquake: {}",
                        std::filesystem::path(overview.domain.place.file).filename().string()));
  page.finding(survey_outcome(results) + ".");
  page.warnings(warnings);
  if (results.count(State::failed) > 0) {
    page.heading("Shots that failed");
    page.paragraph("Their traces are dead. --resume tries them again.");
    page.table(shot_table(survey, results, /*failed=*/true));
  }

  page.heading("The layout");
  page.paragraph("Stars are shots, and triangles the receivers of the first.");
  page.markup(picture_plot(shaking_map(overview, {})));
  if (results.example && !results.example->second.empty()) {
    const auto& [shot, seismograms] = *results.example;
    const SeismogramPlot plot = seismogram_plot(survey.scenario_of(shot), seismograms);
    page.heading("Shot " + survey.shots[shot].name);
    page.paragraph(plot.caption);
    page.markup(plot.markup);
  }
  page.heading("The model");
  const Vec3& first = overview.sources.front().position;
  page.markup(picture_plot(model_section(overview, {first[0], first[1]})));

  page.heading("The run");
  Table facts;
  for (const auto& [label, value] : survey_facts(survey, setup, results.devices))
    facts.rows.push_back({label, anonymous(value)});
  const std::optional<double>& joules = results.energy.joules;
  facts.rows.push_back({"energy", joules ? fmt::format("{}. {}", format_joules(*joules),
                                                       anonymous(results.energy.note))
                                         : "not measured"});
  page.table(facts);
  Table devices{{"device", "shots at once", "shots done"}};
  for (const SurveyDevice& device : results.devices) {
    devices.rows.push_back(
        {device.name, std::to_string(device.slots), std::to_string(device.shots)});
  }
  page.table(devices);
  page.heading("The shots");
  if (results.shots.size() > kMostRows) page.paragraph("These are the first; run.json lists all.");
  page.table(shot_table(survey, results, /*failed=*/false));
  return page.html();
}

}  // namespace starquake
