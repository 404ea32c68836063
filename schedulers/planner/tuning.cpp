#include "schedulers/planner/tuning.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <vector>

namespace starquake {
namespace {

std::string typed(const std::array<int, 2>& size) { return fmt::format("{}x{}", size[0], size[1]); }
std::string typed(int number) { return std::to_string(number); }
std::string typed(const std::string& name) { return name; }
std::string typed(bool halo_tasks) { return halo_tasks ? "tasks" : "inline"; }

}  // namespace

Options completed(Options given, const Settings& settings) {
  for_each_setting([](std::string_view, auto& own, const auto& other) { own = own ? own : other; },
                   given, settings);
  return given;
}

std::string value_of(const Settings& settings, std::string_view flag) {
  std::string text = kAuto;
  for_each_setting(
      [&](std::string_view name, const auto& value) {
        if (name == flag && value) text = typed(*value);
      },
      settings);
  return text;
}

std::string flags_of(const Settings& settings) {
  std::vector<std::string> flags;
  for_each_setting(
      [&](std::string_view name, const auto& value) {
        if (value) flags.push_back(fmt::format("--{} {}", name, typed(*value)));
      },
      settings);
  return fmt::format("{}", fmt::join(flags, " "));
}

}  // namespace starquake
