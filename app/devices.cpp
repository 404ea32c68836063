#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/command_line.hpp"
#include "app/commands.hpp"
#include "app/console.hpp"
#include "codelets/kernels/cpu.hpp"
#include "formats/run_json.hpp"
#include "runtime/machine.hpp"
#include "schedulers/planner.hpp"
#include "support/sizes.hpp"
#include "support/version.hpp"

namespace starquake {
namespace {

Json devices_json(const Machine& machine, const BuildFeatures& build) {
  Json json = versioned_json();
  json.update(machine_json(machine));
  json.update({{"simd", cpu::instruction_set()},
               {"energy_meters", Json::array()},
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

std::string devices_text(const Machine& machine, const BuildFeatures& build) {
  const auto with = [](bool present) { return present ? "with" : "without"; };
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
  if (machine.gpus.empty()) line("GPUs", "none: " + machine.why_no_gpu);
  for (std::size_t n = 0; n < machine.gpus.size(); ++n) {
    const GpuInfo& gpu = machine.gpus[n];
    line(fmt::format("GPU {}", n),
         fmt::format("{}, {}, {} multiprocessors", gpu.name, format_bytes(gpu.memory_bytes),
                     gpu.multiprocessors));
  }
  line("energy", "this version reads no meters");
  line("build", fmt::format("starquake {} {} CUDA, on StarPU {} {} FxT and {} MPI", kVersion,
                            with(build.cuda), build.starpu, with(build.fxt), with(build.mpi)));
  line("policies", fmt::format("{}", fmt::join(scheduler_names(), " ")));
  return text;
}

}  // namespace

void devices_command(const Words& words) {
  CommandLine line("devices [--json]",
                   "Lists the cores, caches, memory and GPUs that this process may use, and what\n"
                   "this build supports.");
  if (!line.parse(words)) return;
  const Machine machine = detect_machine();
  print(line.has("json") ? format_json(devices_json(machine, build_features()))
                         : devices_text(machine, build_features()));
}

}  // namespace starquake
