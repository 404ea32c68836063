#pragma once

// A gradient is by the values that a case gives, and not by those that rules make of them.

#include <vector>

#include "scenario/medium/lossy.hpp"
#include "scenario/medium/profile.hpp"

namespace starquake {

/// The derivatives by what a model has at a depth, from those by what completed() makes of it.
Material before_rules(const Material& found, const Profile* background, double depth,
                      const MaterialRules& rules, const ByMaterial& by);

/// For a medium of the first of these layers, which are not yet completed. A model of constants has
/// one.
LayeredMedium::Given given_layers(std::vector<Layer> found, const MaterialRules& rules,
                                  Samples::Kind kind);

}  // namespace starquake
