// Each function here names every member of its struct, so a new member does not compile until it is
// hashed or shown to be free. Stored work holds these hashes: add parts, and never change one.

#include "scenario/fingerprints.hpp"

#include <fmt/format.h>

#include "support/numerics/hash.hpp"
#include "support/text/text.hpp"

namespace starquake {
namespace {

constexpr std::uint64_t kLeftUnfiltered = 1;
/// A uniform grid has no such part.
constexpr const char* kZoningPart = "domain.coarsen";
/// Nor has a dry, flat ground this one.
constexpr const char* kTerrainPart = "topography or sea";

std::uint64_t of_vector(const Vec3& v) { return hash_rounded(v[0], v[1], v[2]); }
std::uint64_t of_indices(const std::array<int, 3>& n) { return hash_of(n[0], n[1], n[2]); }

void add_domain(const Domain& domain, Fingerprints& parts) {
  const auto& [corner, nodes, spacing, frame, for_messages, terrain] = domain;
  parts["domain"] = hash_of(of_vector(corner), of_indices(nodes), hash_rounded(spacing));
  parts["domain.origin"] = frame.fingerprint();
  if (!terrain) return;
  const auto& [ground, in_ground, water] = *terrain;
  parts[kTerrainPart] = hash_of(ground.fingerprint(), water ? water->fingerprint() : 0);
}

std::uint64_t of_boundaries(const Boundaries& boundaries) {
  const auto& [free_surface, closed_sides, cells, has_given_cells, stretch_by_sources] = boundaries;
  return hash_of(free_surface ? 0 : cells, closed_sides ? 0 : cells);
}

std::uint64_t of_zoning(const Zoning& zoning) {
  const auto& [zones, crowding, by_water, by_ground, ground, thinnest_water] = zoning;
  std::uint64_t hash = hash_rounded(crowding);
  if (zoning.has_open_ground()) hash = hash_of(hash, hash_rounded(ground, thinnest_water));
  for (const auto& [ratio, cells, bottom] : zones)
    hash = hash_of(hash, ratio, cells, hash_rounded(bottom));
  return hash;
}

void add_sources(const Scenario& scenario, Fingerprints& parts) {
  std::uint64_t& hash = parts["sources"] = hash_rounded(scenario.lowpass.value_or(0));
  std::uint64_t& times = parts["sources' times"];
  for (const Source& source : scenario.sources) {
    const auto& [position, m, force, pressure, time_function, for_messages, may_precede_zero,
                 for_counting, origin_time] = source;
    // Entries that should vanish hold only rounding errors.
    const double size = m.scalar_moment();
    hash = hash_of(hash, of_vector(position), of_vector(force),
                   hash_rounded(size, size + m.xx / 2, size + m.yy / 2, size + m.zz / 2,
                                size + m.xy / 2, size + m.xz / 2, size + m.yz / 2),
                   time_function.fingerprint());
    if (scenario.physics->waves->has_pressure_sources || pressure != 0)
      hash = hash_of(hash, hash_rounded(pressure));
    times = hash_of(times, may_precede_zero, origin_time ? hash_rounded(*origin_time) : 0);
  }
}

/// A run may change what becomes of its readings when it resumes, but a survey's are on disk.
std::uint64_t of_seismograms(const Output& output, double interval) {
  const auto& [quantity, channel, formats, in_add_maps, also_in_add_maps, by_quantity, periods] =
      output;
  std::uint64_t hash = hash_of(hash_rounded(interval), quantity, hash_text(channel));
  for (const Format format : formats) hash = hash_of(hash, format);
  for (const double period : periods) hash = hash_of(hash, hash_rounded(period));
  return hash;
}

void add_maps(const Output& output, Fingerprints& parts) {
  std::uint64_t& peaks = parts["peak_motion"] = hash_of(output.peak_motion);
  for (std::size_t n = 0; n < output.mapped_periods(); ++n)
    peaks = hash_of(peaks, hash_rounded(output.periods[n]));
  const auto& [interval, frames_by_duration, views] = output.snapshots;
  std::uint64_t& hash = parts["snapshots"] = hash_rounded(interval);
  for (const auto& [across_by_count, first, count, by_terrain] : views)
    hash = hash_of(hash, of_indices(first), of_indices(count));
}

std::string text_of(const Fingerprints& parts) {
  std::uint64_t hash = 0;
  for (const auto& part : parts) hash = hash_of(hash, part.second);
  return fmt::format("{:016x}", hash);
}

}  // namespace

Fingerprints Scenario::fingerprints() const {
  // A resumed run may change the members that are called free. Those that are called derived follow
  // from others, or from the case's release.
  const auto& [own_physics, own_domain, derived_whole_domain, own_boundaries, own_zoning,
               own_medium, own_attenuation, own_sources, derived_still_points, own_lowpass,
               lowpass_is_default, own_receivers, derived_initial_state, own_epoch, own_time_step,
               free_has_given_step, free_duration, free_steps, free_steps_in_duration,
               own_lead_steps, free_interval, free_longest_interval, free_samples,
               free_lead_samples, own_output, free_checkpoints, derived_has_older_scheme,
               derived_has_older_weights, free_may_coarsen, derived_has_wide_relaxation] = *this;
  Fingerprints parts{
      {"physics", hash_of(own_physics->number)},
      {"boundaries", of_boundaries(own_boundaries)},
      {"medium", own_medium->fingerprint()},
      {"attenuation", hash_rounded(own_attenuation ? own_attenuation->reference_frequency() : 0)},
      {"time steps", hash_of(hash_rounded(own_time_step), own_lead_steps)},
      {"time.origin", own_epoch ? hash_of(own_epoch->time_since_epoch().count()) : 0},
      {"time.lowpass", own_lowpass          ? hash_rounded(*own_lowpass)
                       : lowpass_is_default ? kLeftUnfiltered
                                            : 0}};
  add_domain(own_domain, parts);
  if (!own_zoning.is_uniform()) parts[kZoningPart] = of_zoning(own_zoning);
  add_sources(*this, parts);
  std::uint64_t& of_receivers = parts["receivers"];
  for (const auto& [name, position, gauge] : own_receivers) {
    of_receivers = hash_of(of_receivers, hash_text(name), of_vector(position));
    if (!gauge) continue;
    const auto& [length, direction, follows_ground] = *gauge;
    of_receivers =
        hash_of(of_receivers, hash_rounded(length), of_vector(direction), follows_ground);
  }
  if (own_output.has_hydrophones || own_output.is_strain())
    of_receivers = hash_of(of_receivers, own_output.quantity);
  add_maps(own_output, parts);
  return parts;
}

Fingerprints fingerprints_of(const Survey& survey) {
  // Each finished shot has the fingerprint of its own scenario, which covers the receivers' places.
  const auto& [common, relative_in_shots, shots, aperture, on_ground_in_shots] = survey;
  Fingerprints parts = common.fingerprints();
  parts["duration"] = hash_of(common.steps_in_duration, common.output_samples);
  parts["aperture"] = hash_rounded(aperture.value_or(0));
  parts["output"] = of_seismograms(common.output, common.output_interval);
  return parts;
}

std::vector<std::string> changed_parts(const Fingerprints& now, const Fingerprints& stored) {
  std::vector<std::string> changed;
  for (const auto& [part, hash] : now) {
    if (stored.contains(part) && stored.at(part) != hash) changed.push_back(part);
  }
  for (const char* part : {kZoningPart, kTerrainPart}) {
    if (stored.contains(part) != now.contains(part)) changed.emplace_back(part);
  }
  return changed;
}

std::string fingerprint_of(const Scenario& scenario) { return text_of(scenario.fingerprints()); }

std::vector<std::string> all_fingerprints_of(const Scenario& scenario) {
  const Names first_parts{"attenuation", "boundaries", "domain",  "medium",    "peak_motion",
                          "receivers",   "snapshots",  "sources", "time steps"};
  Fingerprints parts = scenario.fingerprints();
  const std::string whole = text_of(parts);
  std::erase_if(parts, [&](const auto& part) { return !contains(first_parts, part.first); });
  return {whole, text_of(parts)};
}

bool began_unfiltered(const Fingerprints& stored) {
  const auto part = stored.find("time.lowpass");
  return part == stored.end() || part->second == kLeftUnfiltered;
}

}  // namespace starquake
