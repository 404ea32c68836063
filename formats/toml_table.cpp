#include "formats/toml_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "support/suggest.hpp"

namespace starquake {
namespace {

constexpr const char* kNotYet = "is not supported by this version of starquake";

bool contains(const Names& names, std::string_view name) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

Place place_of(const toml::source_region& region) {
  return {region.path ? *region.path : "", static_cast<int>(region.begin.line)};
}

std::string kind_of(const toml::node& value) {
  std::ostringstream kind;
  kind << value.type();
  return kind.str();
}

}  // namespace

toml::table parse_toml(std::string_view text, const std::string& file) {
  try {
    return toml::parse(text, file);
  } catch (const toml::parse_error& error) {
    throw InputError({file, place_of(error.source()).line},
                     fmt::format("this is not valid TOML. {}", error.description()));
  }
}

void TomlTable::allow_only(const Names& known, const Names& planned) const {
  for (const auto& [key, value] : *table_) {
    if (contains(planned, key.str())) refuse(key.str(), kNotYet);
    if (contains(known, key.str())) continue;
    throw InputError(place(key.str()), fmt::format("unknown key '{}'. {}", full_name(key.str()),
                                                   suggest(key.str(), known)));
  }
}

double TomlTable::number(std::string_view key) const { return to_number(key, node(key)); }

double TomlTable::number_or(std::string_view key, double fallback) const {
  return has(key) ? number(key) : fallback;
}

double TomlTable::positive(std::string_view key) const {
  const double value = number(key);
  if (value <= 0) refuse(key, fmt::format("= {:g} must be positive", value));
  return value;
}

int TomlTable::integer(std::string_view key, int least, int most) const {
  const double value = number(key);
  if (value != std::floor(value) || value < least || value > most) {
    refuse(key, fmt::format("= {} must be a whole number from {} to {}", value, least, most));
  }
  return static_cast<int>(value);
}

std::vector<double> TomlTable::numbers(std::string_view key, std::size_t count) const {
  const toml::array* array = node(key).as_array();
  if (array == nullptr || array->size() != count) {
    refuse(key, fmt::format("must be a list of {} numbers", count));
  }
  std::vector<double> values;
  for (const toml::node& value : *array) values.push_back(to_number(key, value));
  return values;
}

std::string TomlTable::text(std::string_view key) const {
  if (!node(key).is_string()) refuse(key, "must be text in quotes");
  return node(key).as_string()->get();
}

std::string TomlTable::choice(std::string_view key, const Names& known,
                              const Names& planned) const {
  return to_choice(key, node(key), known, planned);
}

void TomlTable::require_choices(std::string_view key, const Names& known,
                                const Names& planned) const {
  const toml::array* array = node(key).as_array();
  if (array == nullptr || array->empty()) {
    refuse(key, fmt::format("must be a list such as [\"{}\"]", known.front()));
  }
  for (const toml::node& value : *array) static_cast<void>(to_choice(key, value, known, planned));
}

TomlTable TomlTable::table(std::string_view key) const {
  if (!node(key).is_table()) {
    refuse(key, name_.empty() ? fmt::format("must be a table, written [{}]", key)
                              : "must be a table, written { key = value, ... }");
  }
  return TomlTable(*node(key).as_table(), full_name(key));
}

std::vector<TomlTable> TomlTable::tables(std::string_view key) const {
  std::vector<TomlTable> entries;
  if (!has(key)) return entries;
  const toml::array* array = node(key).as_array();
  if (array == nullptr || !(array->empty() || array->is_array_of_tables())) {
    refuse(key, fmt::format("must be a list of tables, each written [[{}]]", full_name(key)));
  }
  for (const toml::node& entry : *array) entries.emplace_back(*entry.as_table(), full_name(key));
  return entries;
}

Place TomlTable::place(std::string_view key) const {
  return place_of(!key.empty() && has(key) ? table_->get(key)->source() : table_->source());
}

void TomlTable::refuse(std::string_view key, const std::string& cause) const {
  throw InputError(place(key), full_name(key) + " " + cause);
}

const toml::node& TomlTable::node(std::string_view key) const {
  if (!has(key)) refuse(key, "is missing");
  return *table_->get(key);
}

std::string TomlTable::full_name(std::string_view key) const {
  return fmt::format("{}{}{}", name_, name_.empty() || key.empty() ? "" : ".", key);
}

double TomlTable::to_number(std::string_view key, const toml::node& value) const {
  if (value.is_integer()) return static_cast<double>(value.as_integer()->get());
  if (!value.is_floating_point()) {
    refuse(key, fmt::format("must be a number, but is of type {}", kind_of(value)));
  }
  const double result = value.as_floating_point()->get();
  if (!std::isfinite(result)) refuse(key, fmt::format("holds {}, not a finite number", result));
  return result;
}

std::string TomlTable::to_choice(std::string_view key, const toml::node& value, const Names& known,
                                 const Names& planned) const {
  if (!value.is_string()) {
    refuse(key, fmt::format("must be text in quotes, such as \"{}\"", known.front()));
  }
  const std::string& name = value.as_string()->get();
  if (contains(planned, name)) refuse(key, fmt::format("= \"{}\" {}", name, kNotYet));
  if (!contains(known, name)) {
    refuse(key, fmt::format("= \"{}\" is unknown. {}", name, suggest(name, known)));
  }
  return name;
}

}  // namespace starquake
