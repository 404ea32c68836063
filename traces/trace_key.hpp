#pragma once

#include <array>
#include <string>
#include <vector>

namespace starquake {

/// What the numbers in a trace stand for.
struct TraceKey {
  std::vector<std::string> workers;       // by StarPU's number; a GPU's streams have one name
  std::vector<std::string> memories;      // likewise
  std::array<std::vector<int>, 2> edges;  // where the rows of blocks begin, and the last ends
  /// With several ranks, where each one's workers and memories begin in those lists.
  std::vector<std::array<int, 2>> ranks;

  void serialize(auto& archive) { archive(workers, memories, edges, ranks); }
};

}  // namespace starquake
