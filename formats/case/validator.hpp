#pragma once

#include "formats/case/case_file.hpp"
#include "scenario/description.hpp"

namespace starquake {

/// Checks every key, reads the files that they name, and chooses what they leave open. Throws
/// InputError; adds what is only doubtful to `warnings`. Ranks do it together.
Survey validate(Description description, Use use, Warnings& warnings,
                const Ranks& ranks = Ranks::alone());

}  // namespace starquake
