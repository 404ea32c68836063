#pragma once

// What a [[source]] or a [[shot]] of a case file does, and when.

#include "formats/toml_table.hpp"
#include "scenario/scenario.hpp"

namespace starquake {

/// A source that has only the table's time function.
Source timed_source(const TomlTable& table);

/// Whether a table gives a mechanism: a moment tensor, a force or a fault plane.
bool has_mechanism(const TomlTable& table);
/// Refuses a solid's source in a fluid, and the reverse.
void require_kind_of_source(const TomlTable& table, const Scenario& scenario);

/// A typed source, but for its position.
Source read_unplaced_source(const TomlTable& table);

}  // namespace starquake
