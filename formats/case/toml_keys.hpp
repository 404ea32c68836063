#pragma once

#include <string>
#include <string_view>

#include "scenario/description.hpp"

namespace starquake {

/// The keys of a case file's text, which `file` names in messages. Throws InputError for bad
/// syntax, an unknown key or a value of the wrong type.
Description describe_toml(std::string_view text, const std::string& file);

}  // namespace starquake
