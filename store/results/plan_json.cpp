#include "store/results/plan_json.hpp"

#include <algorithm>
#include <set>

#include "formats/seismograms/channels.hpp"
#include "scenario/expected_error.hpp"
#include "scenario/fingerprints.hpp"
#include "store/results/common_json.hpp"

namespace starquake {
namespace {

Json owners_json(const RunSetup& setup) {
  Json owners = Json::array();
  for (const Region& region : setup.regions) {
    Json owner{{"device", region.device},
               {"x", {0, setup.columns(0, setup.grid[0])}},
               {"y", {0, setup.columns(1, setup.grid[1])}}};
    owner[setup.plan.owners.shares.axis == 0 ? "x" : "y"] = {region.begin, region.end};
    owners.push_back(owner);
  }
  return owners;
}

Json shares_json(const RunSetup& setup) {
  Json shares = Json::array();
  for (const RankShare& share : setup.ranks) {
    shares.push_back({{"rank", shares.size()},
                      {"x", {share.begin[0], share.end[0]}},
                      {"y", {share.begin[1], share.end[1]}},
                      {"block_size", share.block_size},
                      {"blocks", share.blocks},
                      {"cpus", share.cpus},
                      {"gpus", share.gpus},
                      {"out_of_core", share.out_of_core},
                      {"memory_bytes", bytes_json(share.memory_bytes)},
                      {"predicted_seconds", share.predicted_seconds},
                      {"machine", machine_json(share.machine, share.node)}});
  }
  return shares;
}

Json zones_json(const Scenario& scenario) {
  const Zoning& zoning = scenario.zoning;
  Json zones = Json::array();
  for (int zone = 0; zone < zoning.count(); ++zone) {
    const double spacing = zoning.ratio(zone) * scenario.domain.spacing;
    zones.push_back(
        {{"top", zoning.top(zone)},
         {"spacing", spacing},
         {"top_level_spacing", zoning.is_uniform() ? spacing : zoning.depths(zone).spacing_at(0)},
         {"grid", zoning.size(zone, scenario.domain, scenario.boundaries)}});
  }
  return zones;
}

Json terrain_json(const Domain& domain) {
  if (!domain.terrain) return {};
  const Ground& ground = domain.terrain->ground;
  const auto& [top, bottom, slope] = ground.in_domain();
  return {{"elevations", {0 - bottom, 0 - top}},
          {"steepest_slope", slope},
          {"smoothing_rms", ground.changes().typical},
          {"smoothing_most", ground.changes().most},
          {"has_water", domain.has_water()}};
}

Json origin_json(const Frame& frame) {
  if (const std::optional<LatLon>& origin = frame.origin())
    return {{"latitude", origin->latitude}, {"longitude", origin->longitude}};
  const auto [northing, easting] = frame.to_map({});
  return {{"easting", easting}, {"northing", northing}, {"azimuth", frame.azimuth_at({})}};
}

Json receivers_json(const Scenario& scenario) {
  Json receivers = Json::array();
  for (const auto& [name, position, gauge] : scenario.receivers) {
    Json& receiver = receivers.emplace_back(Json{{"name", name}, {"position", position}});
    if (scenario.domain.terrain) receiver["burial"] = scenario.domain.burial_of(position);
    if (gauge) receiver.update({{"gauge_length", gauge->length}, {"direction", gauge->direction}});
  }
  const auto add = [&](const char* key, const std::vector<StationCode>& codes) {
    for (std::size_t n = 0; n < codes.size(); ++n) receivers[n][key] = codes[n].text();
  };
  const std::set<Format>& formats = scenario.output.formats;
  if (formats.contains(Format::mseed)) add("seed_code", seed_codes(scenario.receivers));
  if (formats.contains(Format::sac)) add("sac_code", sac_codes(scenario.receivers));
  return receivers;
}

}  // namespace

Json plan_json(const Scenario& scenario, const RunSetup& setup) {
  const Plan& plan = setup.plan;
  const double moment = scenario.moment();
  Json formats = Json::array();
  for (const Format format : scenario.output.formats)
    formats.push_back(kFormatNames[static_cast<int>(format)]);
  Json json = versioned_json();
  json.update(
      {{"physics", scenario.equation_name()},
       {"grid", scenario.zoning.size(scenario.domain, scenario.boundaries)},
       {"spacing", scenario.domain.spacing},
       {"zones", zones_json(scenario)},
       {"terrain", terrain_json(scenario.domain)},
       {"updates", bytes_json(setup.points * setup.steps)},
       {"block_size", setup.columns(plan.cut.block_size)},
       {"blocks", setup.blocks},
       {"steps", setup.steps},
       {"time_step", setup.time_step},
       {"origin", origin_json(scenario.domain.frame)},
       {"start_time", scenario.first_sample_time()},
       {"origin_time", scenario.epoch ? Json(format_instant(*scenario.epoch)) : Json()},
       {"lowpass", or_null(scenario.lowpass)},
       {"quantity", names_of(scenario.output.quantity).name},
       {"formats", formats},
       {"output_interval", scenario.output_interval},
       {"channel", scenario.output.channel},
       {"spectra", scenario.output.periods},
       {"fingerprint", fingerprint_of(scenario)},
       {"sources", scenario.source_points()},
       {"hypocentre", scenario.sources.empty() ? Json() : Json(scenario.hypocentre().position)},
       {"max_frequency", scenario.max_frequency()},
       {"expected_error", or_null(expected_error(scenario))},
       {"absorbing_cells", scenario.boundaries.absorbing_cells},
       {"moment", moment},
       {"magnitude", moment > 0 ? Json(magnitude_of_moment(moment)) : Json()},
       {"memory_bytes", bytes_json(plan.predicted.memory_bytes)},
       {"scheduler", plan.runtime.scheduler},
       {"cpus", setup.cpus()},
       {"gpus", setup.gpus()},
       {"ranks", std::max<std::size_t>(1, setup.ranks.size())},
       {"nodes", setup.nodes()},
       {"shares", shares_json(setup)},
       {"halo", plan.order.halo_tasks ? "tasks" : "inline"},
       {"wavefront", plan.order.wavefront},
       {"cpu_tile", plan.order.tile_width},
       {"out_of_core", plan.order.is_out_of_core()},
       {"window",
        plan.order.window
            ? Json(setup.widest_ratio > 1 ? setup.columns(*plan.order.window) : *plan.order.window)
            : Json()},
       {"streams_per_gpu", plan.runtime.streams_per_gpu},
       {"owners", plan.runtime.is_resident() && setup.ranks.empty() ? owners_json(setup) : Json()},
       {"gpu_memory", bytes_json(plan.runtime.gpu_memory)},
       {"host_memory", bytes_json(plan.host_memory)},
       {"scratch_bytes", bytes_json(plan.runtime.scratch_bytes)},
       {"predicted_seconds", plan.predicted.seconds},
       {"tuned", !plan.tuning.empty()},
       {"tuning_file", tuning_file_json(plan.tuning)},
       {"calibrated", plan.calibrate},
       {"machine", machine_json(setup.machine)},
       {"receivers", receivers_json(scenario)}});
  return json;
}

Quantity quantity_in(const Json& plan) {
  const Json& receivers = plan.at("receivers");
  if (!receivers.empty() && receivers.at(0).contains("gauge_length")) return Quantity::fibre_strain;
  return quantity_named(plan.at("quantity").get<std::string>()).value_or(Quantity::velocity);
}

bool lists(const Json& plan, const char* key, const char* name) {
  return std::count(plan.at(key).begin(), plan.at(key).end(), name) > 0;
}

Frame frame_in(const Json& origin) {
  if (origin.contains("latitude"))
    return Frame::geographic({origin.at("latitude"), origin.at("longitude")});
  return Frame::surveyed(origin.at("easting"), origin.at("northing"), origin.at("azimuth"));
}

Json plan_json(const Survey& survey, const RunSetup& setup) {
  Json json = plan_json(survey.overview(), setup);
  const Scenario largest = survey.largest();
  json.update({{"grid", largest.zoning.size(largest.domain, largest.boundaries)},
               {"zones", zones_json(largest)}});
  for (std::size_t n = 0; n < survey.relative.size(); ++n) {
    json["receivers"][n].update({{"position", survey.common.receivers[n].position},
                                 {"relative", bool{survey.relative[n]}}});
  }
  // These describe one simulation.
  for (const char* key :
       {"fingerprint", "hypocentre", "moment", "magnitude", "origin_time", "owners", "shares"})
    json[key] = nullptr;
  json["expected_error"] = or_null(expected_error(survey));
  double updates = 0;
  for (std::size_t shot = 0; shot < survey.shots.size(); ++shot) updates += survey.updates_of(shot);
  json["updates"] = bytes_json(updates);
  json["aperture"] = or_null(survey.aperture);
  Json& shots = json["shots"] = Json::array();
  for (const Shot& shot : survey.shots) {
    shots.push_back(
        {{"name", shot.name},
         {"position", std::ranges::min_element(shot.sources, {}, &Source::begin)->position},
         {"origin_time", shot.epoch ? Json(format_instant(*shot.epoch)) : Json()}});
  }
  return json;
}

}  // namespace starquake
