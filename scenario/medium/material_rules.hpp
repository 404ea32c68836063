#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>

#include "scenario/medium/medium.hpp"

namespace starquake {

/// Why the solver cannot take a material.
struct MaterialFault {
  enum Value : std::uint8_t { vp, vs, density, qp, qs };

  Value value;
  std::string cause;   // follows the value's name; empty if the value is missing
  std::string remedy;  // in a [model]

  [[nodiscard]] std::string in_model() const;
};

/// What an equation reads of a material, beside vp and the density.
struct MaterialNeeds {
  bool vs = true;  // without it only the ratios of densities matter, and that of water will do
  bool q = true;
  const char* against_water = "";  // why it takes no vs of 0, and what to do
};

/// What makes an incomplete model usable. In the materials that these take, NaN stands for a
/// missing value.
struct MaterialRules {
  MaterialNeeds needs;
  bool has_density = true;
  bool derive = false;  // vp and density, by Brocher (2005)
  double min_vs = 0;
  std::optional<bool> attenuation;  // by default, whether there is Q
  std::optional<double> qs_per_vs;
  std::optional<double> qs;
  std::optional<double> qp;

  /// Q and the density are settled once it is known whether the model has any.
  void settle(bool model_has_q, bool model_has_density);
  /// Supplies what it can of the missing values. Q is 0 without attenuation.
  [[nodiscard]] Material complete(Material material) const;
  /// The same, and several times as fast as one by one.
  void complete_all(std::span<Material> materials) const;

  /// Whether the solver can take a completed material.
  [[nodiscard]] bool accept(const Material& material) const;
  /// For one that it cannot.
  [[nodiscard]] MaterialFault fault_of(const Material& material) const;
};

/// Water has no Q, and that of the sea's density unless it has its own.
Material completed_water(const Material& material);
/// Why the solver cannot take that, if it cannot.
std::optional<MaterialFault> fault_of_water(const Material& water);

inline constexpr double kMissing = std::numeric_limits<double>::quiet_NaN();
inline constexpr Material kNoMaterial{kMissing, kMissing, kMissing, kMissing, kMissing};

/// Takes the values that `material` lacks from another.
Material filled_from(Material material, const Material& other);

/// No rock is this slow in m/s or this light in kg/m^3, nor reaches it in km/s or g/cm^3.
inline constexpr double kUnitDivide = 20;

}  // namespace starquake
