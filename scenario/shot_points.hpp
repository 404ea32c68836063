#pragma once

// How deep the grid must stay fine for the sources and the receivers themselves. Where they ask for
// nothing, that is minus infinity.

#include <vector>

#include "scenario/survey.hpp"

namespace starquake {

struct ShotPoints {
  std::vector<Vec3> sources;
  std::vector<Vec3> receivers;
};

/// Some of a survey's shots, each with some of its sources. `bare` is its common scenario without
/// those.
std::vector<ShotPoints> some_shots(const Survey& survey, const Scenario& bare);

/// A depth well below each source and receiver whose near field is too small for that spacing.
double below_close_pairs(const ShotPoints& shot, double spacing);

/// The depth of the last jump that is too strong and too close to them for cells that are `ratio`
/// times the domain's spacing, at that frequency.
double below_close_jumps(const Medium& medium, const ShotPoints& shot, const Domain& domain,
                         int ratio, double frequency);

}  // namespace starquake
