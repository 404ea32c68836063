#pragma once

#include <string>
#include <string_view>

#include "scenario/scenario.hpp"
#include "store/results/results.hpp"
#include "support/system/ranks.hpp"

namespace starquake {

/// To standard output. Throws RunError if that fails.
void print(std::string_view text);

/// For the ranks that leave the talking to the first.
void discard_standard_output();

/// To standard error, where a failure is of no consequence.
void note(std::string_view text);
void warn(const Warnings& warnings);
/// Each different warning of any rank, once. All ranks call it together.
void warn(const Warnings& warnings, const Ranks& ranks);

/// A line of a two-column list.
std::string labelled(std::string_view label, std::string_view value);

/// The plan in a few aligned lines.
std::string describe(const Scenario& scenario, const RunSetup& setup);
/// The speed and the checksum, and the energy if there is a figure.
std::string describe(const RunSetup& setup, const Results& results);

}  // namespace starquake
