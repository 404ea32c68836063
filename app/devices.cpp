#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numeric>
#include <string>
#include <vector>

#include "app/command_line.hpp"
#include "app/commands.hpp"
#include "app/console.hpp"
#include "codelets/kernels/cpu/cpu.hpp"
#include "codelets/usable_gpus.hpp"
#include "energy/metering.hpp"
#include "runtime/machine.hpp"
#include "runtime/node_share.hpp"
#include "schedulers/planner/planner.hpp"
#include "store/results/common_json.hpp"
#include "support/text/anonymous.hpp"
#include "support/text/sizes.hpp"
#include "support/version.hpp"

namespace starquake {
namespace {

Json devices_json(const Machine& machine, int node, const Meters& meters,
                  const BuildFeatures& build) {
  Json found = Json::array();
  for (const Meter& meter : meters.found) found.push_back(meter_json(meter));
  std::vector<std::string> hints;
  hints.reserve(meters.hints.size());
  for (const std::string& hint : meters.hints) hints.push_back(anonymous(hint));
  Json json = versioned_json();
  json.update(machine_json(machine, node));
  json.update({{"gpus_left_out", machine.gpus_left_out},
               {"simd", cpu::instruction_set()},
               {"energy_meters", found},
               {"energy_hints", hints},
               {"build",
                {{"starpu", build.starpu},
                 {"cuda", build.cuda},
                 {"fxt", build.fxt},
                 {"mpi", build.mpi},
                 {"max_cpus", build.max_cpus},
                 {"max_gpus", build.max_gpus},
                 {"schedulers", scheduler_names()}}}});
  return json;
}

std::string devices_text(const Machine& machine, const Meters& meters) {
  std::string text;
  const auto line = [&](const std::string& label, const std::string& value) {
    text += labelled(label, value);
  };
  line("host", machine.host);
  line("cores",
       fmt::format("{} of {}, using {}", machine.cores, machine.cpu, cpu::instruction_set()));
  line("caches",
       fmt::format("L1 {}, L2 {}, L3 {}", format_bytes(machine.cache_bytes[0]),
                   format_bytes(machine.cache_bytes[1]), format_bytes(machine.cache_bytes[2])));
  line("memory",
       fmt::format("{}, NUMA nodes: {}", format_bytes(machine.memory_bytes), machine.numa_nodes));
  for (const std::string& cause : machine.gpus_left_out) line("GPUs", cause);
  if (machine.gpus.empty() && machine.gpus_left_out.empty())
    line("GPUs", "none: " + machine.why_no_gpu);
  for (std::size_t n = 0; n < machine.gpus.size(); ++n) {
    const GpuInfo& gpu = machine.gpus[n];
    line(fmt::format("GPU {}", n),
         fmt::format("{}, {}{}, {} multiprocessors{}", gpu.name, format_bytes(gpu.memory_bytes),
                     gpu.free_bytes ? fmt::format(" ({} free)", format_bytes(*gpu.free_bytes))
                                    : " shared with the host",
                     gpu.multiprocessors,
                     gpu.sharers > 1 ? fmt::format(", shared by {} ranks", gpu.sharers) : ""));
  }
  for (const Meter& meter : meters.found) {
    line("energy",
         fmt::format("{}, {}", meter.name, meter.sampled ? "sampled power" : "a counter"));
  }
  if (meters.found.empty()) line("energy", "no meter; a run takes --assume-watts");
  for (const std::string& hint : meters.hints) line("energy", hint);
  return text;
}

std::string build_text(const BuildFeatures& build) {
  const auto with = [](bool present) { return present ? "with" : "without"; };
  return labelled("build",
                  fmt::format("starquake {} {} CUDA, on StarPU {} {} FxT and {} MPI", kVersion,
                              with(build.cuda), build.starpu, with(build.fxt), with(build.mpi))) +
         labelled("policies", fmt::format("{}", fmt::join(scheduler_names(), " ")));
}

}  // namespace

void devices_command(const Words& words, const Ranks& ranks) {
  CommandLine line(
      "devices [--json]",
      "Lists the cores, caches, memory, GPUs and energy meters that this process may use,\n"
      "and what this build supports. Under a launcher, it lists those of every rank.");
  if (!line.parse(words)) return;
  Machine machine = detect_machine(ranks);
  keep_usable_gpus(machine, std::nullopt);
  std::vector<int> gpus(machine.gpus.size());
  std::iota(gpus.begin(), gpus.end(), 0);
  const Meters meters = find_meters(machine, gpus);
  const std::vector<std::string> all =
      ranks.gather(line.has("json") ? devices_json(machine, ranks.node_of(ranks.rank()), meters,
                                                   build_features())
                                          .dump(-1, ' ', false, Json::error_handler_t::replace)
                                    : devices_text(machine, meters));
  if (!ranks.is_first()) return;
  if (line.has("json")) {
    Json json = Json::parse(all[0]);
    json["ranks"] = Json::array();
    for (int rank = 0; rank < ranks.count(); ++rank) {
      Json entry{{"rank", rank}, {"node", ranks.node_of(rank)}};
      entry.update(Json::parse(all[rank]));
      for (const char* key : {"format", "version", "build"}) entry.erase(key);
      json["ranks"].push_back(entry);
    }
    return print(format_json(json));
  }
  for (int rank = 0; rank < ranks.count(); ++rank) {
    print(ranks.is_alone() ? all[rank] : labelled("rank", std::to_string(rank)) + all[rank] + "\n");
  }
  print(build_text(build_features()));
}

}  // namespace starquake
