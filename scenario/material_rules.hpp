#pragma once

#include <limits>
#include <optional>
#include <string>

#include "scenario/medium.hpp"

namespace starquake {

/// What makes an incomplete model usable. In the materials that these take, NaN stands for a
/// missing value.
struct MaterialRules {
  bool fluid = false;       // for the acoustic equation, which takes no vs and no Q
  bool has_density = true;  // a fluid without one gets that of water
  bool derive = false;      // vp and density, by Brocher (2005)
  double min_vs = 0;
  std::optional<bool> attenuation;  // by default, whether there is Q
  std::optional<double> qs_per_vs;
  std::optional<double> qs;
  std::optional<double> qp;

  /// Q and the density are settled once it is known whether the model has any.
  void settle(bool model_has_q, bool model_has_density);
  /// Supplies what it can of the missing values. Q is 0 without attenuation.
  [[nodiscard]] Material complete(Material material) const;

  /// Whether the solver can take a completed material from a file.
  [[nodiscard]] bool accept(const Material& material) const;
  /// If not: why, and what to do about it.
  [[nodiscard]] std::string fault_of(const Material& material) const;
};

inline constexpr double kMissing = std::numeric_limits<double>::quiet_NaN();
inline constexpr Material kNoMaterial{kMissing, kMissing, kMissing, kMissing, kMissing};

/// Takes the values that `material` lacks from another.
Material filled_from(Material material, const Material& other);

/// No rock is this slow in m/s or this light in kg/m^3, nor reaches it in km/s or g/cm^3.
inline constexpr double kUnitDivide = 20;

/// What follows "vs = 0 is water" in a message.
inline constexpr const char* kWaterRemedy =
    "which the elastic equation cannot hold. Leave it out of the domain, or set physics = "
    "\"acoustic\".";

}  // namespace starquake
