#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "formats/common/netcdf_file.hpp"
#include "scenario/peak_motion.hpp"
#include "scenario/scenario.hpp"
#include "scenario/seismogram.hpp"

namespace starquake {

// The two that write throw RunError.

void write_netcdf_seismograms(const std::filesystem::path& path, const Scenario& scenario,
                              const std::vector<Seismogram>& seismograms);

/// Returns the file, still open. With an empty path it lies in memory.
std::shared_ptr<const NetcdfFile> write_peak_motion(const std::filesystem::path& path,
                                                    const Scenario& scenario,
                                                    const PeakMotion& peaks);

/// The seismograms of such a file, without their names. Throws InputError.
std::vector<Seismogram> read_netcdf_seismograms(const std::filesystem::path& path,
                                                Quantity quantity);
/// That of the case which any of our NetCDF files came from. Throws InputError.
Frame read_netcdf_frame(const std::filesystem::path& path);

}  // namespace starquake
