#include "api/planned.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <utility>

#include "codelets/usable_gpus.hpp"
#include "runtime/machine.hpp"
#include "runtime/node_share.hpp"
#include "solver/solve.hpp"
#include "studies/tuning/saved_tuning.hpp"
#include "traces/trace_files.hpp"

namespace starquake {

Machine machine_with(const std::optional<std::string>& scratch, const Request& request,
                     const Ranks& ranks) {
  Machine machine = detect_machine(ranks);
  keep_usable_gpus(machine, request.gpus);
  if (scratch) {
    machine.scratch = inspect_scratch(*scratch);
    machine.scratch.free_bytes /= machine.sharers;
  }
  return machine;
}

std::optional<std::string> scratch_fault(const std::optional<std::string>& scratch) {
  if (std::error_code ignored; !scratch || std::filesystem::is_directory(*scratch, ignored))
    return std::nullopt;
  return fmt::format("--scratch {} is not a folder.", *scratch);
}

void add_faults_of(const Choices& choices, const Ranks& ranks, Warnings& shortages) {
  if (const std::optional<std::string> fault = scratch_fault(choices.scratch)) shortages = {*fault};
  if (!choices.trace) return;
  if (!build_features().fxt)
    shortages.emplace_back("--trace needs a StarPU with FxT, such as the one scripts/build makes.");
  if (ranks.count() > kMostTracedRanks) {
    shortages.push_back(
        fmt::format("--trace can merge the traces of {} ranks at most.", kMostTracedRanks));
  }
}

Planned::Planned(const Scenario& scenario, const Choices& choices, Warnings found,
                 const Ranks& ranks)
    : warnings(std::move(found)),
      machine(machine_with(choices.scratch, choices.request, ranks)),
      known(machine, choices.request, ranks),
      setup(set_up(scenario, machine, known.rates(),
                   ranks.is_alone() ? with_saved_tuning(scenario, machine, known.rates(),
                                                        choices.request, warnings)
                                    : choices.request,
                   warnings, ranks)),
      shortages(find_shortages(setup, scenario.domain.place)) {
  add_faults_of(choices, ranks, shortages);
}

}  // namespace starquake
