#pragma once

#include "tests/helpers/lab.hpp"

namespace starquake::test {

/// After so many steps and over two more, the sum of m (v(n)^2 - v(n - 1) v(n + 1)). Between rigid
/// walls it is constant if, and only if, the forces are those of a potential. The solid must be one
/// whose densities are averaged.
double energy_after(int steps, Simulation& simulation, const Scenario& scenario);

/// From the initial state on, over at least so many steps.
void expect_constant_energy(Lab& lab, const Scenario& scenario, int steps);

}  // namespace starquake::test
