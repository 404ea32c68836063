#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace starquake {

/// What a sweep's folder knows beside its finished runs. JSON, in format 1.
struct SweepFile {
  struct Failure {
    std::string message;
    double timeout = 0;  // the limit that stopped it; 0 if it failed otherwise
  };

  std::string identity;
  std::map<std::string, Failure> failures;  // by the setting's label
};

/// Throws InputError.
SweepFile read_sweep_file(const std::filesystem::path& path);
/// Atomically. Throws RunError.
void write_sweep_file(const std::filesystem::path& path, const SweepFile& file);

}  // namespace starquake
