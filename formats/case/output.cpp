#include "formats/case/output.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>

#include "formats/case/physics.hpp"
#include "formats/seismograms/channels.hpp"
#include "formats/seismograms/segy_seismograms.hpp"

namespace starquake {
namespace {

constexpr std::size_t kMostPlanes = 64;

template <class Enum>
Enum chosen(const Entry& key, std::string_view value, const Names& names) {
  return static_cast<Enum>(std::ranges::find(names, choice(key, value, names)) - names.begin());
}

View read_plane(const Entry& key, std::string text, const Domain& domain) {
  std::erase(text, ' ');
  const std::size_t axis = text.size() > 2 && text[1] == '='
                               ? std::string_view("xyz").find(lower_case(text)[0])
                               : std::string_view::npos;
  const std::optional<double> position = axis < 3 ? parse_number(text.substr(2)) : std::nullopt;
  if (!position)
    key.refuse(fmt::format("has \"{}\", which is no plane such as \"z=0\" or \"x=3000\"", text));
  Vec3 point = domain.corner;
  point[axis] = *position;
  if (domain.outside_along(point)) {
    key.refuse(fmt::format(
        "has \"{}\", which is outside the domain, where {} runs from {:.10g} to {:.10g} m", text,
        text[0], domain.corner[axis], domain.end(static_cast<int>(axis))));
  }
  View view{static_cast<int>(axis), {}, domain.nodes};
  view.first[axis] =
      static_cast<int>(std::lround((*position - domain.corner[axis]) / domain.spacing));
  view.count[axis] = 1;
  view.follows_ground = domain.terrain && axis == 2 && std::abs(*position) < domain.spacing / 2;
  return view;
}

Snapshots read_snapshots(const SnapshotKeys& keys, const Scenario& scenario) {
  Snapshots snapshots{positive(keys.every)};
  if (snapshots.interval < scenario.time_step) {
    keys.every.refuse(fmt::format("= {:g} s is shorter than the time step of {:.6g} s",
                                  snapshots.interval, scenario.time_step));
  }
  snapshots.frames = static_cast<int>(scenario.duration / snapshots.interval * (1 + 1e-12)) + 1;
  const bool volume = keys.volume.value_or(false);
  if (volume) snapshots.views.push_back({std::nullopt, {}, scenario.domain.nodes});
  // A pressure is 0 on the free surface, so it is shown in a section through the source.
  const std::vector<std::string> planes = keys.planes.value_or(std::vector<std::string>(
      volume ? 0 : 1, scenario.output.shows_pressure()
                          ? fmt::format("y={}", scenario.hypocentre().position[1])
                          : "z=0"));
  if (planes.size() > kMostPlanes)
    keys.planes.refuse(fmt::format("has more than {}. Use volume = true.", kMostPlanes));
  for (const std::string& text : planes) {
    const View plane = read_plane(keys.planes, text, scenario.domain);
    const auto is_same = [&](const View& view) {
      return view.across == plane.across && view.first == plane.first;
    };
    if (std::none_of(snapshots.views.begin(), snapshots.views.end(), is_same))
      snapshots.views.push_back(plane);
  }
  return snapshots;
}

std::string read_channel(const Text& key) {
  std::string channel = *key;
  const auto is_letter = [](unsigned char letter) { return std::isalnum(letter) && letter < 0x80; };
  if (channel.size() != 2 || !std::ranges::all_of(channel, is_letter))
    key.refuse(
        "must be two capitals, such as \"HX\"; N, E, Z or, for pressure, H is added to them");
  for (char& letter : channel) letter = static_cast<char>(std::toupper(letter));
  return channel;
}

void read_choices(const OutputKeys& keys, Output& output) {
  if (output.shows_pressure() && keys.peak_motion.value_or(false)) {
    keys.peak_motion.refuse(
        needs_physics([](const Physics& other) { return other.field == Quantity::velocity; }) +
        ": a fluid has only pressure");
  }
  if (keys.formats) {
    output.formats.clear();
    for (const std::string& name : *keys.formats) {
      output.formats.insert(
          chosen<Format>(keys.formats, name, {kFormatNames.begin(), kFormatNames.end()}));
    }
  }
  if (keys.channel) output.channel = read_channel(keys.channel);
  output.peak_motion = keys.peak_motion.value_or(output.peak_motion);
}

void warn_of_numbered_stations(const Place& place, const std::vector<Receiver>& receivers,
                               Warnings& warnings) {
  const std::vector<StationCode> codes = seed_codes(receivers);
  std::vector<std::size_t> numbered;
  for (std::size_t n = 0; n < codes.size(); ++n) {
    if (codes[n].text() != code_of(receivers[n].name).text()) numbered.push_back(n);
  }
  if (numbered.empty()) return;
  warnings.push_back(place.describe(fmt::format(
      "miniSEED has 2 capitals or digits for a network and 5 for a station, so {} of the receivers "
      "have other codes there: '{}' is {}. run.json gives each one's seed_code.",
      numbered.size(), receivers[numbered[0]].name, codes[numbered[0]].text())));
}

}  // namespace

void read_quantity(const OutputKeys& keys, Scenario& scenario) {
  Output& output = scenario.output;
  output.quantity = scenario.physics->field;
  if (output.is_pressure() && lower_case(keys.quantity.value_or("pressure")) != "pressure") {
    keys.quantity.refuse(
        fmt::format(R"(can only be "pressure" for the {} equation)", scenario.physics->name));
  }
  if (keys.quantity && !output.is_pressure()) {
    Names names{"displacement", "velocity", "acceleration"};
    if (scenario.domain.has_water()) names.emplace_back("pressure");
    output.quantity = chosen<Quantity>(keys.quantity, *keys.quantity, names);
    output.has_hydrophones = output.is_pressure();
  }
  if (output.is_pressure()) output.channel = "HD";  // SEED's code for it
}

void read_output(const Description& description, Scenario& scenario, Warnings& warnings) {
  const OutputKeys& keys = description.output;
  Output& output = scenario.output;
  read_choices(keys, output);
  const bool has_segy = output.formats.contains(Format::segy);
  if (keys.interval) {
    scenario.output_interval = positive(keys.interval);
  } else {
    scenario.longest_default_interval =
        has_segy || description.shot ? kLongestSegyInterval : HUGE_VAL;
    scenario.output_interval =
        default_output_interval(std::min(scenario.time_step, *scenario.longest_default_interval));
  }

  const double shortest = std::min(scenario.time_step, scenario.output_interval);
  if (const double count = (scenario.duration - scenario.onset()) / shortest;
      !(count <= kMaxSteps)) {
    const std::string lead =
        scenario.onset() < 0 ? fmt::format(" from the sources' onset at {:g} s", scenario.onset())
                             : "";
    description.time.duration.refuse(
        fmt::format("= {:g} s is {:g} steps or samples of {:g} s{}; the limit is {}",
                    scenario.duration, count, shortest, lead, kMaxSteps));
  }
  scenario.set_duration(scenario.duration);

  if (keys.snapshots) output.snapshots = read_snapshots(keys.snapshots, scenario);
  if (const std::optional<std::string> fault = has_segy ? segy_fault(scenario) : std::nullopt) {
    if (keys.formats) keys.formats.refuse("has \"segy\", but " + *fault);
    throw InputError(
        description.shot.place,
        "a survey is written as SEG-Y unless output.formats says otherwise, but " + *fault);
  }
  if (output.formats.contains(Format::mseed))
    warn_of_numbered_stations(keys.formats.place, scenario.receivers, warnings);
}

}  // namespace starquake
