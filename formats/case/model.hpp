#pragma once

#include <memory>
#include <optional>

#include "scenario/description.hpp"
#include "scenario/medium/material_rules.hpp"
#include "scenario/medium/sea.hpp"
#include "scenario/scenario.hpp"
#include "support/system/ranks.hpp"

namespace starquake {

/// A medium, and the sea on it if it is a solid that has one.
struct Model {
  std::shared_ptr<const Medium> medium;
  std::optional<Sea> sea;
};

/// The [model] of a case. `rules` are those of its [attenuation].
Model read_model(const ModelKeys& keys, const Domain& domain, MaterialRules rules,
                 const Ranks& ranks);

}  // namespace starquake
