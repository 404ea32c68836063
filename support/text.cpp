#include "support/text.hpp"

#include <iconv.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "support/error.hpp"
#include "support/files.hpp"

namespace starquake {
namespace {

std::optional<std::string> to_utf8(std::string bytes, const char* encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(converter) == -1) return std::nullopt;
  std::string text(2 * bytes.size(), '\0');
  char* from = bytes.data();
  char* to = text.data();
  std::size_t unread = bytes.size();
  std::size_t room = text.size();
  iconv(converter, &from, &unread, &to, &room);
  iconv_close(converter);
  if (unread > 0) return std::nullopt;
  text.resize(text.size() - room);
  return text;
}

std::optional<std::string> decode(std::string bytes) {
  if (bytes.size() >= 2) {
    if (bytes.starts_with("\xFF\xFE") || bytes[1] == '\0') return to_utf8(bytes, "UTF-16LE");
    if (bytes.starts_with("\xFE\xFF") || bytes[0] == '\0') return to_utf8(bytes, "UTF-16BE");
  }
  if (std::all_of(bytes.begin(), bytes.end(), [](unsigned char byte) { return byte < 0x80; }))
    return bytes;
  if (auto text = to_utf8(bytes, "UTF-8")) return text;
  return to_utf8(bytes, "ISO-8859-1");
}

template <class Number>
std::optional<Number> parse_whole(std::string_view text) {
  text = trim(text);
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Number value{};
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  if (error != std::errc{} || stop != end) return std::nullopt;
  return value;
}

}  // namespace

std::string read_text(const std::filesystem::path& path) {
  std::optional<std::string> decoded = decode(read_file(path));
  if (!decoded || decoded->find('\0') != std::string::npos) {
    throw InputError({path.string()}, "this is not a text file");
  }
  std::string_view rest = *decoded;
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  while (rest.starts_with(kByteOrderMark)) rest.remove_prefix(kByteOrderMark.size());

  if (rest.find('\r') == std::string_view::npos)
    return std::move(decoded->erase(0, decoded->size() - rest.size()));

  std::string text;
  text.reserve(rest.size());
  char previous = '\0';
  for (const char letter : rest) {
    if (letter != '\n' || previous != '\r') text += letter == '\r' ? '\n' : letter;
    previous = letter;
  }
  return text;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  while (true) {
    const std::size_t end = text.find(separator);
    parts.push_back(text.substr(0, end));
    if (end == std::string_view::npos) return parts;
    text.remove_prefix(end + 1);
  }
}

std::string_view trim(std::string_view text) {
  while (const std::size_t bytes = blank_at(text)) text.remove_prefix(bytes);
  while (!text.empty() && (is_blank(text.back()) || text.ends_with(kNoBreakSpace))) {
    text.remove_suffix(is_blank(text.back()) ? 1 : kNoBreakSpace.size());
  }
  return text;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lower;
}

std::optional<double> parse_number(std::string_view text) {
  const std::optional<double> value = parse_whole<double>(text);
  return value && std::isfinite(*value) ? value : std::nullopt;
}

std::optional<double> parse_typed_number(std::string_view text, bool decimal_comma) {
  if (const std::optional<double> plain = parse_number(text)) return plain;
  constexpr std::string_view kMinusSign = "\u2212";
  std::string digits(text);
  if (digits.starts_with(kMinusSign)) digits.replace(0, kMinusSign.size(), "-");
  for (char& letter : digits) {
    if (letter == 'd' || letter == 'D') letter = 'e';
    if (letter == ',' && decimal_comma) letter = '.';
  }
  return parse_number(digits);
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
  return parse_whole<std::int64_t>(text);
}

}  // namespace starquake
