#pragma once

// The sources that a catalogue's events and a fault's points come to. The scenario has its domain,
// medium and duration. `given` has the time function that replaces the file's, if there is one.

#include <optional>
#include <vector>

#include "formats/sources/event.hpp"
#include "formats/sources/srf_file.hpp"
#include "scenario/survey.hpp"

namespace starquake {

/// The shot has its epoch.
void add_events(const std::vector<Event>& events, const std::optional<Source>& given,
                const Scenario& scenario, Shot& shot);

void add_fault(std::vector<Subfault> points, const std::optional<Source>& given,
               const Scenario& scenario, Shot& shot);

}  // namespace starquake
