#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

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
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program();

  /// Returns once standard error holds `text`; false if it does not within a minute.
  [[nodiscard]] bool wait_for(std::string_view text) const;
  void signal(int number) const;
  Outcome finish();

 private:
  Scratch streams_;
  pid_t id_ = 0;
};

}  // namespace starquake::test
