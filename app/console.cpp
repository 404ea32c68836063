#include "app/console.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <cstdio>
#include <set>
#include <vector>

#include "report/plan_facts.hpp"
#include "support/system/files.hpp"
#include "support/text/sizes.hpp"

namespace starquake {

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0)
    return;
  if (errno != EPIPE) throw RunError("cannot write to standard output: " + system_error_text());
}

void discard_standard_output() {
  const Descriptor nowhere(open("/dev/null", O_WRONLY | O_CLOEXEC));
  if (nowhere.number() >= 0) dup2(nowhere.number(), STDOUT_FILENO);
}

void note(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

void warn(const Warnings& warnings) {
  for (const std::string& warning : warnings) note("warning: " + warning + "\n");
}

void warn(const Warnings& warnings, const Ranks& ranks) {
  const std::vector<Warnings> all = ranks.gather(warnings);
  std::set<std::string> told;
  for (std::size_t rank = 0; rank < all.size(); ++rank) {
    for (const std::string& warning : all[rank]) {
      if (told.insert(warning).second)
        warn({rank == 0 ? warning : fmt::format("on rank {}: {}", rank, warning)});
    }
  }
}

std::string labelled(std::string_view label, std::string_view value) {
  return fmt::format("{:11}{}\n", label, value);
}

std::string describe(const Scenario& scenario, const RunSetup& setup) {
  std::string text;
  for (const auto& [label, value] : plan_facts(scenario, setup)) text += labelled(label, value);
  return text;
}

std::string describe(const RunSetup& setup, const Results& results) {
  std::string text =
      fmt::format("{} in {}: {} updates/s, checksum {:016x}\n",
                  counted(setup.steps - setup.first_step, "step"), format_duration(results.seconds),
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
