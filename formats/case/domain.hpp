#pragma once

#include "scenario/description.hpp"
#include "scenario/scenario.hpp"

namespace starquake {

Boundaries read_boundaries(const BoundaryKeys& keys, const Physics::Waves& waves,
                           Warnings& warnings);
Domain read_domain(const DomainKeys& keys, const Boundaries& boundaries);

}  // namespace starquake
