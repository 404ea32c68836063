#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace starquake {

/// Nothing if the variable is unset or empty.
std::optional<std::string> environment_variable(const std::string& name);

/// Changes to the environment that are undone when this goes. Not for use beside other threads
/// that read the environment.
class ScopedEnvironment {
 public:
  ScopedEnvironment() = default;
  ScopedEnvironment(const ScopedEnvironment&) = delete;
  ScopedEnvironment& operator=(const ScopedEnvironment&) = delete;
  ~ScopedEnvironment() { undo(); }

  void undo();
  /// Without a value, unsets the variable.
  void set(const std::string& name, const std::optional<std::string>& value);
  /// Leaves a value that the user has set.
  void set_default(const std::string& name, const std::string& value);

 private:
  std::vector<std::pair<std::string, std::optional<std::string>>> earlier_;
};

}  // namespace starquake
