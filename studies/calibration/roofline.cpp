#include "studies/calibration/roofline.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include "codelets/equations/equation.hpp"
#include "runtime/bandwidth.hpp"
#include "support/text/sizes.hpp"

namespace starquake {
namespace {

/// Far more than any cache holds.
constexpr double kTimedBytes = 2048 * kMebibyte;

int bytes_per_update(const Equation& equation) {
  int floats = 0;
  for (const Phase& phase : equation.phases()) {
    for (const Stencil& input : phase.inputs) floats += equation.phases()[input.phase].components();
    floats += phase.medium.arrays + (phase.overwrites ? 1 : 2) * phase.components() +
              2 * phase.inner_fields;
  }
  return floats * int{sizeof(float)};
}

double own_bandwidth(const Plan& plan, const Machine& machine) {
  double sum = 0;
  for (int gpu = 0; gpu < plan.runtime.gpus; ++gpu) {
    const GpuInfo& info = machine.gpus[gpu];
    sum += gpu_bandwidth(info.device,
                         std::min(kTimedBytes, info.usable_bytes(plan.runtime.gpu_memory)));
  }
  const bool cores_idle = plan.runtime.gpus > 0 && plan.runtime.is_resident() &&
                          plan.owners.shares.rows(plan.runtime.gpus) == 0;
  if (plan.runtime.cpus > 0 && !cores_idle) {
    const double room = plan.host_memory.value_or(machine.memory_bytes) / 2;
    sum += host_bandwidth(plan.runtime.cpus, std::min(kTimedBytes, room));
  }
  return sum;
}

}  // namespace

Roofline measure_roofline(const Scenario& scenario, const RunSetup& setup, const Ranks& ranks) {
  double own = 0;
  ranks.wait_for_all();  // those that share a memory must compete for it
  ranks.together([&] { own = own_bandwidth(setup.plan, setup.machine); });
  const std::vector<double> all = ranks.all_gather(own);
  return {std::accumulate(all.begin(), all.end(), 0.0),
          bytes_per_update(*make_equation(scenario, setup.plan.order.is_split()))};
}

}  // namespace starquake
