#include "formats/case_output.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "formats/channels.hpp"
#include "formats/segy_seismograms.hpp"

namespace starquake {
namespace {

constexpr std::size_t kMostPlanes = 64;

template <class Enum>
Enum one_of(const Names& names, const std::string& name) {
  return static_cast<Enum>(std::find(names.begin(), names.end(), name) - names.begin());
}

View read_plane(const TomlTable& table, std::string text, const Domain& domain) {
  std::erase(text, ' ');
  const std::size_t axis = text.size() > 2 && text[1] == '=' ? std::string_view("xyz").find(text[0])
                                                             : std::string_view::npos;
  const std::optional<double> position = axis < 3 ? parse_number(text.substr(2)) : std::nullopt;
  if (!position)
    table.refuse("planes",
                 fmt::format("has \"{}\", which is no plane such as \"z=0\" or \"x=3000\"", text));
  Vec3 point = domain.corner;
  point[axis] = *position;
  if (domain.outside_along(point)) {
    table.refuse(
        "planes",
        fmt::format(
            "has \"{}\", which is outside the domain, where {} runs from {:.10g} to {:.10g} m",
            text, text[0], domain.corner[axis], domain.end(static_cast<int>(axis))));
  }
  View view{static_cast<int>(axis), {}, domain.nodes};
  view.first[axis] =
      static_cast<int>(std::lround((*position - domain.corner[axis]) / domain.spacing));
  view.count[axis] = 1;
  return view;
}

Snapshots read_snapshots(const TomlTable& table, double duration, const Scenario& scenario) {
  table.allow_only({"every", "planes", "volume"});
  Snapshots snapshots{table.positive("every")};
  if (snapshots.interval < scenario.time_step) {
    table.refuse("every", fmt::format("= {:g} s is shorter than the time step of {:.6g} s",
                                      snapshots.interval, scenario.time_step));
  }
  snapshots.frames = static_cast<int>(duration / snapshots.interval * (1 + 1e-12)) + 1;
  const bool volume = table.has("volume") && table.flag("volume");
  if (volume) snapshots.views.push_back({std::nullopt, {}, scenario.domain.nodes});
  // Nothing happens on a fluid's free surface, so a fluid shows a section through the source.
  std::vector<std::string> planes(
      volume ? 0 : 1,
      scenario.is_acoustic() ? fmt::format("y={}", scenario.hypocentre().position[1]) : "z=0");
  if (table.has("planes")) planes = table.texts("planes", "z=0");
  if (planes.size() > kMostPlanes)
    table.refuse("planes", fmt::format("has more than {}. Use volume = true.", kMostPlanes));
  for (const std::string& text : planes) {
    const View plane = read_plane(table, text, scenario.domain);
    const auto is_same = [&](const View& view) {
      return view.across == plane.across && view.first == plane.first;
    };
    if (std::none_of(snapshots.views.begin(), snapshots.views.end(), is_same))
      snapshots.views.push_back(plane);
  }
  return snapshots;
}

void read_choices(const TomlTable& table, Output& output) {
  if (output.quantity == Quantity::pressure) {
    if (table.has("quantity") && table.text("quantity") != "pressure")
      table.refuse("quantity", "can only be \"pressure\" for the acoustic equation");
    if (table.has("peak_motion") && table.flag("peak_motion"))
      table.refuse("peak_motion", "needs physics = \"elastic\": a fluid has only pressure");
  } else if (table.has("quantity")) {
    const Names names{"displacement", "velocity", "acceleration"};
    output.quantity = one_of<Quantity>(names, table.choice("quantity", names));
  }
  if (table.has("formats")) {
    const Names names(kFormatNames.begin(), kFormatNames.end());
    output.formats.clear();
    for (const std::string& name : table.choices("formats", names))
      output.formats.insert(one_of<Format>(names, name));
  }
  if (table.has("channel")) {
    output.channel = table.text("channel");
    if (output.channel.size() != 2 ||
        output.channel.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789") !=
            std::string::npos) {
      table.refuse(
          "channel",
          "must be two capitals, such as \"HX\"; N, E, Z or, for pressure, H is added to them");
    }
  }
  if (table.has("peak_motion")) output.peak_motion = table.flag("peak_motion");
}

void warn_of_numbered_stations(const TomlTable& table, const std::vector<Receiver>& receivers,
                               Warnings& warnings) {
  const std::vector<StationCode> codes = seed_codes(receivers);
  std::vector<std::size_t> numbered;
  for (std::size_t n = 0; n < codes.size(); ++n) {
    if (codes[n].text() != code_of(receivers[n].name).text()) numbered.push_back(n);
  }
  if (numbered.empty()) return;
  warnings.push_back(table.place("formats").describe(
      fmt::format("miniSEED has 2 letters for a network and 5 for a station, so {} of the "
                  "receivers are numbered there: '{}' is {}. run.json gives each one's seed_code.",
                  numbered.size(), receivers[numbered[0]].name, codes[numbered[0]].text())));
}

}  // namespace

void read_output(const TomlTable& root, double duration, Scenario& scenario, Warnings& warnings) {
  const toml::table defaults;
  const TomlTable table = root.has("output") ? root.table("output") : TomlTable(defaults);
  table.allow_only({"interval", "quantity", "formats", "channel", "peak_motion", "snapshots"});
  Output& output = scenario.output;
  read_choices(table, output);
  const bool has_segy = output.formats.contains(Format::segy);
  if (table.has("interval")) {
    scenario.output_interval = table.positive("interval");
  } else {
    scenario.longest_default_interval =
        has_segy || root.has("shot") ? kLongestSegyInterval : HUGE_VAL;
    scenario.output_interval =
        default_output_interval(std::min(scenario.time_step, *scenario.longest_default_interval));
  }

  const double shortest = std::min(scenario.time_step, scenario.output_interval);
  if (!((duration - scenario.onset()) / shortest <= kMaxSteps)) {
    const std::string lead =
        scenario.onset() < 0 ? fmt::format(" from the sources' onset at {:g} s", scenario.onset())
                             : "";
    root.table("time").refuse(
        "duration",
        fmt::format("= {:g} s is {:g} steps or samples of {:g} s{}; the limit is {}", duration,
                    (duration - scenario.onset()) / shortest, shortest, lead, kMaxSteps));
  }
  scenario.set_duration(duration);

  if (table.has("snapshots"))
    output.snapshots = read_snapshots(table.table("snapshots"), duration, scenario);
  if (const std::optional<std::string> fault = has_segy ? segy_fault(scenario) : std::nullopt) {
    if (table.has("formats")) table.refuse("formats", "has \"segy\", but " + *fault);
    throw InputError(
        root.place("shot"),
        "a survey is written as SEG-Y unless output.formats says otherwise, but " + *fault);
  }
  if (output.formats.contains(Format::mseed))
    warn_of_numbered_stations(table, scenario.receivers, warnings);
}

}  // namespace starquake
