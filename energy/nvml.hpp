#pragma once

#include <memory>
#include <optional>
#include <string>

#include "energy/meter.hpp"

namespace starquake {

/// What we use of NVIDIA's management library, which comes with the driver. Each returns 0 on
/// success, and is null if the library lacks it.
struct Nvml {
  using Device = void*;

  int (*device_at)(const char* bus_id, Device* device) = nullptr;
  int (*millijoules)(Device device, unsigned long long* total) = nullptr;  // from Volta on
  int (*milliwatts)(Device device, unsigned* power) = nullptr;
};

/// Null if there is none, or it cannot start. It is shut down with its last user.
std::shared_ptr<const Nvml> load_nvml();

/// The GPU's energy counter, or else its power; nothing if it has neither. It is found by its place
/// on the bus, since NVML and CUDA number their devices differently.
std::optional<Meter> gpu_meter(const std::shared_ptr<const Nvml>& nvml, const std::string& bus_id,
                               const std::string& name);

}  // namespace starquake
