#pragma once

#include <string>
#include <vector>

#include "support/system/process.hpp"
#include "tests/helpers/places.hpp"

namespace starquake::test {

struct Outcome {
  int status = -1;  // 128 plus the signal, if one ended it
  std::string out;
  std::string err;
};

/// The starquake program, running in a folder.
class Program {
 public:
  /// `prelude` is shell text that runs first, such as a limit or a redirection.
  Program(const std::filesystem::path& folder, std::vector<std::string> arguments,
          const std::string& prelude = "");

  /// Returns once standard error holds `text`; false if the program ends without it.
  [[nodiscard]] bool wait_for(std::string_view text);
  void signal(int number) const { process_.signal(number); }
  Outcome finish();

 private:
  Scratch streams_;
  ChildProcess process_;
};

}  // namespace starquake::test
