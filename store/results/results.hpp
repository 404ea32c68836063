#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "energy/energy.hpp"
#include "formats/common/netcdf_file.hpp"
#include "runtime/usage.hpp"
#include "scenario/peak_motion.hpp"
#include "scenario/seismogram.hpp"
#include "schedulers/planner/run_setup.hpp"
#include "traces/trace_key.hpp"

namespace starquake {

struct Results {
  double seconds = 0;             // the time loop alone, as are the energy, the tasks and the usage
  double checkpoint_seconds = 0;  // of those
  Energy energy;
  std::map<std::string, TaskCount> tasks;
  Usage usage;
  TraceKey trace_key;
  int rebalances = 0;
  /// The time that each GPU, and then the cores, took over the planned time; 0 where unknown.
  std::vector<double> slowness;
  std::uint64_t checksum = 0;
  std::vector<Seismogram> seismograms;
  PeakMotion peak_motion;                       // empty unless the scenario asks for it
  std::shared_ptr<const NetcdfFile> snapshots;  // if they are kept in memory

  [[nodiscard]] double updates_per_second(const RunSetup& setup) const {
    return setup.updates() / seconds;
  }
  [[nodiscard]] std::optional<Efficiency> efficiency(const RunSetup& setup) const {
    return efficiency_of(energy.joules, seconds, setup.updates(), setup.operations_per_update);
  }
};

}  // namespace starquake
