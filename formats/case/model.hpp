#pragma once

#include <memory>

#include "scenario/description.hpp"
#include "scenario/medium/material_rules.hpp"
#include "scenario/scenario.hpp"
#include "support/system/ranks.hpp"

namespace starquake {

/// The [model] of a case. `rules` are those of its [attenuation].
std::shared_ptr<const Medium> read_model(const ModelKeys& keys, const Domain& domain,
                                         MaterialRules rules, const Ranks& ranks);

}  // namespace starquake
