#pragma once

#include <limits>
#include <optional>
#include <string>

#include "scenario/medium.hpp"

namespace starquake {

/// What makes an incomplete model usable. In the materials that these take, NaN stands for a
/// missing value.
struct MaterialRules {
  bool derive = false;  // vp and density, by Brocher (2005)
  double min_vs = 0;
  std::optional<bool> attenuation;  // by default, whether there is Q
  std::optional<double> qs_per_vs;
  std::optional<double> qs;
  std::optional<double> qp;

  /// Q is settled once it is known whether the model has any.
  void settle(bool model_has_q);
  /// Supplies what it can of the missing values. Q is 0 without attenuation.
  [[nodiscard]] Material complete(Material material) const;
};

inline constexpr double kMissing = std::numeric_limits<double>::quiet_NaN();
inline constexpr Material kNoMaterial{kMissing, kMissing, kMissing, kMissing, kMissing};

/// Takes the values that `material` lacks from another.
Material filled_from(Material material, const Material& other);

/// No rock is this slow in m/s or this light in kg/m^3, nor reaches it in km/s or g/cm^3.
inline constexpr double kUnitDivide = 20;

/// Whether the solver can take a completed material from a file.
bool is_sound(const Material& material);
/// If not: why, and what to do about it.
std::string fault_of(const Material& material);

}  // namespace starquake
