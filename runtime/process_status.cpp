#include "runtime/process_status.hpp"

#include <fstream>

namespace starquake {

std::optional<std::int64_t> process_status(const std::string& process, std::string_view label) {
  std::ifstream status("/proc/" + process + "/status");
  for (std::string word; status >> word;) {
    std::int64_t number = 0;
    if (word == label && status >> number) return number;
  }
  return std::nullopt;
}

}  // namespace starquake
