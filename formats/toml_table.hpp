#pragma once

#include <toml++/toml.h>

#include <string>
#include <string_view>
#include <vector>

#include "support/error.hpp"

namespace starquake {

using Names = std::vector<std::string_view>;

/// Throws InputError on bad syntax. `file` names the text in messages.
toml::table parse_toml(std::string_view text, const std::string& file);

/// Typed reading from a TOML table. Every failure is an InputError with file, line and cause.
class TomlTable {
 public:
  explicit TomlTable(const toml::table& table, std::string name = "")
      : table_(&table), name_(std::move(name)) {}

  /// Refuses any key that is not `known`. Those in `planned` belong to a later version.
  void allow_only(const Names& known, const Names& planned = {}) const;

  [[nodiscard]] bool has(std::string_view key) const { return table_->contains(key); }
  [[nodiscard]] double number(std::string_view key) const;
  [[nodiscard]] double number_or(std::string_view key, double fallback) const;
  [[nodiscard]] double positive(std::string_view key) const;
  [[nodiscard]] int integer(std::string_view key, int least, int most) const;
  [[nodiscard]] std::vector<double> numbers(std::string_view key, std::size_t count) const;
  [[nodiscard]] std::string text(std::string_view key) const;
  /// One of `known`.
  [[nodiscard]] std::string choice(std::string_view key, const Names& known,
                                   const Names& planned = {}) const;
  /// Checks a list of names in the same way.
  void require_choices(std::string_view key, const Names& known, const Names& planned) const;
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
  [[nodiscard]] std::string to_choice(std::string_view key, const toml::node& value,
                                      const Names& known, const Names& planned) const;

  const toml::table* table_;
  std::string name_;
};

}  // namespace starquake
