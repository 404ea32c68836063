#pragma once

#include <memory>
#include <optional>

#include "scenario/medium/gridded_medium.hpp"
#include "scenario/medium/sea.hpp"

namespace starquake {

/// That of a model whose bounds have water, unless that is the air over its domain's terrain.
/// Throws InputError.
std::optional<Sea> sea_in(const std::shared_ptr<const GriddedMedium>& model, const Domain& domain,
                          const Place& place);

}  // namespace starquake
