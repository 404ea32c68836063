#pragma once

// The parts that run.json has in common with what other commands print.

#include <filesystem>
#include <optional>

#include "energy/energy.hpp"
#include "runtime/machine.hpp"
#include "support/text/json_file.hpp"

namespace starquake {

inline constexpr int kJsonFormat = 1;

/// An object that holds only the format and the program's version.
Json versioned_json();
/// An integer wherever one can hold it, and null for no size.
Json bytes_json(std::optional<double> bytes);
/// `node` is the first rank on it, which stands for its name.
Json machine_json(const Machine& machine, int node = 0);
Json meter_json(const MeterInfo& meter);
/// Within the folder of the models, whose own path would name the user. Null for no file.
Json tuning_file_json(const std::filesystem::path& file);

}  // namespace starquake
