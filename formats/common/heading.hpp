#pragma once

#include <optional>
#include <string_view>

#include "formats/common/units.hpp"
#include "support/text/text.hpp"

namespace starquake {

/// If a column's heading is that name, the unit that it states, or "" for none. The name is in
/// lower case and has its words run together. The heading may have any case, join its words in any
/// way, and end in a unit: "Sensor depth (m)", "vp_km_s" or "depth in ft".
std::optional<std::string_view> unit_in_heading(std::string_view heading, std::string_view name);

/// Whether it is one of the names.
bool has_name(std::string_view heading, const Names& names);

/// The text within the brackets that it ends in, if there are any.
std::optional<std::string_view> bracketed(std::string_view text);

/// Whether all words of a heading, but for numbers and units, are among those.
bool has_only_words(std::string_view heading, const Names& words);

}  // namespace starquake
