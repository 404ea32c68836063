#include "energy/metering.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <set>

#include "energy/nvml.hpp"
#include "energy/sysfs.hpp"
#include "support/system/environment.hpp"

namespace starquake {
namespace {

constexpr std::chrono::milliseconds kSamplingInterval{50};
/// A stretch must last this many of a meter's periods, so that its ends spoil a tenth at most.
constexpr double kLeastPeriods = 10;

/// Power must be followed, and so must a total that could wrap twice unseen.
bool must_be_followed(const Meter& meter) { return meter.sampled || meter.wrap_joules > 0; }

std::string coverage_of(const std::vector<Tally>& tallies) {
  const auto has = [&](std::string_view part) {
    return std::any_of(tallies.begin(), tallies.end(),
                       [&](const Tally& tally) { return tally.meter().covers == part; });
  };
  if (has("board")) {
    return fmt::format("It covers the Jetson module: its cores, GPU and memory{}.",
                       has("gpu") ? "; and the other GPUs in use" : "");
  }
  std::vector<const char*> covered;
  std::vector<const char*> missed;
  if (has("gpu")) covered.push_back("the GPUs in use");
  (has("cpu") ? covered : missed).push_back("the processors");
  (has("dram") ? covered : missed).push_back("the host's memory");
  missed.push_back("the rest of the machine");
  return fmt::format("It covers {}, but not {}.", fmt::join(covered, " and "),
                     fmt::join(missed, " or "));
}

}  // namespace

Meters find_meters(const Machine& machine, const std::vector<int>& gpus) {
  const std::filesystem::path sysfs = environment_variable("STARQUAKE_SYSFS").value_or("/sys");
  Meters meters = find_jetson_rails(sysfs);
  const bool has_board = !meters.found.empty();
  if (!has_board && meters.hints.empty()) {
    meters = find_rapl(sysfs, machine.cpu.starts_with("AMD") || machine.cpu.starts_with("Hygon"));
  }
  const std::shared_ptr<const Nvml> nvml = gpus.empty() ? nullptr : load_nvml();
  std::set<std::string> cards;
  for (const int gpu : gpus) {
    const GpuInfo& info = machine.gpus.at(gpu);
    if (has_board && info.shares_host_memory) continue;  // the rails include it
    if (!cards.insert(info.bus_id).second) continue;     // MIG slices have one meter
    const std::string name = "cuda" + std::to_string(gpu);
    if (const std::optional<Meter> meter = gpu_meter(nvml, info.bus_id, name)) {
      meters.found.push_back(*meter);
    } else {
      meters.hints.push_back(fmt::format("NVML has no meter for {}, which is left out.", name));
    }
  }
  return meters;
}

double shortest_metering(const Meters& meters) {
  double period = 0;
  for (const Meter& meter : meters.found) period = std::max(period, meter.period);
  return kLeastPeriods * period;
}

void Tally::read(double time) {
  if (!failure_.empty()) return;
  try {
    const Sample now{time, meter_.read()};
    const Sample last = std::exchange(last_, now).value_or(now);
    if (meter_.sampled) {
      joules_ += (last.value + now.value) / 2 * (now.time - last.time);
    } else if (now.value >= last.value) {
      joules_ += now.value - last.value;
    } else if (meter_.wrap_joules > 0) {
      joules_ += now.value + meter_.wrap_joules - last.value;
    } else {
      failure_ = "its counter went back";
    }
  } catch (const std::runtime_error& error) {
    failure_ = error.what();
  }
}

Energy add_up(const std::vector<Tally>& tallies, const std::vector<std::string>& hints,
              double seconds) {
  Energy energy;
  std::vector<std::string> sentences;
  double sum = 0;
  for (const Tally& tally : tallies) {
    const Meter& meter = tally.meter();
    const double least = kLeastPeriods * meter.period;
    Energy::Reading& reading = energy.readings.emplace_back(Energy::Reading{meter});
    if (!tally.failure().empty()) {
      sentences.push_back(fmt::format("{} failed: {}.", meter.name, tally.failure()));
    } else if (seconds < least) {
      if (std::exchange(energy.too_short, true)) continue;
      sentences.push_back(
          fmt::format("The run is too short for {}, which needs {:.3g} s.", meter.name, least));
    } else {
      reading.joules = tally.joules();
      sum += tally.joules();
    }
  }
  if (tallies.empty()) {
    sentences.emplace_back("There is no meter for the devices in use.");
  } else if (sentences.empty() && sum > 0) {
    energy.joules = sum;
    sentences.push_back(coverage_of(tallies));
  } else if (sentences.empty()) {
    sentences.emplace_back("The meters show nothing, as in some virtual machines.");
  }
  sentences.insert(sentences.end(), hints.begin(), hints.end());
  energy.note = fmt::format("{}", fmt::join(sentences, " "));
  return energy;
}

Metering::Metering(const Meters& meters)
    : tallies_(meters.found.begin(), meters.found.end()), hints_(meters.hints) {
  read(/*all=*/true);
  if (std::any_of(meters.found.begin(), meters.found.end(), must_be_followed)) {
    thread_ = std::jthread([this](const std::stop_token& stop) { follow(stop); });
  }
}

Energy Metering::finish(double seconds) {
  thread_ = {};
  read(/*all=*/true);
  return add_up(tallies_, hints_, seconds);
}

void Metering::read(bool all) {
  for (Tally& tally : tallies_) {
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start_;
    if (all || must_be_followed(tally.meter())) tally.read(time.count());
  }
}

void Metering::follow(const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any stopped;
  while (!stopped.wait_for(lock, stop, kSamplingInterval, [&] { return stop.stop_requested(); })) {
    read(/*all=*/false);
  }
}

}  // namespace starquake
