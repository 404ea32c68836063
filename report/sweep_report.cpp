#include "report/sweep_report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "report/comparison.hpp"
#include "report/page.hpp"
#include "report/plots.hpp"
#include "store/results/common_json.hpp"
#include "support/text/anonymous.hpp"
#include "support/text/sizes.hpp"

namespace starquake {
namespace {

using SpreadOf = std::function<std::optional<Spread>(const Setting&)>;

struct Measure {
  const char* key;
  const char* title;
  std::optional<Spread> (Setting::*of)() const;
  std::string (*format)(double);

  [[nodiscard]] std::string text(const Setting& setting) const {
    const std::optional<Spread> value = (setting.*of)();
    if (!value) return "-";
    if (setting.runs.size() == 1) return format(value->median);
    return fmt::format("{} ({} to {})", format(value->median), format(value->least),
                       format(value->most));
  }
};

constexpr Measure kTime{"seconds", "Time", &Setting::seconds, format_seconds};
constexpr Measure kEnergy{"joules", "Energy", &Setting::joules, format_joules};
constexpr Measure kIdle{"idle", "Idle share", &Setting::idle, format_share};
constexpr Measure kRate{"updates_per_second", "Updates per second", &Setting::rate, format_count};

/// Null if none has the figure.
const Setting* least(const std::vector<Setting>& settings, const SpreadOf& figure) {
  const Setting* best = nullptr;
  for (const Setting& setting : settings) {
    if (!figure(setting)) continue;
    if (best == nullptr || figure(setting)->median < figure(*best)->median) best = &setting;
  }
  return best;
}

/// An assumed energy does not compete with a measured one.
const Setting* most_frugal(const std::vector<Setting>& settings) {
  const Setting* measured = least(settings, [](const Setting& setting) {
    return setting.joules() && !setting.runs.front().is_assumed() ? setting.joules() : std::nullopt;
  });
  return measured != nullptr ? measured : least(settings, &Setting::joules);
}

}  // namespace

SweepReport::SweepReport(const Sweep& sweep, const std::vector<Setting>& settings)
    : sweep_(sweep),
      settings_(settings),
      fastest_(least(settings, &Setting::seconds)),
      most_frugal_(most_frugal(settings)) {}

Warnings SweepReport::warnings() const {
  std::vector<NamedRun> runs;
  for (const Setting& setting : settings_) {
    for (const RunSummary& run : setting.runs) runs.push_back({setting.label, run});
  }
  return find_differences(runs);
}

std::string SweepReport::status_of(const Setting& setting) const {
  if (setting.failure) return setting.failure->timeout > 0 ? "timeout" : "failed";
  return std::ssize(setting.runs) < sweep_.repeats ? "unfinished" : "ok";
}

Json SweepReport::row_of(const Setting& setting) const {
  Json row{{"problem", label_of(sweep_.name)}, {"setting", setting.label}};
  for (std::size_t n = 0; n < sweep_.axes.size(); ++n) {
    std::string key = sweep_.axes[n].flag;
    std::replace(key.begin(), key.end(), '-', '_');
    row[key] = setting.values[n];
  }
  row.update({{"status", status_of(setting)}, {"runs", setting.runs.size()}});
  for (const Measure& measure : {kTime, kRate, kEnergy, kIdle}) {
    const std::optional<Spread> value = (setting.*measure.of)();
    for (const auto& [suffix, member] : {std::pair("_median", &Spread::median),
                                         {"_min", &Spread::least},
                                         {"_max", &Spread::most}}) {
      row[std::string(measure.key) + suffix] = value ? Json(*value.*member) : Json();
    }
  }
  const bool ran = !setting.runs.empty();
  const RunSummary run = ran ? setting.runs.front() : RunSummary{};
  const Json used{{"energy_covers", setting.joules() ? Json(coverage_text(run)) : Json()},
                  {"used_scheduler", run.scheduler},
                  {"used_block_size", fmt::format("{}", fmt::join(run.block_size, "x"))},
                  {"used_cpus", run.cpus},
                  {"used_gpus", run.gpus},
                  {"used_wavefront", run.wavefront},
                  {"out_of_core", run.out_of_core},
                  {"checksum", run.checksum}};
  for (const auto& item : used.items()) row[item.key()] = ran ? item.value() : Json();
  row["error"] = setting.failure ? Json(anonymous(setting.failure->message)) : Json();
  return row;
}

std::string SweepReport::csv() const {
  Table all;
  for (const Setting& setting : settings_) {
    Json row = row_of(setting);
    row.erase("setting");  // the columns of the flags hold it
    all.header.clear();
    all.rows.emplace_back();
    for (const auto& item : row.items()) {
      const Json& cell = item.value();
      all.header.push_back(item.key());
      all.rows.back().push_back(cell.is_string() ? cell.get<std::string>()
                                : cell.is_null() ? ""
                                                 : cell.dump());
    }
  }
  return all.csv();
}

Json SweepReport::json() const {
  Json all = versioned_json();
  for (const Setting& setting : settings_) all["settings"].push_back(row_of(setting));
  const auto label = [](const Setting* best) {
    return best != nullptr ? Json(best->label) : Json();
  };
  all.update({{"fastest", label(fastest_)},
              {"most_frugal", label(most_frugal_)},
              {"warnings", warnings()}});
  return all;
}

Table SweepReport::table() const {
  Table all{{"setting", "status", "time", "updates/s", "energy", "idle"}};
  for (const Setting& setting : settings_) {
    const auto median = [&](const Measure& measure) {
      const std::optional<Spread> value = (setting.*measure.of)();
      return value ? measure.format(value->median) : "-";
    };
    all.rows.push_back({setting.label, status_of(setting), kTime.text(setting), median(kRate),
                        median(kEnergy), median(kIdle)});
  }
  return all;
}

std::vector<std::string> SweepReport::findings() const {
  if (fastest_ == nullptr) return {"No setting has a result."};
  const auto close = std::count_if(settings_.begin(), settings_.end(), [&](const Setting& other) {
    return &other != fastest_ && other.seconds() &&
           other.seconds()->least <= fastest_->seconds()->most;
  });
  return {
      fmt::format("Fastest: {}, in {}.{}", fastest_->label, kTime.text(*fastest_),
                  close > 0 ? fmt::format(" The times of {} more overlap that range.", close) : ""),
      most_frugal_ == nullptr
          ? "Most frugal: unknown, since no setting has an energy. Each run.json says why."
          : fmt::format("Most frugal: {}, with {}. Coverage: {}.", most_frugal_->label,
                        kEnergy.text(*most_frugal_), coverage_text(most_frugal_->runs.front()))};
}

std::vector<std::string> SweepReport::failures() const {
  std::vector<std::string> lines;
  for (const Setting& setting : settings_) {
    if (setting.failure) lines.push_back(setting.label + ": " + setting.failure->message);
  }
  return lines;
}

std::string SweepReport::text() const {
  std::string lines = table().text() + "\n";
  for (const std::string& line : failures()) lines += "Failed: " + line + "\n";
  for (const std::string& line : findings()) lines += line + "\n";
  return lines;
}

/// Along the block size, or else the longest list; a line for each combination of the others.
std::string SweepReport::speed_plot() const {
  const auto length = [](const Sweep::Axis& axis) {
    return std::pair(axis.values.size() > 1 && axis.flag == "block-size", axis.values.size());
  };
  std::vector<Sweep::Axis> others = sweep_.axes;
  const auto longest = std::max_element(others.begin(), others.end(),
                                        [&](auto& a, auto& b) { return length(a) < length(b); });
  if (longest == others.end() || longest->values.size() < 2) return "";
  const std::ptrdiff_t along = longest - others.begin();
  others.erase(longest);

  std::vector<Line> lines;
  for (const Setting& rest : settings_of(others)) {
    lines.push_back({rest.label});
    for (const Setting& setting : settings_) {
      std::vector<std::string> values = setting.values;
      values.erase(values.begin() + along);
      if (values == rest.values) lines.back().values.push_back(setting.rate());
    }
  }
  std::erase_if(lines, [](const Line& line) {
    return std::none_of(line.values.begin(), line.values.end(),
                        [](auto& value) { return value.has_value(); });
  });
  if (lines.size() > kColours.size()) return "";
  return line_plot("--" + sweep_.axes[along].flag, sweep_.axes[along].values, lines, kRate.format);
}

std::string SweepReport::page() const {
  Page page("Sweep of " + label_of(sweep_.name));
  for (const std::string& line : findings()) page.finding(line);
  page.warnings(warnings());
  page.paragraph(
      fmt::format("Figures are for the time loop alone: medians of {} runs, with a line from the "
                  "least to the most.",
                  sweep_.repeats));
  if (const std::string plot = has_figures() ? speed_plot() : ""; !plot.empty()) {
    page.heading(kRate.title);
    page.markup(plot);
  }
  for (const auto& [measure, best] :
       {std::pair(kTime, fastest_), {kEnergy, most_frugal_}, {kIdle, nullptr}}) {
    if (least(settings_, measure.of) == nullptr) continue;
    std::vector<Bar> bars;
    for (const Setting& setting : settings_) {
      bars.push_back({setting.label, (setting.*measure.of)(),
                      setting.failure ? status_of(setting) : measure.text(setting),
                      &setting == best});
    }
    page.heading(measure.title);
    page.markup(bar_plot(bars));
  }
  page.heading("Settings");
  page.table(table());
  if (!failures().empty()) page.heading("Failures");
  for (const std::string& line : failures()) page.paragraph(anonymous(line));
  return page.html();
}

}  // namespace starquake
