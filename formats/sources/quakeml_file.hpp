#pragma once

#include <vector>

#include "formats/common/xml_file.hpp"
#include "formats/sources/event.hpp"

namespace starquake {

/// Each event's preferred moment tensor, or else its fault plane and moment. Throws InputError.
std::vector<Event> read_quakeml(const XmlText& source);

}  // namespace starquake
