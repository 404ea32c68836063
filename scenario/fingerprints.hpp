#pragma once

// What tells whether stored work belongs to a case.

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "scenario/survey.hpp"

namespace starquake {

/// A hash of each part of a case, by a name that a user knows.
using Fingerprints = std::map<std::string, std::uint64_t>;

/// What all shots of a survey have in common, and none of which may change.
Fingerprints fingerprints_of(const Survey& survey);

/// The names of those that differ. A part that the release of the stored ones did not hash passes.
std::vector<std::string> changed_parts(const Fingerprints& now, const Fingerprints& stored);

/// One text for all of Scenario::fingerprints().
std::string fingerprint_of(const Scenario& scenario);
/// That text, and the one that release 0.1 made of the parts that it hashed.
std::vector<std::string> all_fingerprints_of(const Scenario& scenario);

/// Whether stored work began before sharp sources were filtered by default.
bool began_unfiltered(const Fingerprints& stored);

}  // namespace starquake
