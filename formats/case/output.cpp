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
constexpr std::size_t kMostPeriods = 128;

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
    key.refuse("must be two capitals, such as \"HX\"; the component's letter is added to them");
  for (char& letter : channel) letter = static_cast<char>(std::toupper(letter));
  return channel;
}

void read_periods(const Key<std::vector<double>>& key, Output& output) {
  if (key->size() > kMostPeriods) key.refuse(fmt::format("has more than {} periods", kMostPeriods));
  for (const double period : *key) {
    if (period < 1e-6 || period > 1e6)
      key.refuse(fmt::format("has {:g}, but periods must be from 1e-06 to 1e+06 s", period));
    if (std::ranges::count(*key, period) > 1) key.refuse(fmt::format("has {:g} twice", period));
  }
  output.periods = *key;
  if (output.peak_motion || output.has_spectra_at_receivers()) return;
  key.refuse(
      output.shows_pressure()
          ? "needs the motion of a solid: a fluid has only pressure"
          : fmt::format("needs the ground's motion, but the receivers record the {}. For maps "
                        "alone, set output.peak_motion = true.",
                        names_of(output.quantity).name));
}

/// All receivers of a run have the same components.
bool has_fibres(const std::vector<ReceiverKeys>& receivers) {
  const auto is_fibre = [](const ReceiverKeys& one) { return one.gauge_length.is_given; };
  if (std::ranges::none_of(receivers, is_fibre)) return false;
  if (const auto point = std::ranges::find_if_not(receivers, is_fibre); point != receivers.end()) {
    point->gauge_length.refuse(
        "is missing, and another receiver has one. A run records along fibres or at points, so "
        "make two runs.");
  }
  return true;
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
  if (keys.spectra) read_periods(keys.spectra, output);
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

void read_quantity(const Description& description, Scenario& scenario) {
  const OutputKeys& keys = description.output;
  Output& output = scenario.output;
  output.quantity = scenario.physics->field;
  if (output.is_pressure() && lower_case(keys.quantity.value_or("pressure")) != "pressure") {
    keys.quantity.refuse(
        fmt::format(R"(can only be "pressure" for the {} equation)", scenario.physics->name));
  }
  if (keys.quantity && !output.is_pressure()) {
    Names names{"displacement", "velocity", "acceleration", "strain"};
    if (scenario.domain.has_water()) names.emplace_back("pressure");
    output.quantity = *quantity_named(choice(keys.quantity, names));
    output.has_hydrophones = output.is_pressure();
  }
  if (has_fibres(description.receiver.value)) {
    if (output.is_pressure() || (keys.quantity && !output.is_strain())) {
      description.receiver.value[0].gauge_length.refuse(
          fmt::format("records the strain of a solid, and this run records the {}",
                      names_of(output.quantity).name));
    }
    output.quantity = Quantity::fibre_strain;
  }
  output.channel = names_of(output.quantity).channel;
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
