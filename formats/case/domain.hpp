#pragma once

#include "scenario/description.hpp"
#include "scenario/scenario.hpp"

namespace starquake {

Boundaries read_boundaries(const BoundaryKeys& keys, const Physics::Waves& waves,
                           Warnings& warnings);
/// The lengths along x, y and z.
Vec3 read_extent(const DomainKeys& keys);
bool read_coarsen(const DomainKeys& keys);
Domain read_domain(const DomainKeys& keys, double spacing, const Boundaries& boundaries);

}  // namespace starquake
