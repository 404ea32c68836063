#include "app/console.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>

#include "support/system/files.hpp"

namespace starquake {

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0)
    return;
  if (errno != EPIPE) throw RunError("cannot write to standard output: " + system_error_text());
}

void discard_standard_output() {
  const Descriptor nowhere(open("/dev/null", O_WRONLY | O_CLOEXEC));
  if (nowhere.number() >= 0) dup2(nowhere.number(), STDOUT_FILENO);
}

void note(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

void warn(const Warnings& warnings) {
  for (const std::string& warning : warnings) note("warning: " + warning + "\n");
}

std::string labelled(std::string_view label, std::string_view value) {
  return fmt::format("{:11}{}\n", label, value);
}

}  // namespace starquake
