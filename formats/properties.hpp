#pragma once

#include <array>
#include <string_view>

#include "scenario/medium.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

namespace starquake {

/// One of a material's values, and what files call it.
struct Property {
  double Material::*value;
  Dimension dimension;
  std::string_view spellings;  // the first is the case file's

  [[nodiscard]] Names names() const { return split(spellings, ' '); }
  [[nodiscard]] std::string_view name() const { return names().front(); }
};

/// In the order of GriddedModel::cubes.
inline constexpr std::array kProperties{
    Property{&Material::vp, Dimension::speed, "vp"},
    Property{&Material::vs, Dimension::speed, "vs"},
    Property{&Material::density, Dimension::density, "density rho dens"},
    Property{&Material::qp, Dimension::none, "qp"},
    Property{&Material::qs, Dimension::none, "qs qmu"}};

}  // namespace starquake
