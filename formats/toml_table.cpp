#include "formats/toml_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "support/suggest.hpp"

namespace starquake {
namespace {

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

void TomlTable::allow_only(const Names& known) const {
  for (const auto& [key, value] : *table_) {
    if (contains(known, key.str())) continue;
    throw InputError(place(key.str()), fmt::format("unknown key '{}'. {}", full_name(key.str()),
                                                   suggest(key.str(), known)));
  }
}

void TomlTable::exclude(const Names& keys, std::string_view other) const {
  for (const std::string_view key : keys) {
    if (has(key)) refuse(key, fmt::format("does not go with {}", other));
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

std::optional<double> TomlTable::positive_if_given(std::string_view key) const {
  return has(key) ? std::optional(positive(key)) : std::nullopt;
}

double TomlTable::within(std::string_view key, double least, double most) const {
  const double value = number(key);
  if (value < least || value > most)
    refuse(key, fmt::format("= {:g} must be from {:g} to {:g}", value, least, most));
  return value;
}

std::vector<int> TomlTable::integers(std::string_view key, std::size_t count, int least,
                                     int most) const {
  std::vector<int> values;
  for (const double value : numbers(key, count))
    values.push_back(to_integer(key, value, least, most));
  return values;
}

int TomlTable::integer(std::string_view key, int least, int most) const {
  return to_integer(key, number(key), least, most);
}

int TomlTable::to_integer(std::string_view key, double value, int least, int most) const {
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

std::string TomlTable::choice(std::string_view key, const Names& known) const {
  return to_choice(key, node(key), known);
}

const toml::array& TomlTable::list(std::string_view key, std::string_view example) const {
  const toml::array* array = node(key).as_array();
  if (array == nullptr || array->empty() || !array->is_homogeneous(toml::node_type::string)) {
    refuse(key, fmt::format("must be a list such as [\"{}\"]", example));
  }
  return *array;
}

std::vector<std::string> TomlTable::choices(std::string_view key, const Names& known) const {
  std::vector<std::string> names;
  for (const toml::node& value : list(key, known.front()))
    names.push_back(to_choice(key, value, known));
  return names;
}

std::vector<std::string> TomlTable::texts(std::string_view key, std::string_view example) const {
  std::vector<std::string> texts;
  for (const toml::node& value : list(key, example)) texts.push_back(value.as_string()->get());
  return texts;
}

bool TomlTable::flag(std::string_view key) const {
  if (!node(key).is_boolean()) refuse(key, "must be true or false, without quotes");
  return node(key).as_boolean()->get();
}

Instant TomlTable::instant(std::string_view key) const {
  const auto* value = node(key).as_date_time();
  if (value == nullptr)
    refuse(key, "must be a date and time without quotes, such as 2009-04-06T01:32:40Z");
  const auto& [date, time, offset] = value->get();
  const std::optional<Instant> local =
      instant_of({date.year, date.month, date.day, time.hour, time.minute,
                  time.second + 1e-9 * time.nanosecond});
  if (!local) refuse(key, "must lie in the years 1 to 9999");
  return after(*local, offset ? -60.0 * offset->minutes : 0);
}

std::filesystem::path TomlTable::file(std::string_view key) const {
  std::filesystem::path path = std::filesystem::path(place(key).file).parent_path() / text(key);
  if (std::error_code ignored;
      text(key).find('\0') != std::string::npos || !is_regular_file(path, ignored)) {
    refuse(key, fmt::format("= \"{}\" names no file: looked for {}", text(key), path.string()));
  }
  return path;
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

std::string TomlTable::to_choice(std::string_view key, const toml::node& value,
                                 const Names& known) const {
  if (!value.is_string()) {
    refuse(key, fmt::format("must be text in quotes, such as \"{}\"", known.front()));
  }
  const std::string& name = value.as_string()->get();
  if (!contains(known, name)) {
    refuse(key, fmt::format("= \"{}\" is unknown. {}", name, suggest(name, known)));
  }
  return name;
}

}  // namespace starquake
