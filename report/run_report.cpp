#include "report/run_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "report/page.hpp"
#include "report/plan_facts.hpp"
#include "report/run_pictures.hpp"
#include "report/seismogram_plot.hpp"
#include "support/text/anonymous.hpp"
#include "support/text/sizes.hpp"

namespace starquake {
namespace {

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

Table run_table(const Scenario& scenario, const RunSetup& setup, const Results& results) {
  Table table;
  for (const auto& [label, value] : plan_facts(scenario, setup))
    table.rows.push_back({label, anonymous(value)});
  table.rows.push_back(
      {"time loop", fmt::format("{}, at {} updates/s", format_duration(results.seconds),
                                format_count(results.updates_per_second(setup)))});
  double busy = 0;
  for (const Usage::Worker& worker : results.usage.workers)
    busy += std::min(1.0, worker.busy_seconds / results.seconds);
  table.rows.push_back(
      {"workers",
       fmt::format("busy for {} of it",
                   format_share(busy / static_cast<double>(results.usage.workers.size())))});
  const std::optional<double>& joules = results.energy.joules;
  table.rows.push_back({"energy", joules ? fmt::format("{}. {}", format_joules(*joules),
                                                       anonymous(results.energy.note))
                                         : "not measured"});
  table.rows.push_back({"machine", setup.machine.cpu});
  table.rows.push_back({"checksum", fmt::format("{:016x}", results.checksum)});
  return table;
}

}  // namespace

std::string run_page(const Scenario& scenario, const RunSetup& setup, const Results& results,
                     const Warnings& warnings,
                     const std::optional<std::filesystem::path>& snapshots) {
  Page page(fmt::format("starquake: {}",
                        std::filesystem::path(scenario.domain.place.file).filename().string()));
  const Vec2 focus = hardest_shaken(scenario, results.peak_motion.velocity);
  if (scenario.output.peak_motion) page.finding(headline(scenario, results.peak_motion, focus));
  page.warnings(warnings);

  page.heading(scenario.is_acoustic() ? "The layout" : "Shaking");
  page.paragraph(scenario.output.peak_motion || scenario.is_acoustic()
                     ? "Stars are sources, and triangles receivers."
                     : "The map is blank, since output.peak_motion is false.");
  page.markup(picture_plot(shaking_map(scenario, results.peak_motion)));
  if (snapshots) {
    page.heading("The waves");
    page.markup(picture_plot(animation(scenario, *snapshots)));
  }
  if (!results.seismograms.empty()) {
    const SeismogramPlot plot = seismogram_plot(scenario, results.seismograms);
    page.heading("Seismograms");
    page.paragraph(plot.caption);
    page.markup(plot.markup);
  }
  page.heading("The model");
  page.markup(picture_plot(model_section(scenario, focus)));
  page.heading("The run");
  page.table(run_table(scenario, setup, results));
  return page.html();
}

}  // namespace starquake
