#pragma once

#include <vector>

#include "scenario/description.hpp"
#include "scenario/survey.hpp"

namespace starquake {

/// The [[source]] entries of a case, for a scenario that has its domain, medium and duration. If
/// that has no epoch, they get the earliest of their files'.
Shot read_sources(const Description& keys, const Scenario& scenario, Warnings& warnings);

/// One that has a mechanism and a position.
Source read_typed_source(const SourceKeys& keys, const Domain& domain);

/// A source's file as shots: a finite fault, which has no name, or else the chosen event, or each.
std::vector<Shot> read_shots_in_file(const SourceKeys& keys, const Scenario& scenario,
                                     Warnings& warnings);

}  // namespace starquake
