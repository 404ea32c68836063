#include "support/system/environment.hpp"

#include <cstdlib>

namespace starquake {
namespace {

void assign(const std::string& name, const std::optional<std::string>& value) {
  if (value) {
    setenv(name.c_str(), value->c_str(), 1);
  } else {
    unsetenv(name.c_str());
  }
}

}  // namespace

std::optional<std::string> environment_variable(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

void ScopedEnvironment::undo() {
  for (; !earlier_.empty(); earlier_.pop_back()) {
    assign(earlier_.back().first, earlier_.back().second);
  }
}

void ScopedEnvironment::set(const std::string& name, const std::optional<std::string>& value) {
  const char* earlier = std::getenv(name.c_str());
  earlier_.emplace_back(name, std::nullopt);
  if (earlier != nullptr) earlier_.back().second = earlier;
  assign(name, value);
}

void ScopedEnvironment::set_default(const std::string& name, const std::string& value) {
  if (!environment_variable(name)) set(name, value);
}

}  // namespace starquake
