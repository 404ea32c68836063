#pragma once

#include <filesystem>
#include <string>

#include "scenario/seismogram.hpp"

namespace starquake {

/// A header of "time" and the channels' names, then one row per sample. Floats read back exactly.
std::string format_seismogram_csv(const Seismogram& seismogram);

/// The seismogram takes the file's name. Throws InputError.
Seismogram read_seismogram_csv(const std::filesystem::path& path);

/// A row for each receiver and period.
std::string format_spectra_csv(const std::vector<double>& periods,
                               const std::vector<Seismogram>& seismograms);
/// Gives the seismograms, which have their names, those spectra back. Throws InputError.
void read_spectra_csv(const std::filesystem::path& path, const std::vector<double>& periods,
                      std::vector<Seismogram>& seismograms);

}  // namespace starquake
