#include "formats/common/heading.hpp"

#include <algorithm>
#include <cctype>

namespace starquake {
namespace {

constexpr std::string_view kJoiners = " _-.,/#\n\t";

std::string_view after_joiners(std::string_view text) {
  return trim(text.substr(std::min(text.find_first_not_of(kJoiners), text.size())));
}

}  // namespace

std::optional<std::string_view> bracketed(std::string_view text) {
  const std::size_t open = text.find_first_of("([");
  if (open == std::string_view::npos || !(text.ends_with(')') || text.ends_with(']')))
    return std::nullopt;
  return trim(text.substr(open + 1, text.size() - open - 2));
}

std::optional<std::string_view> unit_in_heading(std::string_view heading, std::string_view name) {
  for (const char letter : name) {
    heading = after_joiners(heading);
    if (heading.empty() || lower_case(heading.substr(0, 1))[0] != letter) return std::nullopt;
    heading.remove_prefix(1);
  }
  std::string_view rest = after_joiners(heading);
  if (rest.empty()) return rest;
  if (rest.front() == '(' || rest.front() == '[') return bracketed(rest);
  if (rest.size() == heading.size()) return std::nullopt;  // a longer word
  if (const std::string start = lower_case(rest.substr(0, 3)); start == "in " || start == "in_")
    rest.remove_prefix(start.size());
  // After a name, these are words far more often than units.
  if (contains({"min", "a", "d", "h", "in", "year", "day"}, lower_case(rest))) return std::nullopt;
  return is_unit(rest) ? std::optional(rest) : std::nullopt;
}

bool has_name(std::string_view heading, const Names& names) {
  return std::ranges::any_of(
      names, [&](std::string_view name) { return unit_in_heading(heading, name).has_value(); });
}

bool has_only_words(std::string_view heading, const Names& words) {
  std::string text = lower_case(heading.substr(0, heading.find_first_of("([")));
  std::ranges::replace_if(
      text, [](unsigned char letter) { return letter < 0x80 && std::isalnum(letter) == 0; }, ' ');
  Names own = split(text, ' ');
  std::erase_if(own, [](std::string_view word) {
    return word.empty() || parse_integer(word) || contains({"m", "km", "s", "deg", "hz"}, word);
  });
  return !own.empty() &&
         std::ranges::all_of(own, [&](std::string_view word) { return contains(words, word); });
}

}  // namespace starquake
