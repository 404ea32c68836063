#include "formats/case/toml_keys.hpp"

#include <fmt/format.h>

#include <sstream>

#include "formats/case/toml_table.hpp"
#include "support/text/suggest.hpp"

namespace starquake {
namespace {

constexpr int kCaseFormat = 1;

Place place_of(const toml::source_region& region) {
  return {region.path ? *region.path : "", static_cast<int>(region.begin.line)};
}

/// A node that was never text has no place of its own.
Place place_within(const Entry& table, const toml::node& node) {
  return node.source().path ? place_of(node.source()) : table.place;
}

// Each take() fills a value from a node, or refuses the key that they belong to.

void take(const toml::node& node, const Entry& key, double& value) {
  if (!node.is_number()) {
    std::ostringstream kind;
    kind << node.type();
    key.refuse(fmt::format("must be a number, but is of type {}", kind.str()));
  }
  value = node.is_integer() ? static_cast<double>(node.as_integer()->get())
                            : node.as_floating_point()->get();
}

void take(const toml::node& node, const Entry& key, std::string& value) {
  if (!node.is_string()) key.refuse("must be text in quotes");
  value = node.as_string()->get();
}

void take(const toml::node& node, const Entry& key, bool& value) {
  if (!node.is_boolean()) key.refuse("must be true or false, without quotes");
  value = node.as_boolean()->get();
}

void take(const toml::node& node, const Entry& key, Instant& value) {
  if (!node.is_date_time())
    key.refuse("must be a date and time without quotes, such as 2009-04-06T01:32:40Z");
  const auto& [date, time, offset] = node.as_date_time()->get();
  const std::optional<Instant> local =
      instant_of({date.year, date.month, date.day, time.hour, time.minute,
                  time.second + 1e-9 * time.nanosecond});
  if (!local) key.refuse("must lie in the years 1 to 9999");
  value = after(*local, offset ? -60.0 * offset->minutes : 0);
}

template <std::size_t kCount>
void take(const toml::node& node, const Entry& key, std::array<double, kCount>& values) {
  if (!node.is_array() || node.as_array()->size() != kCount)
    key.refuse(fmt::format("must be a list of {} numbers", kCount));
  for (std::size_t n = 0; n < kCount; ++n) take((*node.as_array())[n], key, values[n]);
}

void take(const toml::node& node, const Entry& key, Position& value) {
  const std::size_t count = node.is_array() ? node.as_array()->size() : 0;
  if (count != 2 && count != 3)
    key.refuse("must be a list of 3 numbers, or of x and y for a point on the ground");
  if (count == 2) value = Pair{};
  std::visit([&](auto& chosen) { take(node, key, chosen); }, value);
}

void take(const toml::node& node, const Entry& key, std::vector<std::string>& values) {
  if (!node.is_array() || !node.is_homogeneous(toml::node_type::string))
    key.refuse("must be a list of one or more texts in quotes, written [\"...\"]");
  for (const toml::node& item : *node.as_array()) take(item, key, values.emplace_back());
}

void take(const toml::node& node, const Entry& key, std::vector<double>& values) {
  if (!node.is_array() || node.as_array()->empty())
    key.refuse("must be a list of one or more numbers");
  for (const toml::node& item : *node.as_array()) take(item, key, values.emplace_back());
}

template <HasKeys Table>
void take(const toml::node& node, const Entry& key, Table& table);

template <HasKeys Table>
void take(const toml::node& node, const Entry& key, std::vector<Table>& tables) {
  if (!node.is_array() || !(node.as_array()->empty() || node.is_array_of_tables()))
    key.refuse(fmt::format("must be a list of tables, each written [[{}]]", key.label));
  tables.reserve(node.as_array()->size());
  for (const toml::node& item : *node.as_array()) {
    Entry own = key;
    if (!item.source().path) own.place = {fmt::format("{}[{}]", key.label, tables.size())};
    take(item, own, tables.emplace_back());
  }
}

template <class Value>
bool has_type(const toml::node& node) {
  if constexpr (HasKeys<Value>) return node.is_table();
  if constexpr (std::is_same_v<Value, std::string>) return node.is_string();
  if constexpr (std::is_same_v<Value, bool>) return node.is_boolean();
  return node.is_array();
}

/// It is a number unless it has the type of another choice.
template <class... Others>
void take(const toml::node& node, const Entry& key, std::variant<double, Others...>& value) {
  ((has_type<Others>(node) ? void(value.template emplace<Others>()) : void()), ...);
  std::visit([&](auto& chosen) { take(node, key, chosen); }, value);
}

template <HasKeys Table>
void take(const toml::node& node, const Entry& key, Table& table) {
  const bool is_at_top = key.label.find('.') == std::string::npos;
  if (!node.is_table()) {
    key.refuse(is_at_top ? fmt::format("must be a table, written [{}]", key.label)
                         : "must be a table, written { key = value, ... }");
  }
  const std::string prefix = key.label.empty() ? "" : key.label + ".";
  const Names known = key_names<Table>();
  for (const auto& [name, value] : *node.as_table()) {
    if (contains(known, name.str())) continue;
    throw InputError(place_within(key, value), fmt::format("unknown key '{}{}'. {}", prefix,
                                                           name.str(), suggest(name.str(), known)));
  }
  table.place = place_within(key, node);
  for_each_key(table, [&](std::string_view name, auto& inner) {
    const toml::node* given = node.as_table()->get(name);
    if (given == nullptr) return;
    Entry& entry = inner;
    entry = {true, place_within(key, *given), prefix + std::string(name)};
    if constexpr (HasKeys<std::remove_reference_t<decltype(inner)>>) {
      take(*given, entry, inner);
    } else {
      take(*given, entry, inner.value);
    }
  });
}

}  // namespace

Description describe_table(const toml::table& document, const std::string& name) {
  const Entry whole{.place = {name}};
  // A later format may have other keys, so this comes first.
  if (const auto format = document["format"].value<double>(); format && format != kCaseFormat) {
    throw InputError(
        place_within(whole, *document.get("format")),
        fmt::format("format = {:g} is unknown: this version of starquake reads format {}", *format,
                    kCaseFormat));
  }
  Description description;
  take(document, whole, description);
  return description;
}

Description describe_toml(std::string_view text, const std::string& file) try {
  return describe_table(toml::parse(text, file), file);
} catch (const toml::parse_error& error) {
  throw InputError({file, place_of(error.source()).line},
                   fmt::format("this is not valid TOML. {}", error.description()));
}

}  // namespace starquake
