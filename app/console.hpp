#pragma once

#include <string>
#include <string_view>

#include "support/error.hpp"

namespace starquake {

/// To standard output. Throws RunError if that fails.
void print(std::string_view text);

/// For the ranks that leave the talking to the first.
void discard_standard_output();

/// To standard error, where a failure is of no consequence.
void note(std::string_view text);
void warn(const Warnings& warnings);

/// A line of a two-column list.
std::string labelled(std::string_view label, std::string_view value);

}  // namespace starquake
