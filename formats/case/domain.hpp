#pragma once

#include "scenario/description.hpp"
#include "scenario/scenario.hpp"

namespace starquake {

Boundaries read_boundaries(const BoundaryKeys& keys, bool acoustic, Warnings& warnings);
Domain read_domain(const DomainKeys& keys, const Boundaries& boundaries);

}  // namespace starquake
