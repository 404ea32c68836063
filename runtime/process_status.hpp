#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace starquake {

/// The number after `label`, such as "PPid:", in Linux's status of a process: an id, or "self".
std::optional<std::int64_t> process_status(const std::string& process, std::string_view label);

}  // namespace starquake
