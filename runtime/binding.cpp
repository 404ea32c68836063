#include "runtime/binding.hpp"

#include <algorithm>
#include <array>
#include <string>

namespace starquake {
namespace {

/// Whether a parameter of the MCA, or the value of --map-by, chooses cores.
bool chooses_cores(std::string_view setting) {
  constexpr std::array kParts{"binding_policy", "_cpu_list", "_cpu_set", "cpus_per_rank",
                              "cpus_per_proc",  "rankfile",  ":pe=",     "pe-list="};
  const std::string text = lower_case(setting);
  return std::ranges::any_of(
      kParts, [&](const char* part) { return text.find(part) != std::string::npos; });
}

bool is_binding_flag(std::string_view word) {
  if (!word.starts_with('-')) return false;
  word.remove_prefix(word.starts_with("--") ? 2 : 1);
  return word == "rf" || word.starts_with("bind-to") || word.starts_with("cpu-list") ||
         word.starts_with("cpu-set") || word.starts_with("cpus-per-");
}

}  // namespace

Binding binding_of(const Names& variables, const Names& command) {
  const auto is_set = [&](std::string_view start) {
    return std::ranges::any_of(variables, [&](auto one) { return one.starts_with(start); });
  };
  const auto is_choice = [](std::string_view variable) {
    return (variable.starts_with("OMPI_MCA_") || variable.starts_with("PRTE_MCA_")) &&
           chooses_cores(variable);
  };
  if (std::ranges::any_of(variables, is_choice)) return Binding::kept;
  // Open MPI 4 passes its flags on as variables, and says that it has bound the rank.
  if (is_set("OMPI_MCA_orte_bound_at_launch=")) return Binding::by_default;
  // Open MPI 5 does neither.
  if (!is_set("PRTE_LAUNCHED=") || command.empty() ||
      std::ranges::any_of(command, is_binding_flag) || std::ranges::any_of(command, chooses_cores))
    return Binding::kept;
  return command[0].ends_with("prted") ? Binding::unknown : Binding::by_default;
}

}  // namespace starquake
