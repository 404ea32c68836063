#pragma once

#include <memory>
#include <vector>

#include "codelets/equations/equation.hpp"

namespace starquake {

/// One zone's grid, and the equation on it.
struct Scheme {
  Grid grid;
  std::unique_ptr<Equation> equation;
};

/// From the top down. They all have the same phases and turns.
using Schemes = std::vector<Scheme>;

/// The scenario must outlive them.
inline Schemes make_schemes(const Scenario& scenario, bool is_split = false) {
  Schemes schemes;
  for (int zone = 0; zone < scenario.zoning.count(); ++zone)
    schemes.push_back({Grid(scenario, zone), make_equation(scenario, is_split, zone)});
  return schemes;
}

}  // namespace starquake
