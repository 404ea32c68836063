#pragma once

#include <cstdint>

#include "tests/helpers/scenarios.hpp"

namespace starquake::test {

/// Gives a scenario's domain a ground with those depths, and raises its top to cover that.
void set_terrain(Scenario& scenario, const Ground::Depths& depth, bool has_water);

/// Gives a scenario the zones that its terrain needs, and their default step.
void fit_zones(Scenario& scenario, double duration);

enum class Landscape : std::uint8_t { hills, level_sea, deep_sea, coast };

struct TerrainKind {
  Landscape landscape = Landscape::hills;
  int ratio = 1;  // of the last zone
  bool gridded = false;
  bool lossy = false;
  bool is_closed = false;  // otherwise its sides may be
  double slope = 0.6;      // about the steepest
  int more_columns = 0;    // of the last zone, along x and y
  int more_levels = 0;     // in the ground's zone, and in a sea that covers it
};

/// As random_scenario(), with sources and receivers in the water too.
Scenario random_terrain_scenario(Dice& dice, const TerrainKind& kind);
/// Seeds in a row give all kinds of those.
Scenario random_terrain_scenario(Dice& dice, unsigned seed);

}  // namespace starquake::test
