#pragma once

#include <array>
#include <string_view>

#include "formats/common/units.hpp"
#include "scenario/medium/material_rules.hpp"
#include "support/text/text.hpp"

namespace starquake {

/// One of a material's values, and what files call it.
struct Property {
  double Material::*value;
  Dimension dimension;
  std::string_view spellings;  // as unit_in_heading() takes them; the first is the case file's

  [[nodiscard]] Names names() const { return split(spellings, ' '); }
  [[nodiscard]] std::string_view name() const { return names().front(); }
  /// Whether it has any effect under those rules.
  [[nodiscard]] bool matters(const MaterialRules& rules) const {
    if (dimension == Dimension::none) return rules.needs.q && rules.attenuation != false;
    return value != &Material::vs || rules.needs.vs;
  }
};

/// In the order of GriddedModel::cubes.
inline constexpr std::array kProperties{
    Property{&Material::vp, Dimension::speed,
             "vp alpha α cp pvel pvelocity pwavevelocity pwavespeed velp velocityp "
             "compressionalvelocity"},
    Property{&Material::vs, Dimension::speed,
             "vs beta β cs svel svelocity swavevelocity swavespeed vels velocitys shearvelocity "
             "shearwavevelocity"},
    Property{&Material::density, Dimension::density, "density rho ρ dens den rhob bulkdensity"},
    Property{&Material::qp, Dimension::none, "qp qa qalpha qα"},
    Property{&Material::qs, Dimension::none, "qs qmu qμ qb qbeta qβ qshear"}};

/// The five keys of a table that has one for each, in that order.
template <class Keys>
auto property_keys(const Keys& keys) {
  return std::array{&keys.vp, &keys.vs, &keys.density, &keys.qp, &keys.qs};
}

}  // namespace starquake
