#pragma once

#include <stdexcept>
#include <string>
#include <vector>

namespace starquake {

/// Where in the user's input something was written. Line 0 means the file as a whole.
struct Place {
  std::string file;
  int line = 0;

  /// "file:line: message", leaving out what is not known.
  [[nodiscard]] std::string describe(const std::string& message) const {
    if (file.empty()) return message;
    return file + (line > 0 ? ":" + std::to_string(line) : "") + ": " + message;
  }
  /// "on line 3", with the file if that is another, or "in file".
  [[nodiscard]] std::string seen_from(const Place& other) const {
    if (line == 0) return "in " + file;
    return "on line " + std::to_string(line) + (file == other.file ? "" : " of " + file);
  }
};

/// Bad usage or input, found before any computing.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
  InputError(const Place& place, const std::string& message)
      : std::runtime_error(place.describe(message)) {}
};

/// A failure while running.
class RunError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A signal has stopped the work.
class Interrupted : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

using Warnings = std::vector<std::string>;

}  // namespace starquake
