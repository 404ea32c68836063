#pragma once

#include <span>
#include <string_view>

#include "scenario/physics.hpp"

namespace starquake {

/// Those of registry.inc.
std::span<const Physics* const> all_physics();

inline const Physics& default_physics() { return *all_physics().front(); }

/// Those of all, in order.
Names all_variants();

/// The variant must be one of those.
const Physics& physics_of(std::string_view variant);

}  // namespace starquake
