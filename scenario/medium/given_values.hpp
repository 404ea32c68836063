#pragma once

// A gradient is by the values that a case gives, and not by those that rules make of them.

#include <span>
#include <vector>

#include "scenario/medium/lossy.hpp"
#include "scenario/medium/profile.hpp"

namespace starquake {

/// Replaces what a model has at some depths by a misfit's derivatives by that, from those by what
/// completed() makes of it.
void take_before_rules(std::span<Material> found, const Profile* background,
                       std::span<const double> depths, const MaterialRules& rules,
                       std::span<const ByMaterial> by);

/// For a medium of the first of these layers, which are not yet completed. A model of constants has
/// one.
LayeredMedium::Given given_layers(std::vector<Layer> found, const MaterialRules& rules,
                                  Samples::Kind kind);

}  // namespace starquake
