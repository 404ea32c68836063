#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace starquake {

enum class Objective : std::uint8_t { time, energy, edp };

inline constexpr std::array<std::string_view, 3> kObjectiveNames{"time", "energy", "edp"};

constexpr std::string_view name_of(Objective objective) {
  return kObjectiveNames[static_cast<std::size_t>(objective)];
}

/// The value that leaves a flag to the planner.
inline constexpr const char* kAuto = "auto";

/// What tuning may choose. The planner fills in the rest.
struct Settings {
  std::optional<std::array<int, 2>> block_size;
  std::optional<int> tile_width;
  std::optional<std::string> scheduler;
  std::optional<int> cpus;
  std::optional<int> gpus;
  std::optional<bool> halo_tasks;
  std::optional<int> wavefront;

  bool operator==(const Settings&) const = default;
};

/// Calls visit(flag, member...) for each setting, of whatever has members of these names.
template <class Visit, class... Holders>
void for_each_setting(const Visit& visit, Holders&... holders) {
  visit("block-size", holders.block_size...);
  visit("cpu-tile", holders.tile_width...);
  visit("scheduler", holders.scheduler...);
  visit("cpus", holders.cpus...);
  visit("gpus", holders.gpus...);
  visit("halo", holders.halo_tasks...);
  visit("wavefront", holders.wavefront...);
}

/// `given`, with the settings where it has none of its own.
template <class Holder>
Holder completed(Holder given, const Settings& settings) {
  for_each_setting(
      [](std::string_view, auto& own, const auto& other) {
        if (!own) own = other;
      },
      given, settings);
  return given;
}

/// The value of one flag, as it is typed: "64x32", "inline" or "auto".
std::string value_of(const Settings& settings, std::string_view flag);
/// "--block-size 64x32 --wavefront 2"
std::string flags_of(const Settings& settings);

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
