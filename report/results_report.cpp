#include "report/results_report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>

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

/// Where the velocity peaks or, without that map, the epicentre.
Vec2 hardest_shaken(const Scenario& scenario, const std::vector<float>& velocity) {
  if (velocity.empty())
    return {scenario.hypocentre().position[0], scenario.hypocentre().position[1]};
  const auto [i, j] =
      std::ldiv(std::max_element(velocity.begin(), velocity.end()) - velocity.begin(),
                scenario.domain.nodes[1]);
  return {scenario.domain.position(0, static_cast<double>(i)),
          scenario.domain.position(1, static_cast<double>(j))};
}

std::string headline(const Scenario& scenario, const PeakMotion& peaks, const Vec2& point) {
  const Domain& domain = scenario.domain;
  const auto top = [](const std::vector<float>& values) {
    return std::max_element(values.begin(), values.end());
  };
  std::string where = fmt::format("x = {:g} m, y = {:g} m", point[0], point[1]);
  if (domain.frame.origin()) {
    const LatLon place = domain.frame.to_geographic(point);
    where = fmt::format("latitude {:.4f}, longitude {:.4f}", place.latitude,
                        std::remainder(place.longitude, 360));
  }
  return fmt::format(
      "The ground moves fastest at {}: {:.3g} m/s horizontally. The largest acceleration is {:.3g} "
      "m/s², and the largest displacement {:.3g} m. "
      "The grid resolves up to {:.3g} Hz, so real peaks may be higher.",
      where, *top(peaks.velocity), *top(peaks.acceleration), *top(peaks.displacement),
      scenario.max_frequency());
}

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

std::string headline(const SurveyResults& results) {
  std::string text = fmt::format(
      "{} in {}: {} updates/s with the set-up", counted(results.count(State::done), "shot"),
      format_duration(results.seconds), format_count(results.updates / results.seconds));
  if (const auto earlier = results.count(State::done_earlier); earlier > 0)
    text += fmt::format(", {} done earlier", earlier);
  if (const auto failed = results.count(State::failed); failed > 0)
    text += fmt::format(", {} failed", failed);
  return text + fmt::format(", checksum {:016x}", results.checksum());
}

std::string describe_joules(const Energy& energy) {
  return energy.joules ? fmt::format("{}. {}", format_joules(*energy.joules), energy.note)
                       : "not measured";
}

Page page_of(const Scenario& scenario) {
  return Page("starquake: " +
              std::filesystem::path(scenario.domain.place.file).filename().string());
}

void add_seismograms(Page& page, const std::string& heading, const Scenario& scenario,
                     const std::vector<Seismogram>& seismograms) {
  if (seismograms.empty()) return;
  const SeismogramPlot plot = seismogram_plot(scenario, seismograms);
  page.heading(heading);
  page.paragraph(plot.caption);
  page.markup(plot.markup);
}

/// The model's section passes through the `focus`.
void add_model_and_facts(Page& page, const Scenario& scenario, const Vec2& focus, const Facts& plan,
                         const Facts& outcome) {
  page.heading("The model");
  page.markup(picture_plot(model_section(scenario, focus)));
  Table table;
  for (const auto& [label, value] : plan) table.rows.push_back({label, anonymous(value)});
  for (const auto& [label, value] : outcome) table.rows.push_back({label, value});
  page.heading("The run");
  page.table(table);
}

Facts outcome_facts(const RunSetup& setup, const Results& results) {
  double busy = 0;
  for (const Usage::Worker& worker : results.usage.workers)
    busy += std::min(1.0, worker.busy_seconds / results.seconds);
  busy /= static_cast<double>(results.usage.workers.size());
  return {{"time loop", fmt::format("{}, at {} updates/s", format_duration(results.seconds),
                                    format_count(results.updates_per_second(setup)))},
          {"workers", fmt::format("busy for {} of it", format_share(busy))},
          {"energy", anonymous(describe_joules(results.energy))},
          {"machine", setup.machine.cpu},
          {"checksum", fmt::format("{:016x}", results.checksum)}};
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

std::string summary_of(const RunSetup& setup, const Results& results) {
  std::string text =
      fmt::format("{} in {}: {} updates/s, checksum {:016x}\n",
                  counted(setup.steps - setup.first_step, "step"), format_duration(results.seconds),
                  format_count(results.updates_per_second(setup)), results.checksum);
  if (const std::optional<Efficiency> energy = results.efficiency(setup)) {
    text += fmt::format(
        "{} {} at {:.4g} W: {} updates/J, {:.3g} GFLOPS/W, energy-delay product {:.4g} J s\n{}\n",
        format_joules(energy->joules), results.energy.is_measured() ? "measured" : "assumed",
        energy->watts, format_count(energy->updates_per_joule), energy->gflops_per_watt,
        energy->energy_delay, results.energy.note);
  }
  return text;
}

std::string summary_of(const SurveyResults& results) {
  const Energy& energy = results.energy;
  return headline(results) + "\n" + (energy.joules ? describe_joules(energy) + "\n" : "");
}

std::string results_page(const Scenario& scenario, const RunSetup& setup, const Results& results,
                         const Warnings& warnings, const NetcdfFile* snapshots) {
  Page page = page_of(scenario);
  const Vec2 focus = hardest_shaken(scenario, results.peak_motion.velocity);
  if (scenario.output.peak_motion) page.finding(headline(scenario, results.peak_motion, focus));
  page.warnings(warnings);

  page.heading(scenario.output.is_pressure() && !scenario.output.peak_motion ? "The layout"
                                                                             : "Shaking");
  page.paragraph(scenario.output.peak_motion || scenario.output.is_pressure()
                     ? "Stars are sources, and triangles receivers."
                     : "The map is blank, since output.peak_motion is false.");
  page.markup(picture_plot(shaking_map(scenario, results.peak_motion)));
  if (snapshots != nullptr) {
    page.heading("The waves");
    page.markup(picture_plot(animation(scenario, *snapshots)));
  }
  add_seismograms(page, "Seismograms", scenario, results.seismograms);
  add_model_and_facts(page, scenario, focus, plan_facts(scenario, setup),
                      outcome_facts(setup, results));
  return page.html();
}

std::string results_page(const Survey& survey, const RunSetup& setup, const SurveyResults& results,
                         const Warnings& warnings) {
  const Scenario overview = survey.overview();
  Page page = page_of(overview);
  page.finding(headline(results) + ".");
  page.warnings(warnings);
  if (results.count(State::failed) > 0) {
    page.heading("Shots that failed");
    page.paragraph("Their traces are dead. --resume tries them again.");
    page.table(shot_table(survey, results, /*failed=*/true));
  }

  page.heading("The layout");
  page.paragraph("Stars are shots, and triangles the receivers of the first.");
  page.markup(picture_plot(shaking_map(overview, {})));
  if (!results.kept.empty()) {
    const auto& [shot, kept] = *results.kept.begin();
    add_seismograms(page, "Shot " + survey.shots[shot].name, survey.scenario_of(shot),
                    kept.seismograms);
  }
  const Vec3& first = overview.sources.front().position;
  add_model_and_facts(page, overview, {first[0], first[1]},
                      survey_facts(survey, setup, results.devices),
                      {{"energy", anonymous(describe_joules(results.energy))}});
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
