#pragma once

// What a [[source]] or a [[shot]] of a case does, and when.

#include "scenario/description.hpp"
#include "scenario/scenario.hpp"

namespace starquake {

/// A source that has only the time function.
Source timed_source(const SourceKeys& keys);

/// Whether there is a moment tensor, a force, a pressure or a fault plane.
bool has_mechanism(const SourceKeys& keys);
/// Refuses a kind of source that the scenario's equation lacks.
void require_kind_of_source(const SourceKeys& keys, const Scenario& scenario);

/// A typed source, but for its position.
Source read_unplaced_source(const SourceKeys& keys);

/// Puts a source there. If the position came from a latitude, the mechanism refers to true north.
Source placed(Source source, const Vec3& position, const Frame& frame, bool is_geographic);

/// Catalogues give depths in km. This refuses an earthquake whose depth in m is such a number, and
/// whose fault would then reach far above the ground.
void refuse_depth_in_km(const Source& source, const Domain& domain, const Place& place);

}  // namespace starquake
