#pragma once

#include <vector>

#include "formats/toml_table.hpp"
#include "scenario/survey.hpp"

namespace starquake {

/// The keys of a source that is typed, and all of them.
Names typed_source_keys();
Names source_keys();

/// The [[source]] entries of a case file, for a scenario that has its domain and medium. If that
/// has no epoch, they get the earliest of their files'.
Shot read_sources(const TomlTable& root, const Scenario& scenario, Warnings& warnings);

/// Puts a source there. If the position came from a latitude, the mechanism refers to true north.
Source placed(Source source, const Vec3& position, const Frame& frame, bool is_geographic);

/// A table's file as shots: a finite fault, which has no name, or else the chosen event, or each.
std::vector<Shot> read_source_file(const TomlTable& table, const Scenario& scenario,
                                   Warnings& warnings);

}  // namespace starquake
