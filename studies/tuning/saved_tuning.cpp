#include "studies/tuning/saved_tuning.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "mesh/grid.hpp"
#include "runtime/core_share.hpp"
#include "runtime/machine.hpp"
#include "runtime/model_folder.hpp"
#include "schedulers/planner/planner.hpp"
#include "solver/workload.hpp"
#include "store/studies/tuning_file.hpp"
#include "studies/tuning/tuning_space.hpp"
#include "support/numerics/hash.hpp"
#include "support/text/sizes.hpp"
#include "support/version.hpp"

namespace starquake {
namespace {

namespace fs = std::filesystem;

std::string hardware_of(const Machine& machine) {
  std::string text = fmt::format("{} of {}", counted(machine.cores, "core"), machine.cpu);
  for (const GpuInfo& gpu : machine.gpus) text += ", " + gpu.name;
  return text;
}

std::optional<fs::path> file_for(const Scenario& scenario, const Machine& machine,
                                 const Options& request) {
  const std::optional<fs::path> cache = model_cache();
  if (!cache || !request.tuning) return std::nullopt;
  const std::string key = problem_class(scenario, machine, request) + hardware_of(machine);
  return *cache / "tuning" /
         fmt::format("{}-{:012x}.json", scenario.equation_name(), hash_text(key) >> 16U);
}

/// For this grid, with as many blocks as the timed one had. Throws InputError.
Settings usable_settings(const Tuning& tuning, const Scenario& scenario, const Problem& problem) {
  if (tuning.kernel_revision != kKernelRevision)
    throw InputError("it is stale, since the kernels have changed");
  if (tuning.machine != hardware_of(problem.machine) ||
      tuning.problem != problem_class(scenario, problem.machine, problem.request))
    throw InputError(
        fmt::format("it is for other work ({}, on {})", tuning.problem, tuning.machine));
  if (is_quieter_than(tuning.core_share, problem.machine.cores))
    throw InputError("it is stale, since the machine was busier when it was timed");
  Settings settings = tuning.settings;
  const std::vector<std::string_view> schedulers = scheduler_names();
  if ((settings.scheduler && std::ranges::count(schedulers, *settings.scheduler) == 0) ||
      settings.wavefront > kMaxWavefront || settings.cpus > build_features().max_cpus ||
      settings.gpus > std::ssize(problem.machine.gpus))
    throw InputError(fmt::format("this starquake cannot run '{}'", flags_of(settings)));
  for (int axis = 0; settings.block_size && axis < 2; ++axis) {
    int& size = (*settings.block_size)[axis];
    size = static_cast<int>(divide_up<std::int64_t>(
        std::int64_t{std::min(size, tuning.grid[axis] * problem.workload.widest_ratio)} *
            problem.workload.grid[axis],
        tuning.grid[axis]));
  }
  const RunSetup setup{.plan = plan_with(problem, settings), .machine = problem.machine};
  if (setup.plan.order.is_out_of_core() != tuning.out_of_core || !find_shortages(setup, {}).empty())
    throw InputError("it is stale, since this run fits the memory differently");
  return settings;
}

}  // namespace

std::string problem_class(const Scenario& scenario, const Machine& machine,
                          const Options& request) {
  const std::array<int, 3> size = Grid(scenario).size;
  std::array<long, 3> grid{};
  for (int axis = 0; axis < 3; ++axis)
    grid[axis] = std::lround(std::exp2(std::round(2 * std::log2(size[axis])) / 2));
  const int gpus = request.gpus.value_or(static_cast<int>(machine.gpus.size()));
  std::string text = fmt::format(
      "{}, {} medium, about {} points, {} sides, {} and {}", scenario.equation_name(),
      !scenario.medium->layers().empty() ? "layered"
      : scenario.has_sharp_model()       ? "sharp"
                                         : "gridded",
      fmt::join(grid, " x "), scenario.boundaries.cells_after() > 0 ? "absorbing" : "closed",
      counted(request.cpus.value_or(std::max(0, machine.cores - gpus)), "core"),
      counted(gpus, "GPU"));
  if (scenario.zoning.is_curved) text += ", curved ground";
  if (scenario.zoning.has_water) text += ", a sea";
  if (scenario.zoning.widest_ratio() > 1)
    text += fmt::format(", zones up to {} times as coarse", scenario.zoning.widest_ratio());
  if (request.gpu_memory && gpus > 0) text += ", " + format_bytes(*request.gpu_memory) + " a GPU";
  if (request.host_memory) text += ", " + format_bytes(*request.host_memory) + " of the host";
  return text;
}

std::optional<fs::path> save_tuning(const Scenario& scenario, const Problem& problem,
                                    Objective objective, const Settings& settings) {
  std::optional<fs::path> file = file_for(scenario, problem.machine, problem.request);
  if (!file) return file;
  if (std::error_code error; create_directories(file->parent_path(), error), error)
    throw RunError(
        fmt::format("cannot create {}: {}", file->parent_path().string(), error.message()));
  const Plan plan = plan_with(problem, settings);
  write_tuning_file(*file, {hardware_of(problem.machine), kKernelRevision,
                            problem_class(scenario, problem.machine, problem.request), objective,
                            problem.workload.grid, plan.order.is_out_of_core(), settings,
                            measure_core_share(problem.machine.cores)});
  return file;
}

std::string take_saved_tuning(const Scenario& scenario, const Machine& machine, const Rates& rates,
                              Options& request, Warnings& warnings) {
  const std::optional<fs::path> file = file_for(scenario, machine, request);
  if (std::error_code ignored; !file || !exists(*file, ignored)) return "";
  Place place;  // the reader's messages name the file themselves
  try {
    const Tuning tuning = read_tuning_file(*file);
    bool is_used = is_default(tuning.settings);
    for_each_setting(
        [&](std::string_view, const auto& given, const auto& saved) { is_used |= saved && !given; },
        request, tuning.settings);
    if (!is_used) return "";
    place.file = file->string();
    request = completed(request, usable_settings(tuning, scenario,
                                                 {workload_of(scenario), machine, rates, request}));
    return place.file;
  } catch (const InputError& error) {
    std::string cause = place.describe(error.what());
    if (cause.ends_with('.')) cause.pop_back();
    warnings.push_back(cause + ". The saved tuning is ignored; `starquake tune` renews it.");
    return "";
  }
}

}  // namespace starquake
