#pragma once

#include <vector>

#include "formats/common/text_rows.hpp"
#include "formats/sources/event.hpp"

namespace starquake {

/// Whether a row is the third of an event in an NDK file.
bool is_ndk_centroid(const TextRows& lines);

/// The Global CMT project's catalogue, with five lines for each event. Throws InputError.
std::vector<Event> read_ndk(TextRows& lines);

}  // namespace starquake
