#pragma once

#include <string>

#include "scenario/machine.hpp"
#include "support/system/environment.hpp"

namespace starquake {

/// The cores, caches, memory and GPUs that this process may use, if `sharers` processes divide the
/// memory and the quotas.
Machine detect_machine(int sharers = 1);

struct Hardware {
  int cores = 1;
  int numa_nodes = 1;
  int gpus = 0;
};

/// What StarPU counts, whatever the binding, the quotas and the plan.
Hardware hardware_seen_by_starpu();

/// A scratch folder's free space; none if it does not exist.
ScratchFolder inspect_scratch(const std::string& path);

/// Measurements hold for one version of the kernels on one kind of machine, whatever its name.
std::string machine_tag(const Machine& machine);

/// Keeps hwloc from loading the plug-ins that we have no use for. They open displays and OpenCL
/// drivers, and the one for PCI leaks; on Linux, hwloc finds PCI devices without it.
void skip_hwloc_plugins(ScopedEnvironment& environment);

struct BuildFeatures {
  std::string starpu;  // version
  bool cuda = false;
  bool fxt = false;
  bool mpi = false;
  int max_cpus = 0;
  int max_gpus = 0;
};

BuildFeatures build_features();

}  // namespace starquake
