#include "codelets/equations/registry.hpp"

#include <algorithm>
#include <array>

namespace starquake {

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a namespace
#define STARQUAKE_EQUATION(folder) \
  namespace folder {               \
  const Physics& physics();        \
  }
#include "codelets/equations/registry.inc"
#undef STARQUAKE_EQUATION

std::span<const Physics* const> all_physics() {
  static const std::array all{
#define STARQUAKE_EQUATION(folder) &folder::physics(),
#include "codelets/equations/registry.inc"
#undef STARQUAKE_EQUATION
  };
  return all;
}
// NOLINTEND(bugprone-macro-parentheses)

Names all_variants() {
  Names names;
  for (const Physics* physics : all_physics()) names = joined(names, physics->variants);
  return names;
}

const Physics& physics_of(std::string_view variant) {
  return **std::ranges::find_if(
      all_physics(), [&](const Physics* physics) { return contains(physics->variants, variant); });
}

}  // namespace starquake
