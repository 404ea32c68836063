#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "scenario/scenario.hpp"
#include "scenario/seismogram.hpp"

namespace starquake {

/// In s. Readers take its 16 bits of microseconds as signed.
inline constexpr double kLongestSegyInterval = 0.032;

/// Why SEG-Y cannot hold the scenario's seismograms, if it cannot.
std::optional<std::string> segy_fault(const Scenario& scenario);

/// A trace for each receiver and component. Throws RunError.
void write_segy(const std::filesystem::path& path, const Scenario& scenario,
                const std::vector<Seismogram>& seismograms);

// The same in parts, for a file of several records with the scenario's receivers and times.

/// Writes the file's headers. Throws RunError.
void begin_segy(const std::filesystem::path& path, const Scenario& scenario, bool is_survey);
/// Where a record begins, from 0.
std::int64_t segy_offset(const Scenario& scenario, std::size_t record);
/// Its bytes. Without seismograms, all its traces are dead.
std::string segy_record(const Scenario& scenario, const std::vector<Seismogram>& seismograms,
                        std::size_t record);

}  // namespace starquake
