#include "support/text/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unicode/ucsdet.h>
#include <unicode/unistr.h>

#include <charconv>
#include <cmath>
#include <span>

#include "support/error.hpp"
#include "support/system/files.hpp"

namespace starquake {
namespace {

/// The Unicode encoding that ICU recognises, and otherwise Latin-1 as Windows extends it.
std::string encoding_of(std::string_view bytes) {
  constexpr int kNoEvidence = 20;  // as for one stray NUL
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
  ucsdet_setText(detector.getAlias(), bytes.data(), static_cast<int>(bytes.size()), &status);
  int count = 0;
  const UCharsetMatch** matches = ucsdet_detectAll(detector.getAlias(), &count, &status);
  for (const UCharsetMatch* match : std::span(matches, count)) {
    const std::string_view name = ucsdet_getName(match, &status);
    if (contains({"UTF-8", "UTF-16LE", "UTF-16BE"}, name) &&
        ucsdet_getConfidence(match, &status) > kNoEvidence)
      return std::string(name);
  }
  return "windows-1252";
}

std::string decode(std::string bytes) {
  if (std::ranges::all_of(bytes, [](unsigned char byte) { return byte > 0 && byte < 0x80; }))
    return bytes;
  std::string text;
  return icu::UnicodeString(bytes.data(), static_cast<int>(bytes.size()),
                            encoding_of(bytes).c_str())
      .toUTF8String(text);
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
  std::string decoded = decode(read_file(path));
  if (decoded.find('\0') != std::string::npos) {
    throw InputError({path.string()}, "this is not a text file");
  }
  std::string_view rest = decoded;
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  while (rest.starts_with(kByteOrderMark)) rest.remove_prefix(kByteOrderMark.size());

  if (rest.find('\r') == std::string_view::npos)
    return std::move(decoded.erase(0, decoded.size() - rest.size()));

  std::string text;
  text.reserve(rest.size());
  char previous = '\0';
  for (const char letter : rest) {
    if (letter != '\n' || previous != '\r') text += letter == '\r' ? '\n' : letter;
    previous = letter;
  }
  return text;
}

std::string csv_cell(std::string cell) {
  const std::size_t first = cell.find_first_not_of(" \t\r\n");
  if (first != std::string::npos && cell.find_first_of("=+-@") == first && !parse_number(cell)) {
    cell.insert(0, "'");
  }
  if (cell.find_first_of(",;\"\t\r\n") == std::string::npos) return cell;
  return fmt::format("\"{}\"", fmt::join(split(cell, '"'), "\"\""));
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

std::optional<double> parse_typed_number(std::string_view text) {
  if (const std::optional<double> plain = parse_number(text)) return plain;
  constexpr std::string_view kMinusSign = "\u2212";
  std::string digits(text);
  if (digits.starts_with(kMinusSign)) digits.replace(0, kMinusSign.size(), "-");
  for (char& letter : digits) {
    if (letter == 'd' || letter == 'D') letter = 'e';
    if (letter == ',') letter = '.';
  }
  return parse_number(digits);
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
  return parse_whole<std::int64_t>(text);
}

}  // namespace starquake
