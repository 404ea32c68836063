#pragma once

// The parts that a case's description is made of. Each knows where it was written, so that the
// validator can name the file, the line and the key.

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>

#include "support/error.hpp"
#include "support/text/text.hpp"

/// Lists the keys of a table. Their names in a case file are those of the members.
#define STARQUAKE_KEYS(...)                                \
  static constexpr std::string_view kNames = #__VA_ARGS__; \
  auto keys() { return std::tie(__VA_ARGS__); }            \
  auto keys() const { return std::tie(__VA_ARGS__); }

namespace starquake {

struct Held;

/// A key or a table, whether the case gives it or not.
struct Entry {
  bool is_given = false;
  Place place;                       // of its value or, without one, of the table that lacks it
  std::string label;                 // in full, as in "domain.spacing"
  std::shared_ptr<const Held> held;  // in place of the file that it would name

  explicit operator bool() const { return is_given; }
  /// Throws InputError: "file:line: table.key <cause>".
  [[noreturn]] void refuse(const std::string& cause) const;
  void require() const;
};

template <class Value>
struct Key : Entry {
  Value value{};

  void set(Value given) {
    value = std::move(given);
    is_given = true;
  }
  /// These two refuse a key that is not given.
  const Value& operator*() const {
    require();
    return value;
  }
  const Value* operator->() const { return &**this; }
  [[nodiscard]] Value value_or(const Value& fallback) const { return is_given ? value : fallback; }
};

using Number = Key<double>;
using Text = Key<std::string>;

template <class Table>
concept HasKeys = requires {
  Table::kNames;
};

template <HasKeys Table>
Names key_names() {
  Names names = split(Table::kNames, ',');
  for (std::string_view& name : names) name = trim(name);
  return names;
}

/// Calls visit(name, key) for each key of a table.
template <HasKeys Table, class Visit>
void for_each_key(Table& table, const Visit& visit) {
  static const Names names = key_names<Table>();
  auto name = names.begin();
  std::apply([&](auto&... key) { (visit(*name++, key), ...); }, table.keys());
}

// These refuse a key that is missing or out of range.
double positive(const Number& key);
std::optional<double> positive_if_given(const Number& key);
double within(const Number& key, double least, double most);
/// `value` is the key's, or a part of it.
int whole(const Entry& key, double value, int least, int most);
int whole(const Number& key, int least, int most);
/// The known name that `value` is, in any case.
std::string_view choice(const Entry& key, std::string_view value, const Names& known);
std::string_view choice(const Text& key, const Names& known);
/// A file that exists. A relative path starts from the folder of the case.
std::filesystem::path file_of(const Entry& key, const std::string& path);
std::filesystem::path file_of(const Text& key);

/// Refuses any of the keys that is given, since it does not go with `other`.
template <class... Keys>
void exclude(std::string_view other, const Keys&... keys) {
  ((keys ? keys.refuse("does not go with " + std::string(other)) : void()), ...);
}

template <class... Keys>
int count_given(const Keys&... keys) {
  return ((keys ? 1 : 0) + ...);
}

}  // namespace starquake
