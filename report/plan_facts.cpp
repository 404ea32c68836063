#include "report/plan_facts.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <cstddef>
#include <numbers>

#include "scenario/beginning.hpp"
#include "scenario/expected_error.hpp"
#include "support/text/anonymous.hpp"
#include "support/text/sizes.hpp"

namespace starquake {
namespace {

std::string describe_devices(const RunSetup& setup) {
  const Plan& plan = setup.plan;
  std::vector<std::string> parts;
  if (setup.gpus() > 0) {
    parts.push_back(counted(setup.gpus(), setup.ranks.empty() ? "GPU" : "GPU worker"));
    if (!setup.machine.gpus.empty()) parts.back() += " (" + setup.machine.gpus.front().name + ")";
  }
  if (setup.cpus() > 0) parts.push_back(counted(setup.cpus(), "CPU worker"));
  return fmt::format("{}, scheduler {}", fmt::join(parts, " and "), plan.runtime.scheduler);
}

std::string describe_memory(const RunSetup& setup) {
  const Plan& plan = setup.plan;
  std::vector<std::string> parts;
  if (plan.order.window && plan.runtime.gpus > 0)
    parts.push_back(format_bytes(plan.predicted.gpu_bytes) + " on a GPU");
  if (plan.runtime.host_block_bytes)
    parts.push_back(format_bytes(plan.predicted.host_bytes) + " on the host");
  std::string all = format_bytes(plan.predicted.memory_bytes);
  if (parts.empty()) return all;
  return fmt::format(
      "{}, of which at most {}{}", all, fmt::join(parts, " and "),
      plan.runtime.scratch_bytes > 0 ? "; scratch folder " + setup.machine.scratch.path : "");
}

std::string describe_shares(const RunSetup& setup) {
  std::vector<std::string> parts;
  for (const Region& region : setup.regions) {
    parts.push_back(fmt::format("{} {}={}..{}", region.device,
                                setup.plan.owners.shares.axis == 0 ? "i" : "j", region.begin,
                                region.end - 1));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string describe_rank(const RankShare& share) {
  return fmt::format("i={}..{}, j={}..{}: {} on {}, with {} and {}", share.begin[0],
                     share.end[0] - 1, share.begin[1], share.end[1] - 1,
                     format_bytes(share.memory_bytes), node_name(share.node),
                     counted(share.gpus, "GPU"), counted(share.cpus, "CPU worker"));
}

std::string describe_medium(const Scenario& scenario) {
  const MediumBounds bounds = scenario.medium->bounds();
  const char* kind = !scenario.medium->layers().empty() ? "layered"
                     : scenario.has_sharp_model()       ? "gridded with sharp contrasts"
                                                        : "gridded";
  const SpeedRange speeds = scenario.physics->slow_speeds(bounds);
  return fmt::format("{}, {} from {:.4g} to {:.4g} m/s, {}", kind, speeds.name, speeds.least,
                     speeds.most, scenario.physics->describe(scenario));
}

void add_grid(const Scenario& scenario, Facts& facts) {
  const Zoning& zoning = scenario.zoning;
  const auto describe = [&](int zone) {
    return fmt::format("{} points, {:g} m apart",
                       fmt::join(zoning.size(zone, scenario.domain, scenario.boundaries), " x "),
                       zoning.ratio(zone) * scenario.domain.spacing);
  };
  const std::string crowding = zoning.crowding < 1
                                   ? fmt::format("; levels {:.3g} m apart at the surface",
                                                 zoning.depths(zoning.ground_zone()).spacing_at(0))
                                   : "";
  if (zoning.count() == 1) {
    facts.emplace_back("grid", describe(0) + ", absorbing cells included" + crowding);
    return;
  }
  const auto updates = [](const Scenario& of) {
    return of.zoning.points(of.domain, of.boundaries) * of.steps;
  };
  const std::string gain =
      zoning.widest_ratio() == 1
          ? ""
          : fmt::format("; {:.3g} times fewer updates than a uniform grid",
                        updates(on_uniform_grid(scenario)) / updates(scenario));
  facts.emplace_back("grid",
                     fmt::format("{} points in {} zones, absorbing cells included{}",
                                 format_count(zoning.points(scenario.domain, scenario.boundaries)),
                                 zoning.count(), gain));
  for (int zone = 0; zone < zoning.count(); ++zone) {
    const bool is_ground = zone == zoning.ground_zone();
    const std::string top = zoning.is_water(zone) ? "the water"
                            : is_ground && zoning.is_curved
                                ? "from the ground down"
                                : fmt::format("from {:.5g} m down", zoning.top(zone));
    facts.emplace_back(fmt::format("zone {}", zone + 1),
                       fmt::format("{}: {}{}", top, describe(zone), is_ground ? crowding : ""));
  }
}

void add_terrain(const Scenario& scenario, Facts& facts) {
  const Ground& ground = scenario.domain.terrain->ground;
  const auto& [top, bottom, slope] = ground.in_domain();
  if (!ground.is_level()) {
    const auto& [typical, most, place] = ground.changes();
    facts.emplace_back(
        "ground", fmt::format("elevations from {:.0f} to {:.0f} m, slopes up to {:.0f} degrees",
                              0 - std::round(bottom), 0 - std::round(top),
                              std::atan(slope) * 180 / std::numbers::pi));
    const std::string where = fmt::format(", at x = {:.0f}, y = {:.0f} m", place[0], place[1]);
    facts.emplace_back("smoothing",
                       fmt::format("the ground moved by {:.1f} m rms, and by {:.1f} m at most{}",
                                   typical, most, most < 0.05 ? "" : where));
  }
  if (!scenario.zoning.has_water) return;
  const double filled = std::min(bottom, 1.5 * scenario.zoning.thinnest_water);
  facts.emplace_back(
      "sea",
      fmt::format("{}{:.4g} m deep{}", ground.is_level() ? "" : "up to ", bottom,
                  top < 1.5 * scenario.zoning.thinnest_water
                      ? fmt::format("; up to {:.4g} m it has fewer levels, and at a shore it "
                                    "is only a load",
                                    filled)
                      : ""));
}

}  // namespace

std::string describe_error(double error) {
  const std::string size =
      error < 0.5 ? fmt::format("of about {:.2g}%", 100 * error) : "of 50% or more";
  return fmt::format("expect an error {} from the grid, on the longest path", size);
}

Facts plan_facts(const Scenario& scenario, const RunSetup& setup) {
  const Plan& plan = setup.plan;
  Facts facts;
  const auto line = [&](const char* label, const std::string& value) {
    facts.emplace_back(label, value);
  };
  add_grid(scenario, facts);
  if (scenario.domain.terrain) add_terrain(scenario, facts);
  line("time step", fmt::format("{:.4g} s, {}", setup.time_step, counted(setup.steps, "step")));
  if (scenario.epoch || scenario.lead_steps > 0) {
    line("time",
         fmt::format("from {:.4g} s{}", scenario.first_sample_time(),
                     scenario.epoch ? ", with 0 at " + format_instant(*scenario.epoch) : ""));
  }
  if (setup.first_step > 0) line("resumed", fmt::format("after step {}", setup.first_step));
  if (!scenario.physics->waves) {
    line("equation", scenario.physics->describe(scenario));
  } else {
    line("frequency", fmt::format("resolved up to {:.3g} Hz{}", scenario.max_frequency(),
                                  scenario.lowpass ? fmt::format("; sources filtered at {:.3g} Hz",
                                                                 *scenario.lowpass)
                                                   : ""));
    if (const std::optional<double> error = expected_error(scenario))
      line("accuracy", describe_error(*error));
    line("medium", describe_medium(scenario));
  }
  if (!scenario.sources.empty()) {
    const double moment = scenario.moment();
    line("sources", scenario.sources[0].pressure != 0 && moment == 0
                        ? fmt::format("{}, of pressure", scenario.source_points())
                    : moment > 0
                        ? fmt::format("{}, total moment {:.4g} N m, Mw {:.2f}",
                                      scenario.source_points(), moment, magnitude_of_moment(moment))
                        : fmt::format("{}, no net moment", scenario.source_points()));
    line("receivers",
         fmt::format("{}, with {} {:g} s apart", scenario.receivers.size(),
                     counted(scenario.output_samples, "sample"), scenario.output_interval));
  }
  line("memory", describe_memory(setup));
  line("blocks", fmt::format("{} of {}{} columns, halo {}, wavefront {}", setup.blocks,
                             plan.cut.bands.size() > 1 ? "up to "
                             : setup.ranks.empty()     ? ""
                                                       : "about ",
                             fmt::join(setup.columns(plan.cut.block_size), " x "),
                             plan.order.halo_tasks ? "tasks" : "inline", plan.order.wavefront));
  if (plan.order.window) {
    line("windows", fmt::format("out of core, {} columns at a time",
                                fmt::join(setup.columns(*plan.order.window), " x ")));
  }
  if (plan.order.on_demand)
    line("windows", "none fits these blocks: out of core, StarPU evicts on demand");
  line("devices", describe_devices(setup));
  if (!setup.ranks.empty()) {
    line("ranks",
         fmt::format("{} on {}, as {} x {}", setup.ranks.size(), counted(setup.nodes(), "node"),
                     plan.cut.division.rows(0), plan.cut.division.rows(1)));
    constexpr std::size_t kMostListed = 8;
    for (std::size_t rank = 0; rank < setup.ranks.size() && setup.ranks.size() <= kMostListed;
         ++rank) {
      facts.emplace_back(fmt::format("rank {}", rank), describe_rank(setup.ranks[rank]));
    }
  } else if (plan.runtime.is_resident() && plan.runtime.gpus > 0 &&
             plan.runtime.gpus + plan.runtime.cpus > 1)
    line("owners", describe_shares(setup));
  if (!plan.tuning.empty()) line("tuned", "settings from " + plan.tuning);
  line("predicted", format_duration(plan.predicted.seconds));
  return facts;
}

}  // namespace starquake
