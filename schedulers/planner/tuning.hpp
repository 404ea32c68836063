#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "api/include/starquake.hpp"

namespace starquake {

enum class Objective : std::uint8_t { time, energy, edp };

inline constexpr std::array<std::string_view, 3> kObjectiveNames{"time", "energy", "edp"};

constexpr std::string_view name_of(Objective objective) {
  return kObjectiveNames[static_cast<std::size_t>(objective)];
}

/// The value that leaves a flag to the planner.
inline constexpr const char* kAuto = "auto";

/// Options of which only those that tuning may choose are set.
using Settings = Options;

/// Calls visit(flag, member...) for each option that tuning may choose.
template <class Visit, class... Holders>
void for_each_setting(const Visit& visit, Holders&... holders) {
  visit("block-size", holders.block_size...);
  visit("cpu-tile", holders.cpu_tile...);
  visit("scheduler", holders.scheduler...);
  visit("cpus", holders.cpus...);
  visit("gpus", holders.gpus...);
  visit("halo", holders.halo_tasks...);
  visit("wavefront", holders.wavefront...);
}

/// `given`, with the settings where it has none of its own.
Options completed(Options given, const Settings& settings);

/// The value of one flag, as it is typed: "64x32", "inline" or "auto".
std::string value_of(const Settings& settings, std::string_view flag);
/// "--block-size 64x32 --wavefront 2"
std::string flags_of(const Settings& settings);
/// Whether they leave everything to the planner.
inline bool is_default(const Settings& settings) { return flags_of(settings).empty(); }

/// What `tune` leaves for later runs.
struct Tuning {
  std::string machine;  // its hardware, in words
  int kernel_revision = 0;
  std::string problem;  // the class of problems, in words
  Objective objective = Objective::time;
  std::array<int, 3> grid{};  // that was timed
  bool out_of_core = false;
  Settings settings;      // none if the planner's default won
  double core_share = 1;  // that the search got of the cores' time
};

}  // namespace starquake
