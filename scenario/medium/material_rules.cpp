#include "scenario/medium/material_rules.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "scenario/medium/attenuation.hpp"
#include "scenario/medium/sea.hpp"

namespace starquake {
namespace {

constexpr double kMostVsOverVp = std::numbers::sqrt3 / 2;
constexpr double kMostValue = 1e3 * kUnitDivide;
constexpr double kWaterDensity = 1000;

// Brocher (2005), equations 9 and 1, which are in km/s and g/cm^3.
double brocher_vp(double vs) {
  const double s = vs / 1e3;
  return 1e3 * (0.9409 + s * (2.0947 + s * (-0.8206 + s * (0.2683 - 0.0251 * s))));
}

double brocher_density(double vp) {
  const double p = vp / 1e3;
  return 1e3 * p * (1.6612 + p * (-0.4721 + p * (0.0671 + p * (-0.0043 + 0.000106 * p))));
}

bool is_sound_q(double q) { return q == 0 || (q >= Attenuation::kLeastQ && q < HUGE_VAL); }

}  // namespace

void MaterialRules::settle(bool model_has_q, bool model_has_density) {
  attenuation = needs.q && attenuation.value_or(model_has_q || qs || qs_per_vs || qp);
  has_density = model_has_density || derive;
}

Material MaterialRules::complete(Material material) const {
  complete_all({&material, 1});
  return material;
}

// Each rule has a loop of its own, in which no material waits for the one before.
void MaterialRules::complete_all(std::span<Material> materials) const {
  for (Material& m : materials) {
    // Water and wrong units are left for fault_of() to see.
    if (m.vs < min_vs && m.vs > 0 && !(m.vp < kUnitDivide)) {
      m.vs = min_vs;
      if (m.vp > 0) m.vp = std::max(m.vp, std::numbers::sqrt2 * min_vs);
    }
    if (derive && std::isnan(m.vp) && m.vs >= kUnitDivide) m.vp = brocher_vp(m.vs);
  }
  for (Material& m : materials) {
    if (derive && std::isnan(m.density)) m.density = brocher_density(m.vp);
  }
  for (Material& m : materials) {
    if (!needs.vs) {
      m = {m.vp, 0, has_density ? m.density : kWaterDensity};
    } else if (attenuation != true) {
      m.qp = m.qs = 0;
    } else {
      // Tables write 0 for a Q that is not known.
      if (m.qs == 0 || std::isnan(m.qs))
        m.qs = qs_per_vs ? *qs_per_vs * m.vs : qs.value_or(kMissing);
      if (m.qp == 0 || std::isnan(m.qp)) m.qp = qp.value_or(2 * m.qs);
    }
  }
}

Material filled_from(Material material, const Material& other) {
  for (double Material::*value : kMaterialMembers) {
    if (std::isnan(material.*value)) material.*value = other.*value;
  }
  return material;
}

bool MaterialRules::accept(const Material& m) const {
  // Where only the ratios of densities matter, that of air is one to take.
  return m.vs < kMostVsOverVp * m.vp && m.vp >= kUnitDivide && m.vp < kMostValue &&
         (needs.vs ? m.vs >= kUnitDivide / 2 && m.density >= kUnitDivide : m.density > 0) &&
         m.density < kMostValue && is_sound_q(m.qp) && is_sound_q(m.qs);
}

MaterialFault MaterialRules::fault_of(const Material& m) const {
  using MaterialFault::Value::density, MaterialFault::Value::vp, MaterialFault::Value::vs;
  constexpr const char* kCover = "Cover the whole domain, or name a model.background.";
  if (std::isnan(m.vs)) return {vs, "", kCover};
  if (m.vs == 0 && needs.vs) return {vs, needs.against_water};
  if (!needs.vs && std::isnan(m.vp)) return {vp, "", kCover};
  for (const auto& [name, value] : {std::pair{vs, m.vs}, {vp, m.vp}, {density, m.density}}) {
    if (!needs.vs && name == vs) continue;
    const char* unit = name == density ? "kg/m^3" : "m/s";
    if (std::isnan(value))
      return {name, "", "Supply it with model.derive = \"brocher\" or model.background."};
    if (value <= 0) return {name, fmt::format("= {:g} must be positive.", value)};
    if (value < (name == vs ? kUnitDivide / 2 : kUnitDivide) && !(!needs.vs && name == density)) {
      return {name,
              fmt::format("= {:g} looks like {}, but {} are due.", value,
                          name == density ? "g/cm^3" : "km/s", unit),
              "If it is, set model.units = \"km/s\"."};
    }
    if (value >= kMostValue) {
      return {name, fmt::format("= {:g} {} is beyond any rock.", value, unit),
              "Check the file's units and byte order."};
    }
  }
  if (m.vs >= kMostVsOverVp * m.vp) {
    return {vs, fmt::format("= {:g} m/s is too high for vp = {:g} m/s: the bulk modulus is "
                            "positive only below {:.6g} m/s.",
                            m.vs, m.vp, kMostVsOverVp * m.vp)};
  }
  if (std::isnan(m.qs))
    return {MaterialFault::qs, "", "Supply it with attenuation.qs or attenuation.qs_per_vs."};
  const bool is_qs = !is_sound_q(m.qs);
  return {is_qs ? MaterialFault::qs : MaterialFault::qp,
          fmt::format("= {:g} must be at least {:g}.", is_qs ? m.qs : m.qp, Attenuation::kLeastQ)};
}

Material completed_water(const Material& material) {
  return {.vp = material.vp,
          .density = std::isnan(material.density) ? kSeaWater.density : material.density};
}

std::optional<MaterialFault> fault_of_water(const Material& water) {
  if (water.vp == 0 || (water.vp >= kUnitDivide && water.vp < kSlowestWater)) {
    return MaterialFault{MaterialFault::vp,
                         fmt::format("= {:g} m/s with vs = 0 is air, and no water. Give the ground "
                                     "under it as a [topography].",
                                     water.vp)};
  }
  const MaterialRules rules;
  const Material as_solid{water.vp, kUnitDivide / 2, water.density};
  return rules.accept(as_solid) ? std::nullopt : std::optional(rules.fault_of(as_solid));
}

std::string MaterialFault::in_model() const {
  const char* name = std::array{"vp", "vs", "density", "qp", "qs"}[value];
  return (cause.empty() ? fmt::format("there is no {}.", name)
                        : fmt::format("{} {}", name, cause)) +
         (remedy.empty() ? "" : " " + remedy);
}

}  // namespace starquake
