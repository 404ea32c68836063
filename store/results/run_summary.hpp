#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "energy/energy.hpp"

namespace starquake {

/// What it takes to set a finished run beside others.
struct RunSummary {
  static constexpr const char* kAssumed = "assumed";

  std::string physics;
  std::array<int, 3> grid{};
  double points = 0;  // of all its zones
  int steps = 0;
  std::string checksum;

  std::string cpu;
  std::string gpu;  // empty if it used none
  int cpus = 0;
  int gpus = 0;
  std::string scheduler;
  std::array<int, 2> block_size{};
  std::string halo;
  int wavefront = 0;
  bool out_of_core = false;
  bool traced = false;

  double seconds = 0;
  std::optional<double> idle;  // the workers' mean share
  std::optional<double> joules;
  std::vector<std::string> covers;  // the parts that were metered, or kAssumed
  int operations_per_update = 0;

  [[nodiscard]] bool is_assumed() const { return covers.size() == 1 && covers[0] == kAssumed; }
  [[nodiscard]] double updates() const { return points * steps; }
  [[nodiscard]] double updates_per_second() const { return updates() / seconds; }
  [[nodiscard]] std::optional<Efficiency> efficiency() const {
    return efficiency_of(joules, seconds, updates(), operations_per_update);
  }
};

/// From a run.json of any release. Throws InputError.
RunSummary read_run_summary(const std::filesystem::path& file);

}  // namespace starquake
