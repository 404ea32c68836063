#include "scenario/key.hpp"

#include <fmt/format.h>

#include <cmath>

#include "support/text/suggest.hpp"

namespace starquake {

void Entry::refuse(const std::string& cause) const { throw InputError(place, label + " " + cause); }

void Entry::require() const {
  if (!is_given) refuse("is missing");
}

double positive(const Number& key) {
  if (*key <= 0) key.refuse(fmt::format("= {:g} must be positive", *key));
  return *key;
}

std::optional<double> positive_if_given(const Number& key) {
  return key ? std::optional(positive(key)) : std::nullopt;
}

double within(const Number& key, double least, double most) {
  if (*key < least || *key > most)
    key.refuse(fmt::format("= {:g} must be from {:g} to {:g}", *key, least, most));
  return *key;
}

int whole(const Entry& key, double value, int least, int most) {
  if (value != std::floor(value) || value < least || value > most)
    key.refuse(fmt::format("= {} must be a whole number from {} to {}", value, least, most));
  return static_cast<int>(value);
}

int whole(const Number& key, int least, int most) { return whole(key, *key, least, most); }

std::string_view choice(const Entry& key, std::string_view value, const Names& known) {
  const auto found = std::ranges::find(known, lower_case(trim(value)));
  if (found == known.end())
    key.refuse(fmt::format("= \"{}\" is unknown. {}", value, suggest(value, known)));
  return *found;
}

std::string_view choice(const Text& key, const Names& known) { return choice(key, *key, known); }

std::filesystem::path file_of(const Entry& key, const std::string& path) {
  if (key.held) key.refuse("must name a file here");
  std::filesystem::path found = std::filesystem::path(key.place.file).parent_path() / path;
  if (std::error_code ignored;
      path.find('\0') != std::string::npos || !is_regular_file(found, ignored)) {
    key.refuse(fmt::format("= \"{}\" names no file: looked for {}", path, found.string()));
  }
  return found;
}

std::filesystem::path file_of(const Text& key) { return file_of(key, *key); }

}  // namespace starquake
