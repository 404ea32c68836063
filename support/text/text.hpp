#pragma once

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace starquake {

/// The file as UTF-8 with "\n" line ends and no byte-order mark. Reads UTF-8, UTF-16 and, where
/// the bytes are neither, Latin-1.
std::string read_text(const std::filesystem::path& path);

/// Calls body(line, its number from 1) for each line, without its end.
template <class Body>
void for_each_line(std::string_view text, const Body& body) {
  for (int number = 1; !text.empty(); ++number) {
    const std::size_t end = std::min(text.find('\n'), text.size());
    body(text.substr(0, end), number);
    text.remove_prefix(std::min(end + 1, text.size()));
  }
}

using Names = std::vector<std::string_view>;

inline bool contains(const Names& names, std::string_view name) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

inline Names joined(Names first, const Names& more) {
  first.insert(first.end(), more.begin(), more.end());
  return first;
}

inline constexpr std::string_view kNoBreakSpace = "\u00A0";

constexpr bool is_blank(char letter) { return letter == ' ' || letter == '\t' || letter == '\n'; }

/// The bytes of the blank that the text begins with; 0 for none.
constexpr std::size_t blank_at(std::string_view text) {
  if (!text.empty() && is_blank(text.front())) return 1;
  return text.starts_with(kNoBreakSpace) ? kNoBreakSpace.size() : 0;
}

std::vector<std::string_view> split(std::string_view text, char separator);
std::string_view trim(std::string_view text);
std::string lower_case(std::string_view text);
/// Quoted where it must be. What a spreadsheet would take for a formula gets an apostrophe in
/// front.
std::string csv_cell(std::string cell);

/// Nothing unless the whole text is one finite number.
std::optional<double> parse_number(std::string_view text);
/// Also a decimal comma, Fortran's 1.d23 and a typeset minus sign.
std::optional<double> parse_typed_number(std::string_view text);
std::optional<std::int64_t> parse_integer(std::string_view text);

}  // namespace starquake
