#include "studies/known_rates.hpp"

#include <algorithm>
#include <climits>

#include "formats/rates_file.hpp"
#include "runtime/machine.hpp"
#include "runtime/model_folder.hpp"
#include "studies/calibration.hpp"
#include "support/files.hpp"
#include "support/sizes.hpp"

namespace starquake {
namespace {

/// A shorter run says less than the calibration did.
constexpr double kLeastSeconds = 0.5;

std::optional<Rates> read_rates(const std::filesystem::path& file) {
  try {
    return parse_rates(read_file(file));
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
}

void slow_down(Curve& curve, double points, double slowness) {
  if (slowness > 0) curve.refresh({points, curve.at(points) / slowness});
}

}  // namespace

KnownRates::KnownRates(Machine machine, const Request& request)
    : usual_settings_(!request.block_size && !request.wavefront && !request.halo_tasks) {
  if (const auto cache = model_cache(); cache && request.saved_models) {
    file_ = *cache / "rates" / (machine_tag(machine) + ".json");
  }
  // Touch no GPU that the user has left out.
  machine.gpus.resize(std::min<std::size_t>(machine.gpus.size(), request.gpus.value_or(INT_MAX)));
  const std::optional<Rates> saved = file_ ? read_rates(*file_) : std::nullopt;
  if (saved && saved->gpus.size() >= machine.gpus.size() && !request.calibrate) {
    rates_ = *saved;
    return;
  }
  // The trials keep within the user's caps, but need a little room to mean anything.
  const auto shrink = [](double& bytes, std::optional<double> cap) {
    bytes = std::min(bytes, std::max(cap.value_or(HUGE_VAL), 128 * kMebibyte));
  };
  shrink(machine.memory_bytes, request.host_memory);
  for (GpuInfo& gpu : machine.gpus) shrink(gpu.memory_bytes, request.gpu_memory);
  rates_ = measure_rates(machine, request.saved_models);
  while (saved && rates_.gpus.size() < saved->gpus.size())
    rates_.gpus.push_back(saved->gpus[rates_.gpus.size()]);
  save();
}

void KnownRates::refresh(const RunSetup& setup, const Results& results) {
  const Plan& plan = setup.plan;
  if (results.seconds < kLeastSeconds) return;
  if (plan.scratch_bytes > 0 && results.usage.disk_seconds > 0) {
    double bytes = 0;
    for (const Usage::Transfer& transfer : results.usage.transfers) {
      if (transfer.from == "disk" || transfer.to == "disk") bytes += transfer.bytes;
    }
    rates_.disk_bytes_per_second = bytes / results.usage.disk_seconds;
    return save();
  }
  if (!usual_settings_ || !plan.is_resident() || plan.is_out_of_core()) return;

  std::vector<double> slowness = results.slowness;
  if (!plan.row_costs) slowness[0] = results.seconds / plan.predicted_seconds;  // it worked alone
  const double block_points = 1.0 * plan.block_size[0] * plan.block_size[1] * setup.grid[2];
  for (int gpu = 0; gpu < plan.gpus; ++gpu)
    slow_down(rates_.gpus[gpu].updates, block_points, slowness[gpu]);
  if (plan.cpus == 1) {
    slow_down(rates_.one_core, setup.points(), slowness.back());
  } else if (plan.cpus > 1 && plan.cpus + plan.gpus == setup.machine.cores) {
    slow_down(rates_.all_cores, setup.points(), slowness.back());
  }
  save();
}

void KnownRates::save() const {
  if (!file_) return;
  try {
    create_directories(file_->parent_path());
    replace_file(*file_, format_rates(rates_));
  } catch (const std::runtime_error&) {
    return;  // the next run measures again
  }
}

}  // namespace starquake
