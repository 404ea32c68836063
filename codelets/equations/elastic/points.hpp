#pragma once

#include "codelets/equations/elastic/fields.hpp"
#include "codelets/equations/elastic/solid.hpp"
#include "mesh/points.hpp"
#include "scenario/strain_parts.hpp"

namespace starquake {

PointStencil staggered_stencil(const Grid& grid, const Medium& medium, Field field,
                               const Vec3& position);

/// A source's force, if it has one, and then its moment, if it has one. They give what a step
/// subtracts from the velocities, over their buoyancies. The grid and the source must outlive them.
///
/// A moment acts as the forces that its stresses would exert, so that no kernel need know of it.
SpreadSources spread_in_solid(const Grid& grid, const Solid& solid, const Source& source);

/// The transpose of moments at those points, so it is as right as they are at a surface or a jump.
std::vector<ColumnWeights> strain_in_solid(const Grid& grid, const Solid& solid,
                                           std::span<const StrainPart> parts);

}  // namespace starquake
