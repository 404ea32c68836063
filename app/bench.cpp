#include "app/bench.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "app/commands.hpp"
#include "app/computing_flags.hpp"
#include "app/console.hpp"
#include "app/terminal.hpp"
#include "codelets/equations/synthetic.hpp"
#include "studies/calibration/roofline.hpp"
#include "support/text/sizes.hpp"
#include "support/text/suggest.hpp"

namespace starquake {
namespace {

/// They enter the checksum, so their number never depends on the settings.
constexpr int kWarmUpSteps = 2;

Json roofline_json(const Roofline& roofline, double rate) {
  return {{"bytes_per_second", roofline.bytes_per_second},
          {"bytes_per_update", roofline.bytes_per_update},
          {"updates_per_second", roofline.updates_per_second()},
          {"fraction", rate / roofline.updates_per_second()}};
}

std::string roofline_text(const Roofline& roofline, double rate) {
  return fmt::format(
      "Memory moves {:.4g} GB/s. At {} bytes per update, one pass per phase allows {} updates/s: "
      "{:.0f}% reached\n",
      roofline.bytes_per_second / 1e9, roofline.bytes_per_update,
      format_count(roofline.updates_per_second()), 100 * rate / roofline.updates_per_second());
}

}  // namespace

void add_bench_flags(CommandLine& line) {
  line.add_value("grid", "NXxNYxNZ", "grid points, absorbing cells included");
  line.add_value("steps", "N", "time steps to time");
  line.add_value("absorbing", "CELLS", "absorbing cells at the sides and the bottom (default 0)");
  line.add_value(
      "physics", "NAME",
      fmt::format("one of: {}. The first is the default", fmt::join(kEquationNames, " ")));
}

bool names_bench_grid(const CommandLine& line, std::string_view command) {
  const bool has_flag =
      std::ranges::any_of(kBenchFlags, [&](const char* flag) { return line.has(flag); });
  if (line.operands().size() == (has_flag ? 0 : 1)) return has_flag;
  throw InputError(fmt::format(
      "{} takes either one case file, or --grid and the other flags of bench", command));
}

Scenario bench_scenario(const CommandLine& line, std::optional<int> usual_steps) {
  const std::string physics = one_of("--physics", line.value("physics").value_or("elastic"),
                                     {kEquationNames.begin(), kEquationNames.end()});
  const std::vector<int> grid = dimensions("--grid", line.required("grid"), 3, 3, "NXxNYxNZ");
  const int steps = usual_steps && !line.has("steps")
                        ? *usual_steps
                        : whole_number("--steps", line.required("steps"), 1, kMaxSteps);
  const int cells =
      whole_number("--absorbing", line.value("absorbing").value_or("0"), 0, kMaxAbsorbingCells);
  if (physics == "heat" && cells > 0)
    throw InputError("--absorbing does not go with --physics heat, which has no waves to absorb");
  if (grid[2] < kMinDepthPoints) {
    throw InputError(fmt::format("--grid {} is too shallow: NZ must be at least {}",
                                 fmt::join(grid, "x"), kMinDepthPoints));
  }
  if (grid[0] <= 2 * cells || grid[1] <= 2 * cells || grid[2] <= cells) {
    throw InputError(
        fmt::format("--absorbing {} leaves nothing of the grid {}, since the absorbing "
                    "cells lie inside it",
                    cells, fmt::join(grid, "x")));
  }
  return synthetic_scenario({grid[0], grid[1], grid[2]}, cells, steps, physics);
}

void bench_command(const Words& words, const Ranks& ranks) {
  CommandLine line("bench --grid NXxNYxNZ --steps N [FLAGS]",
                   "Times the solver on a medium that differs at every point, from pseudo-random\n"
                   "fields. The clock covers the time loop, after set-up and two warm-up steps.");
  add_bench_flags(line);
  line.add_value("output,o", "DIR", "also write DIR/run.json");
  line.add_switch("overwrite", "replace earlier results there");
  line.add_switch("roofline", "then measure the memory's bandwidth, and print the share reached");
  add_computing_flags(line);
  if (!line.parse(words)) return;

  Scenario scenario = bench_scenario(line);
  Terminal terminal(scenario, line, ranks);
  Computation computation(scenario, read_choices(line), {}, terminal, ranks);
  const Results results = computation.solve(kWarmUpSteps);
  const RunSetup& setup = computation.setup();
  std::optional<Roofline> roofline;
  if (line.has("roofline")) roofline = measure_roofline(scenario, setup, ranks);
  if (!ranks.is_first()) return;

  Json more = Json::object();
  std::string text = describe(setup, results);
  if (roofline) {
    more["roofline"] = roofline_json(*roofline, results.updates_per_second(setup));
    text += roofline_text(*roofline, results.updates_per_second(setup));
  }
  terminal.print_outcome(computation.conclude(results, more), text);
}

}  // namespace starquake
