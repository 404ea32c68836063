#include "support/text/suggest.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "support/error.hpp"
#include "support/text/text.hpp"

namespace starquake {
namespace {

/// Levenshtein's distance.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string suggest(std::string_view name, const std::vector<std::string_view>& known) {
  const std::string typed = lower_case(name);
  const auto distance = [&](std::string_view known_name) {
    const std::string candidate = lower_case(known_name);
    const bool abbreviated = typed.size() >= 3 && candidate.find(typed) != std::string_view::npos;
    return std::min(edit_distance(typed, candidate), abbreviated ? 2 : typed.size() + 2);
  };
  const std::string_view nearest = *std::min_element(
      known.begin(), known.end(), [&](auto a, auto b) { return distance(a) < distance(b); });
  if (distance(nearest) <= std::max<std::size_t>(2, typed.size() / 3)) {
    return fmt::format("Did you mean '{}'?", nearest);
  }
  constexpr std::size_t kMostListed = 40;
  if (known.size() > kMostListed) return fmt::format("The nearest is '{}'.", nearest);
  return fmt::format("The nearest is '{}'; the choices are: {}.", nearest, fmt::join(known, ", "));
}

std::string one_of(const std::string& origin, const std::string& text,
                   const std::vector<std::string_view>& known) {
  if (std::find(known.begin(), known.end(), text) == known.end()) {
    throw InputError(fmt::format("{} '{}' is unknown. {}", origin, text, suggest(text, known)));
  }
  return text;
}

}  // namespace starquake
