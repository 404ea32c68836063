#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace starquake {

/// A sentence that offers the known name nearest to `name`, and lists all if none is close.
std::string suggest(std::string_view name, const std::vector<std::string_view>& known);

/// Returns a known text, and otherwise throws InputError. `origin` says what gave the text.
std::string one_of(const std::string& origin, const std::string& text,
                   const std::vector<std::string_view>& known);

}  // namespace starquake
