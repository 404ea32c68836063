#include "report/comparison.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <functional>

#include "report/page.hpp"
#include "report/plots.hpp"
#include "store/results/common_json.hpp"
#include "support/text/anonymous.hpp"
#include "support/text/sizes.hpp"

namespace starquake {
namespace {

using Value = std::optional<double>;
using Describe = std::function<std::string(const RunSummary&)>;

struct Figure {
  const char* key;
  const char* label;
  std::function<Value(const RunSummary&)> of;
  std::string (*format)(double);
  int better = 0;  // 1 for higher, -1 for lower, and 0 for a figure that is not plotted
};

std::string three_digits(double value) {
  return value >= 999.5 ? fmt::format("{:.0f}", value) : fmt::format("{:.3g}", value);
}

std::vector<Figure> figures() {
  const auto energy = [](double Efficiency::*member) {
    return [member](const RunSummary& run) {
      return run.joules ? Value(*run.efficiency().*member) : std::nullopt;
    };
  };
  return {
      {"seconds", "Time", [](auto& run) { return run.seconds; }, format_seconds, -1},
      {"updates_per_second", "Updates per second",
       [](auto& run) { return run.updates_per_second(); }, format_count, 1},
      {"joules", "Energy", energy(&Efficiency::joules), format_joules, -1},
      {"watts", "Mean watts", energy(&Efficiency::watts), three_digits},
      {"energy_delay_product", "Energy-delay (J s)", energy(&Efficiency::energy_delay),
       three_digits},
      {"updates_per_joule", "Updates per joule", energy(&Efficiency::updates_per_joule),
       format_count, 1},
      {"gflops_per_watt", "GFLOPS per watt", energy(&Efficiency::gflops_per_watt), three_digits}};
}

Value ratio_of(const Figure& figure, const RunSummary& run, const RunSummary& first) {
  const Value base = figure.of(first);
  return base > 0 && figure.of(run) ? Value(*figure.of(run) / *base) : std::nullopt;
}

std::string cell_of(const Figure& figure, const RunSummary& run, const RunSummary& first) {
  if (!figure.of(run)) return "-";
  const Value ratio = &run == &first ? std::nullopt : ratio_of(figure, run, first);
  return figure.format(*figure.of(run)) + (ratio ? " (" + three_digits(*ratio) + "x)" : "");
}

std::string problem_text(const RunSummary& run) {
  return fmt::format("{} {}, {} steps", run.physics, fmt::join(run.grid, "x"), run.steps);
}

/// "x for a; y for b and 2 more", or nothing if all the runs have one description.
std::optional<std::string> contrast(const std::vector<NamedRun>& runs, const Describe& describe) {
  std::vector<std::string> groups;
  for (auto one = runs.begin(); one != runs.end(); ++one) {
    const std::string text = describe(one->run);
    const auto alike = [&](const NamedRun& other) { return describe(other.run) == text; };
    if (std::any_of(runs.begin(), one, alike)) continue;
    const auto others = std::count_if(one + 1, runs.end(), alike);
    groups.push_back(fmt::format("{} for {}{}", text, one->name,
                                 others > 0 ? fmt::format(" and {} more", others) : ""));
  }
  if (groups.size() < 2) return std::nullopt;
  return fmt::format("{}", fmt::join(groups, "; "));
}

}  // namespace

std::string coverage_text(const RunSummary& run) {
  return run.joules ? fmt::format("{}", fmt::join(run.covers, ", ")) : "no figure";
}

Warnings find_differences(const std::vector<NamedRun>& runs) {
  Warnings warnings;
  if (const auto problems = contrast(runs, problem_text)) {
    warnings.push_back("the problems differ, so only the rates compare: " + *problems + ".");
  } else if (const auto answers = contrast(runs, &RunSummary::checksum)) {
    warnings.push_back(
        "the problems differ in more than their size, since their checksums do: " + *answers + ".");
  }
  if (const auto meters = contrast(runs, coverage_text)) {
    warnings.push_back("the meters' coverage differs, so the energies are not alike: " + *meters +
                       ".");
  }
  if (const auto traced = contrast(runs, [](auto& run) { return run.traced ? "on" : "off"; })) {
    warnings.push_back("tracing slows a run, and was " + *traced + ".");
  }
  return warnings;
}

Table comparison_table(const std::vector<NamedRun>& runs) {
  Table table{{""}};
  for (const NamedRun& named : runs) table.header.push_back(named.name);
  const auto add = [&](const char* label, const Describe& describe) {
    table.rows.push_back({label});
    for (const NamedRun& named : runs) table.rows.back().push_back(describe(named.run));
  };
  add("Processor", &RunSummary::cpu);
  add("CPU workers", [](auto& run) { return std::to_string(run.cpus); });
  add("GPUs",
      [](auto& run) { return run.gpus > 0 ? fmt::format("{} {}", run.gpus, run.gpu) : "0"; });
  add("Problem", problem_text);
  add("Scheduler",
      [](auto& run) { return run.scheduler + (run.out_of_core ? ", out of core" : ""); });
  add("Blocks", [](auto& run) {
    return fmt::format("{}, halo {}, wavefront {}", fmt::join(run.block_size, "x"), run.halo,
                       run.wavefront);
  });
  for (const Figure& figure : figures()) {
    add(figure.label, [&](auto& run) { return cell_of(figure, run, runs.front().run); });
  }
  add("Energy covers", coverage_text);
  return table;
}

Json comparison_json(const std::vector<NamedRun>& runs) {
  Json json = versioned_json();
  for (const auto& [name, run] : runs) {
    Json entry{{"name", name}, {"host", node_name(0)}, {"grid", run.grid}, {"steps", run.steps}};
    Json ratios;
    for (const Figure& figure : figures()) {
      entry[figure.key] = or_null(figure.of(run));
      ratios[figure.key] = or_null(ratio_of(figure, run, runs.front().run));
    }
    entry.update({{"covers", run.covers}, {"ratios", ratios}});
    json["runs"].push_back(entry);
  }
  json["warnings"] = find_differences(runs);
  return json;
}

std::string comparison_page(const std::vector<NamedRun>& runs) {
  Page page("Runs side by side");
  page.warnings(find_differences(runs));
  page.paragraph("Figures are for the time loop alone, and ratios are to the first run.");
  page.table(comparison_table(runs));
  for (const Figure& figure : figures()) {
    std::vector<Bar> bars;
    std::optional<std::size_t> best;
    for (const auto& [name, run] : runs) {
      Bar& bar = bars.emplace_back(Bar{name, {}, cell_of(figure, run, runs.front().run)});
      if (!figure.of(run)) continue;
      bar.value = {*figure.of(run)};
      if (!best || figure.better * (bar.value->median - bars[*best].value->median) > 0) {
        best = bars.size() - 1;
      }
    }
    if (figure.better == 0 || !best) continue;
    bars[*best].is_best = true;
    page.heading(
        fmt::format("{} ({} is better)", figure.label, figure.better > 0 ? "higher" : "lower"));
    page.markup(bar_plot(bars));
  }
  return page.html();
}

}  // namespace starquake
