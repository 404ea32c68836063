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

std::vector<std::string_view> split(std::string_view text, char separator);
std::string_view trim(std::string_view text);
std::string lower_case(std::string_view text);

/// Nothing unless the whole text is one finite number.
std::optional<double> parse_number(std::string_view text);
std::optional<std::int64_t> parse_integer(std::string_view text);

}  // namespace starquake
