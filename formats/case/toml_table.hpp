#pragma once

#include <toml++/toml.h>

#include <string>

#include "scenario/description.hpp"

namespace starquake {

/// As describe_toml(), for a table that a program may have put together. Messages then begin with
/// the name, or with an entry of a list, such as "receiver[2]".
Description describe_table(const toml::table& document, const std::string& name);

}  // namespace starquake
