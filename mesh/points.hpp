#pragma once

#include <array>
#include <vector>

#include "mesh/grid.hpp"
#include "support/lagrange.hpp"

namespace starquake {

/// Weights along x, y and z that read a field at a position between its grid points.
using PointStencil = std::array<Interpolation, 3>;

PointStencil point_stencil(const Grid& grid, Field field, const Vec3& position);

/// In each step, the field at `point` gains `weight` times the step's integral of g.
struct Injection {
  Field field = Field::vx;
  std::array<int, 3> point{};
  double weight = 0;
};

/// A source as the transpose of a receiver, which keeps the scheme reciprocal.
std::vector<Injection> spread_source(const Grid& grid, const Medium& medium, const Source& source);

/// The integrals of g over consecutive steps, from the first to the last in which it acts.
struct StepIntegrals {
  int first_step = 0;
  std::vector<float> values;
};

/// Step n spans (n + offset) dt to (n + offset + 1) dt; nothing acts before t = 0.
StepIntegrals integrate_over_steps(const TimeFunction& g, double time_step, double offset,
                                   int steps);

}  // namespace starquake
