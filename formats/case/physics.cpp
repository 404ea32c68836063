#include "formats/case/physics.hpp"

#include <fmt/format.h>

#include "codelets/equations/registry.hpp"

namespace starquake {

const Physics& read_physics(const Text& key) {
  Names names;
  for (const Physics* physics : all_physics()) {
    if (physics->waves) names.push_back(physics->name);
  }
  return key ? physics_of(choice(key, names)) : default_physics();
}

std::string needs_physics(const std::function<bool(const Physics&)>& fits) {
  for (const Physics* physics : all_physics()) {
    if (physics->waves && fits(*physics))
      return fmt::format(R"(needs physics = "{}")", physics->name);
  }
  return "needs another physics";
}

}  // namespace starquake
