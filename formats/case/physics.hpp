#pragma once

#include <functional>
#include <string>

#include "scenario/key.hpp"
#include "scenario/physics.hpp"

namespace starquake {

const Physics& read_physics(const Text& key);

/// For refusing what another equation has: `needs physics = "NAME"`, for the first that `fits`.
std::string needs_physics(const std::function<bool(const Physics&)>& fits);

}  // namespace starquake
