#include "energy/nvml.hpp"

#include <dlfcn.h>

#include "support/error.hpp"

namespace starquake {
namespace {

template <class Function>
bool look_up(void* library, const char* name, Function*& function) {
  function = reinterpret_cast<Function*>(dlsym(library, name));
  return function != nullptr;
}

/// Empty if the device does not answer this query.
template <class Value>
std::function<double()> reader(const std::shared_ptr<const Nvml>& nvml, Nvml::Device device,
                               int (*query)(Nvml::Device, Value*)) {
  Value probe = 0;
  if (query == nullptr || query(device, &probe) != 0) return {};
  return [owner = nvml, device, query] {
    Value thousandths = 0;
    if (const int error = query(device, &thousandths); error != 0) {
      throw RunError("NVML gives error " + std::to_string(error));
    }
    return 1e-3 * static_cast<double>(thousandths);
  };
}

}  // namespace

std::shared_ptr<const Nvml> load_nvml() {
  void* library = dlopen("libnvidia-ml.so.1", RTLD_NOW | RTLD_NODELETE);
  if (library == nullptr) return nullptr;
  Nvml nvml;
  int (*start)() = nullptr;
  int (*shut_down)() = nullptr;
  look_up(library, "nvmlDeviceGetTotalEnergyConsumption", nvml.millijoules);
  look_up(library, "nvmlDeviceGetPowerUsage", nvml.milliwatts);
  const bool complete = look_up(library, "nvmlDeviceGetHandleByPciBusId_v2", nvml.device_at) &&
                        look_up(library, "nvmlInit_v2", start) &&
                        look_up(library, "nvmlShutdown", shut_down);
  dlclose(library);
  if (!complete || start() != 0) return nullptr;
  return {new Nvml(nvml), [shut_down](const Nvml* last) {
            shut_down();
            delete last;
          }};
}

std::optional<Meter> gpu_meter(const std::shared_ptr<const Nvml>& nvml, const std::string& bus_id,
                               const std::string& name) {
  constexpr double kCounterPeriod = 0.1;
  constexpr double kPowerPeriod = 1;  // from Ampere on, the power is a mean over a second
  Nvml::Device device = nullptr;
  if (!nvml || nvml->device_at(bus_id.c_str(), &device) != 0) return std::nullopt;
  if (const auto read = reader(nvml, device, nvml->millijoules)) {
    return Meter{{"nvml:" + name, "gpu"}, read, kCounterPeriod};
  }
  if (const auto read = reader(nvml, device, nvml->milliwatts)) {
    return Meter{{"nvml:" + name, "gpu", /*sampled=*/true}, read, kPowerPeriod};
  }
  return std::nullopt;
}

}  // namespace starquake
