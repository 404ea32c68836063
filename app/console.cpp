#include "app/console.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdio>

#include "support/files.hpp"
#include "support/sizes.hpp"

namespace starquake {
namespace {

std::string counted(std::int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string describe_devices(const RunSetup& setup) {
  const Plan& plan = setup.plan;
  std::vector<std::string> parts;
  if (plan.gpus > 0) {
    parts.push_back(counted(plan.gpus, "GPU"));
    if (!setup.machine.gpus.empty()) parts.back() += " (" + setup.machine.gpus.front().name + ")";
  }
  if (plan.cpus > 0) parts.push_back(counted(plan.cpus, "CPU worker"));
  return fmt::format("{}, scheduler {}", fmt::join(parts, " and "), plan.scheduler);
}

std::string describe_memory(const RunSetup& setup) {
  const Plan& plan = setup.plan;
  std::vector<std::string> parts;
  if (plan.window && plan.gpus > 0) parts.push_back(format_bytes(plan.gpu_bytes) + " on a GPU");
  if (plan.host_block_bytes) parts.push_back(format_bytes(plan.host_bytes) + " on the host");
  std::string all = format_bytes(plan.memory_bytes);
  if (parts.empty()) return all;
  return fmt::format(
      "{}, of which at most {}{}", all, fmt::join(parts, " and "),
      plan.scratch_bytes > 0 ? "; scratch folder " + setup.machine.scratch.path : "");
}

std::string describe_shares(const RunSetup& setup) {
  std::vector<std::string> parts;
  for (const Region& region : setup.regions) {
    parts.push_back(fmt::format("{} {}={}..{}", region.device,
                                setup.plan.shares.axis == 0 ? "i" : "j", region.begin,
                                region.end - 1));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw RunError("cannot write to standard output: " + system_error_text());
  }
}

void note(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

void warn(const Warnings& warnings) {
  for (const std::string& warning : warnings) note("warning: " + warning + "\n");
}

std::string labelled(std::string_view label, std::string_view value) {
  return fmt::format("{:11}{}\n", label, value);
}

std::string describe(const Scenario& scenario, const RunSetup& setup) {
  const Plan& plan = setup.plan;
  std::string text;
  const auto line = [&](const char* label, const std::string& value) {
    text += labelled(label, value);
  };
  line("grid", fmt::format("{} points, {:g} m apart, absorbing cells included",
                           fmt::join(setup.grid, " x "), scenario.domain.spacing));
  line("time step", fmt::format("{:.4g} s, {}", setup.time_step, counted(setup.steps, "step")));
  line("frequency", fmt::format("resolved up to {:.3g} Hz", scenario.max_frequency()));
  if (!scenario.sources.empty()) {
    const double moment = scenario.moment();
    line("sources", moment > 0
                        ? fmt::format("{}, total moment {:.4g} N m, Mw {:.2f}",
                                      scenario.sources.size(), moment, magnitude_of_moment(moment))
                        : fmt::format("{}, no net moment", scenario.sources.size()));
    line("receivers",
         fmt::format("{}, with {} {:g} s apart", scenario.receivers.size(),
                     counted(scenario.output_samples, "sample"), scenario.output_interval));
  }
  line("memory", describe_memory(setup));
  line("blocks",
       fmt::format("{} of {}{} columns, halo {}, wavefront {}", setup.blocks,
                   plan.bands.size() > 1 ? "up to " : "", fmt::join(plan.block_size, " x "),
                   plan.halo_tasks ? "tasks" : "inline", plan.wavefront));
  if (plan.window) {
    line("windows",
         fmt::format("out of core, {} columns at a time", fmt::join(*plan.window, " x ")));
  }
  if (plan.on_demand)
    line("windows", "none fits these blocks: out of core, StarPU evicts on demand");
  line("devices", describe_devices(setup));
  if (plan.is_resident() && plan.gpus > 0 && plan.gpus + plan.cpus > 1)
    line("owners", describe_shares(setup));
  line("predicted", format_duration(plan.predicted_seconds));
  return text;
}

std::string describe(const RunSetup& setup, const Results& results) {
  std::string text = fmt::format("{} in {}: {} updates/s, checksum {:016x}\n",
                                 counted(setup.steps, "step"), format_duration(results.seconds),
                                 format_count(results.updates_per_second(setup)), results.checksum);
  if (const std::optional<Efficiency> energy = results.efficiency(setup)) {
    text += fmt::format(
        "{} {} at {:.4g} W: {} updates/J, {:.3g} GFLOPS/W, energy-delay product {:.4g} J s\n{}\n",
        format_joules(energy->joules), results.energy.is_measured() ? "measured" : "assumed",
        energy->watts, format_count(energy->updates_per_joule), energy->gflops_per_watt,
        energy->energy_delay, results.energy.note);
  }
  return text;
}

}  // namespace starquake
