#include "runtime/runtime.hpp"

#include <fmt/format.h>

#include <system_error>

#include "runtime/machine.hpp"
#include "support/error.hpp"
#include "support/hash.hpp"
#include "support/version.hpp"

namespace starquake {
namespace {

/// Models hold for one version of the kernels on one kind of machine, whatever its name.
std::string tag_of(const Machine& machine) {
  std::string hardware = fmt::format("{} {} {}", kVersion, machine.cpu, machine.cores);
  for (const GpuInfo& gpu : machine.gpus) hardware += gpu.name;
  return fmt::format("starquake-{:08x}", hash_text(hardware) >> 32U);
}

}  // namespace

Runtime::Runtime(const Plan& plan, const Machine& machine)
    : machine_tag_(tag_of(machine)),
      model_folder_(plan.saved_models ? model_cache() : std::nullopt, machine_tag_) {
  // The plan has taken these into account, and they would beat the configuration.
  for (const char* name : {"STARPU_SCHED", "STARPU_NCPU", "STARPU_NCPUS", "STARPU_NCUDA"}) {
    environment_.set(name, std::nullopt);
  }
  environment_.set("STARPU_PERF_MODEL_DIR", model_folder_.path().string());
  environment_.set("STARPU_HOSTNAME", machine_tag_);
  environment_.set("STARPU_CATCH_SIGNALS", "0");
  skip_hwloc_plugins(environment_);
  environment_.set_default("STARPU_SILENT", "1");
  environment_.set_default("STARPU_NWORKER_PER_CUDA", std::to_string(plan.streams_per_gpu));
  if (plan.cpus + plan.gpus != machine.cores) {
    // Bound workers fill the cores from the first, where runs that share a machine would collide.
    environment_.set_default("STARPU_WORKERS_NOBIND", "1");
  }

  starpu_conf conf{};
  starpu_conf_init(&conf);
  starpu_conf_noworker(&conf);
  conf.sched_policy_name = plan.scheduler.c_str();
  conf.ncpus = plan.cpus;
  conf.ncuda = plan.gpus;
  // This makes StarPU time every task. Otherwise, one during which calibration begins is timed
  // from a stale start, which spoils the model or, if the time is negative, aborts.
  conf.start_perf_counter_collection = 1;
  if (const int status = starpu_init(&conf); status != 0) {
    throw RunError("StarPU cannot start: " + std::generic_category().message(-status));
  }

  const int cpus = starpu_worker_get_count_by_type(STARPU_CPU_WORKER);
  const auto gpus = static_cast<int>(starpu_memory_nodes_get_count_by_kind(STARPU_CUDA_RAM));
  if (cpus != plan.cpus || gpus != plan.gpus) {
    starpu_shutdown();
    throw RunError(fmt::format("StarPU started {} CPU workers and {} GPUs instead of {} and {}",
                               cpus, gpus, plan.cpus, plan.gpus));
  }
  if (gpus > 0) {
    first_gpu_node_ =
        starpu_worker_get_memory_node(starpu_worker_get_by_type(STARPU_CUDA_WORKER, 0));
  }
}

Runtime::~Runtime() {
  starpu_shutdown();
  model_folder_.publish();
}

starpu_perfmodel& Runtime::model(const std::string& name,
                                 std::uint32_t (*footprint)(starpu_task*)) {
  const auto [entry, fresh] = models_.try_emplace(name);
  if (fresh) {
    entry->second.type = STARPU_HISTORY_BASED;
    entry->second.symbol = entry->first.c_str();
    entry->second.footprint = footprint;
  }
  return entry->second;
}

}  // namespace starquake
