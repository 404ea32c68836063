#pragma once

#include <vector>

#include "formats/event.hpp"
#include "support/text_rows.hpp"

namespace starquake {

/// A CMTSOLUTION, with one event or more. Throws InputError.
std::vector<Event> read_cmt(TextRows& lines);

}  // namespace starquake
