#pragma once

#include <filesystem>
#include <vector>

#include "scenario/peak_motion.hpp"
#include "scenario/scenario.hpp"
#include "scenario/seismogram.hpp"

namespace starquake {

// Both throw RunError.

void write_netcdf_seismograms(const std::filesystem::path& path, const Scenario& scenario,
                              const std::vector<Seismogram>& seismograms);

void write_peak_motion(const std::filesystem::path& path, const Scenario& scenario,
                       const PeakMotion& peaks);

}  // namespace starquake
