#pragma once

#include <toml++/toml.h>

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "support/error.hpp"
#include "support/instant.hpp"
#include "support/text.hpp"

namespace starquake {

/// Throws InputError on bad syntax. `file` names the text in messages.
toml::table parse_toml(std::string_view text, const std::string& file);

/// Typed reading from a TOML table. Every failure is an InputError with file, line and cause.
class TomlTable {
 public:
  explicit TomlTable(const toml::table& table, std::string name = "")
      : table_(&table), name_(std::move(name)) {}

  /// Refuses any key that is not `known`.
  void allow_only(const Names& known) const;

  [[nodiscard]] bool has(std::string_view key) const { return table_->contains(key); }
  [[nodiscard]] bool is_text(std::string_view key) const { return node(key).is_string(); }
  [[nodiscard]] bool is_table(std::string_view key) const { return node(key).is_table(); }
  [[nodiscard]] bool is_list(std::string_view key) const { return node(key).is_array(); }
  /// Refuses any of the keys, which do not go with `other`.
  void exclude(const Names& keys, std::string_view other) const;

  [[nodiscard]] double number(std::string_view key) const;
  [[nodiscard]] double number_or(std::string_view key, double fallback) const;
  [[nodiscard]] double positive(std::string_view key) const;
  [[nodiscard]] std::optional<double> positive_if_given(std::string_view key) const;
  [[nodiscard]] double within(std::string_view key, double least, double most) const;
  [[nodiscard]] std::vector<int> integers(std::string_view key, std::size_t count, int least,
                                          int most) const;
  [[nodiscard]] int integer(std::string_view key, int least, int most) const;
  [[nodiscard]] std::vector<double> numbers(std::string_view key, std::size_t count) const;
  [[nodiscard]] std::string text(std::string_view key) const;
  /// One of `known`.
  [[nodiscard]] std::string choice(std::string_view key, const Names& known) const;
  /// A list of such names.
  [[nodiscard]] std::vector<std::string> choices(std::string_view key, const Names& known) const;
  /// A list like the example.
  [[nodiscard]] std::vector<std::string> texts(std::string_view key,
                                               std::string_view example) const;
  [[nodiscard]] bool flag(std::string_view key) const;
  [[nodiscard]] Instant instant(std::string_view key) const;
  /// A file that exists. A relative path starts from the TOML file's folder.
  [[nodiscard]] std::filesystem::path file(std::string_view key) const;
  [[nodiscard]] TomlTable table(std::string_view key) const;
  /// The entries of [[key]]; none if it is absent.
  [[nodiscard]] std::vector<TomlTable> tables(std::string_view key) const;

  /// Of the key's value or, without one, of the table.
  [[nodiscard]] Place place(std::string_view key = "") const;
  /// Throws "file:line: table.key <cause>".
  [[noreturn]] void refuse(std::string_view key, const std::string& cause) const;

 private:
  [[nodiscard]] const toml::node& node(std::string_view key) const;
  [[nodiscard]] std::string full_name(std::string_view key) const;
  [[nodiscard]] double to_number(std::string_view key, const toml::node& value) const;
  [[nodiscard]] int to_integer(std::string_view key, double value, int least, int most) const;
  [[nodiscard]] const toml::array& list(std::string_view key, std::string_view example) const;
  [[nodiscard]] std::string to_choice(std::string_view key, const toml::node& value,
                                      const Names& known) const;

  const toml::table* table_;
  std::string name_;
};

}  // namespace starquake
