#pragma once

#include <cstdint>

#include "support/text/text.hpp"

namespace starquake {

/// Who has tied a rank to its cores.
enum class Binding : std::uint8_t {
  kept,        // the user, a batch system or nobody
  by_default,  // Open MPI, unasked
  unknown      // Open MPI 5, on a node that does not see mpirun's flags
};

/// From the rank's variables, as NAME=value, and the words of its launcher's command.
Binding binding_of(const Names& variables, const Names& command);

}  // namespace starquake
