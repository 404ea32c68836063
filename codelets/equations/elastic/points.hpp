#pragma once

#include "codelets/equations/elastic/fields.hpp"
#include "codelets/equations/elastic/moment_scaling.hpp"
#include "codelets/equations/elastic/solid.hpp"
#include "mesh/points.hpp"
#include "scenario/strain_parts.hpp"

namespace starquake {

inline constexpr SourceTiming kMomentTiming{};
/// Step n takes the velocities to (n + 3/2) dt. It is of the second order, so it needs the change
/// of the force.
inline constexpr SourceTiming kForceTiming{.offset = 0.5, .is_differenced = true};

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
/// The same in a flat zone, with another scaling than that of scaling_at().
std::vector<ColumnWeights> strain_in_solid(const Grid& grid, const Solid& solid,
                                           const StrainPart& part, MomentScaling scaling);
MomentScaling scaling_at(const Grid& grid, const Solid& solid, const Vec3& position);

}  // namespace starquake
