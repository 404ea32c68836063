#include "studies/tuning/tuning_space.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "schedulers/planner/planner.hpp"
#include "support/text/sizes.hpp"

namespace starquake {
namespace {

constexpr double kMostSettings = 20'000;

/// Nothing if the machine cannot run it.
std::optional<Plan> feasible_plan(const Problem& problem, const Settings& settings) {
  try {
    RunSetup setup{.plan = plan_with(problem, settings), .machine = problem.machine};
    if (find_shortages(setup, {}).empty()) return std::move(setup.plan);
    return std::nullopt;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

std::vector<Settings> usual_blocks(const Workload& workload, const Plan& plan) {
  std::vector<Settings> levels(1);
  const auto cut = [&](int along_x, int along_y) {
    levels.push_back(
        {.block_size = {{divide_up(workload.grid[0], along_x) * workload.widest_ratio,
                         divide_up(workload.grid[1], along_y) * workload.widest_ratio}}});
  };
  if (plan.order.is_out_of_core()) {
    const Extent rows = workload.rows(plan.cut.block_size);
    cut(divide_up(rows[0], 2), rows[1]);
    cut(2 * rows[0], rows[1]);
    cut(rows[0], 2 * rows[1]);
    return levels;
  }
  const int workers = plan.runtime.gpus > 0 ? plan.runtime.gpus : plan.runtime.cpus;
  for (const int blocks : {workers, 2 * workers, 4 * workers}) {
    for (const int along_y : {1, 2, 4}) {
      if (blocks % along_y == 0 && along_y * along_y <= 2 * blocks) cut(blocks / along_y, along_y);
    }
  }
  return levels;
}

/// The first of each list is the planner's own choice.
TuningSpace::Lists usual_lists(const Problem& problem, const Plan& plan) {
  const bool on_gpus = plan.runtime.gpus > 0;
  TuningSpace::Lists lists{
      {"block-size", usual_blocks(problem.workload, plan)},
      {"scheduler", {{.scheduler = "resident"}, {.scheduler = on_gpus ? "dmdar" : "lws"}}},
      {"halo", {{.halo_tasks = false}, {.halo_tasks = true}}}};
  const auto add = [&](const char* flag, std::optional<int> Settings::*member,
                       const std::vector<int>& values) {
    std::vector<Settings>& levels = lists[flag] = {Settings{}};
    for (const int value : values) levels.emplace_back().*member = value;
  };
  add("cpu-tile", &Settings::cpu_tile, {16, 32, 64, 128});
  add("wavefront", &Settings::wavefront,
      plan.order.is_out_of_core() ? std::vector{divide_up(plan.order.wavefront, 2),
                                                std::min(2 * plan.order.wavefront, kMaxWavefront)}
      : on_gpus                   ? std::vector{problem.workload.least_wavefront, 4, 16}
                                  : std::vector{0, 1, 2, 3, 4, 6});

  const auto is_slower = [&](int gpus, double times) {
    Options request = problem.request;
    request.gpus = gpus;
    const std::optional<Plan> other =
        feasible_plan({problem.workload, problem.machine, problem.rates, request}, {});
    return !other || other->predicted.seconds > times * plan.predicted.seconds;
  };
  // One block on a core holds up a much faster GPU, and such runs would eat the budget.
  constexpr double kTooSlowToHelp = 10;
  const int spare = problem.machine.cores - plan.runtime.gpus;
  std::vector<int> cpus{on_gpus ? 0 : divide_up(spare, 2)};
  if (on_gpus && spare > 0 && !is_slower(0, kTooSlowToHelp)) cpus.push_back(spare);
  add("cpus", &Settings::cpus, problem.request.cpus ? std::vector<int>() : cpus);

  constexpr double kTooSlowToWin = 3;
  std::vector<int> gpus;
  for (int count = 0; !problem.request.gpus && count <= std::ssize(problem.machine.gpus); ++count) {
    if (count != plan.runtime.gpus && !is_slower(count, kTooSlowToWin)) gpus.push_back(count);
  }
  add("gpus", &Settings::gpus, gpus);
  return lists;
}

/// A tile matters only to cores, and only up to a block's width with what trails it.
int tile_in_effect(const Plan& plan) {
  if (plan.owners.shares.rows(plan.runtime.gpus) == 0 && plan.runtime.is_resident()) return 0;
  return plan.runtime.cpus == 0 ? 0 : std::min(plan.order.tile_width, 2 * plan.cut.block_size[1]);
}

bool has_halo_tasks(const Workload& workload, const Plan& plan) {
  return plan.order.halo_tasks && !workload.is_lone(plan.cut.block_size);
}

std::string identity_of(const Workload& workload, const Plan& plan) {
  return fmt::format("{} {} {} {} {} {} {} {}", plan.cut.block_size, plan.owners.shares.ends,
                     tile_in_effect(plan), plan.runtime.scheduler, plan.runtime.cpus,
                     plan.runtime.gpus, has_halo_tasks(workload, plan), plan.order.wavefront);
}

Features features_of(const Workload& workload, const Plan& plan) {
  Features features{std::log(plan.cut.block_size[0]),
                    std::log(plan.cut.block_size[1]),
                    std::log(workload.blocks(plan.cut.block_size)),
                    std::log1p(std::min(tile_in_effect(plan), plan.cut.block_size[1])),
                    std::log1p(plan.runtime.cpus),
                    std::log1p(plan.runtime.gpus),
                    has_halo_tasks(workload, plan) ? 1.0 : 0.0,
                    std::log1p(plan.order.wavefront),
                    std::log(plan.predicted.seconds)};
  for (const std::string_view name : scheduler_names())
    features.push_back(plan.runtime.scheduler == name ? 1 : 0);
  return features;
}

/// The last axis varies fastest. False after the last combination.
bool next_combination(const std::vector<TuningSpace::Axis>& axes, std::vector<int>& levels) {
  for (std::size_t axis = axes.size(); axis-- > 0;) {
    if (++levels[axis] < std::ssize(axes[axis].levels)) return true;
    levels[axis] = 0;
  }
  return false;
}

}  // namespace

Plan plan_with(const Problem& problem, const Settings& settings) {
  Warnings ignored;
  return make_plan(problem.workload, problem.machine, problem.rates,
                   completed(problem.request, settings), ignored);
}

TuningSpace make_space(const Problem& problem, const TuningSpace::Lists& lists) {
  const Workload& workload = problem.workload;
  const Plan usual = plan_with(problem, {});
  const TuningSpace::Lists fallbacks = usual_lists(problem, usual);
  TuningSpace space;
  double combinations = 1;
  for_each_setting([&](const char* flag) {
    space.axes.push_back({flag, (lists.contains(flag) ? lists : fallbacks).at(flag)});
    combinations *= static_cast<double>(space.axes.back().levels.size());
  });
  if (combinations > kMostSettings) {
    throw InputError(fmt::format(
        "the lists make {} settings, with the usual values of the other flags; the limit is {}",
        combinations, kMostSettings));
  }

  std::map<std::string, std::size_t> known;
  const auto add = [&](const Settings& settings, const std::vector<int>& levels, const Plan& plan) {
    const auto [entry, fresh] =
        known.try_emplace(identity_of(workload, plan), space.candidates.size());
    if (fresh) space.candidates.push_back({settings, levels, features_of(workload, plan)});
    return entry->second;
  };
  std::vector<int> levels(space.axes.size());
  do {
    Settings settings;
    for (std::size_t axis = 0; axis < levels.size(); ++axis)
      settings = completed(settings, space.axes[axis].levels[levels[axis]]);
    if (const std::optional<Plan> plan = feasible_plan(problem, settings))
      add(settings, levels, *plan);
  } while (next_combination(space.axes, levels));
  if (space.candidates.empty())
    throw InputError("this machine can run none of these settings; `check` or `bench` says why");
  space.baseline = add({}, {}, usual);
  space.candidates[space.baseline].settings = {};
  return space;
}

}  // namespace starquake
