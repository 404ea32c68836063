#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "scenario/scenario.hpp"

namespace starquake {

/// Sources that are simulated on their own.
struct Shot {
  std::string name;
  std::vector<Source> sources;
  std::size_t still_points = 0;
  std::optional<Instant> epoch;
  /// Where it has receivers of its own: their positions, by the index of the first.
  std::map<std::size_t, std::vector<Vec3>> spreads;
};

/// Shots in one medium, with one time axis.
struct Survey {
  /// All but the sources. A receiver that is `relative` has its x and y counted from the shot's.
  Scenario common;
  std::vector<bool> relative;
  std::vector<Shot> shots;
  std::optional<double> aperture;  // m
  std::vector<bool> on_ground;     // the relative receivers whose z counts from it

  /// With the scenario's sources as its one shot.
  static Survey of(Scenario scenario, std::string name = "");

  /// The part of the domain that a shot is simulated in: whole nodes, at least as far as the
  /// aperture from each of its sources along x and y.
  [[nodiscard]] Domain domain_of(std::size_t shot) const;
  /// Its receivers may lie outside its domain, where they record nothing.
  [[nodiscard]] Scenario scenario_of(std::size_t shot) const;
  /// A stand-in that needs as much memory as any shot.
  [[nodiscard]] Scenario largest() const;
  /// The whole domain, with a source for each shot and the receivers of the first.
  [[nodiscard]] Scenario overview() const;
  /// The grid points that a shot updates, over all its steps.
  [[nodiscard]] double updates_of(std::size_t shot) const;
};

/// The node of `whole` along x or y at which `part` begins.
int first_node(const Domain& whole, const Domain& part, int axis);

}  // namespace starquake
