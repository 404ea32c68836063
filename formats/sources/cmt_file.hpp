#pragma once

#include <vector>

#include "formats/common/text_rows.hpp"
#include "formats/sources/event.hpp"

namespace starquake {

/// A CMTSOLUTION, with one event or more. Throws InputError.
std::vector<Event> read_cmt(TextRows& lines);

}  // namespace starquake
