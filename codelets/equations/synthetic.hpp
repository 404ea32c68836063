#pragma once

#include <array>
#include <string_view>

#include "scenario/scenario.hpp"

namespace starquake {

/// The problem that `bench` times: a medium that differs at every point and pseudo-random fields,
/// both functions of the global position alone, under a free surface. `grid` includes the
/// absorbing cells; with none, the sides are closed. Without a variant it is the default equation.
Scenario synthetic_scenario(const std::array<int, 3>& grid, int absorbing_cells, int steps,
                            std::string_view variant = {});

// What the equations make theirs of.

inline constexpr Material kSyntheticRock{
    .vp = 5200, .vs = 3000, .density = 2600, .qp = 120, .qs = 60};

/// Within 5% of the mean. Unless it `has_density`, that is the same everywhere.
std::shared_ptr<const Medium> speckled_medium(const Material& mean, bool has_density = true);

/// Values up to `scale`, none of which is 0.
void fill_with_noise(Field field, int i, int j, double scale, std::span<float> column);

/// For a scalar, which is 0 on the free surface and on closed sides.
void make_synthetic_scalar(bool has_density, Scenario& scenario);

}  // namespace starquake
