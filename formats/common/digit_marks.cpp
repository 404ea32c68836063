#include "formats/common/digit_marks.hpp"

#include <algorithm>
#include <string>

#include "support/text/text.hpp"

namespace starquake {
namespace {

constexpr std::string_view kMarks = ".,";
constexpr std::string_view kDigits = "0123456789";

/// The text without that mark, if the mark groups its thousands.
std::optional<std::string> ungrouped(std::string_view cell, std::string_view mark) {
  const std::size_t first = cell.find_first_of(kDigits);
  const std::size_t end = cell.find_first_not_of(kDigits, first);
  if (end == std::string_view::npos || end - first > 3 || cell[first] == '0') return std::nullopt;
  std::string digits(cell.substr(0, end));
  for (cell.remove_prefix(end); cell.starts_with(mark); cell.remove_prefix(3)) {
    cell.remove_prefix(mark.size());
    if (std::min(cell.find_first_not_of(kDigits), cell.size()) != 3) return std::nullopt;
    digits += cell.substr(0, 3);
  }
  if (digits.size() == end || !(cell.empty() || kMarks.find(cell[0]) != std::string_view::npos))
    return std::nullopt;
  digits += cell;
  return parse_typed_number(digits) ? std::optional(digits) : std::nullopt;
}

/// The index of the one mark in a number such as 2,500 or -12.000.
std::optional<std::size_t> doubtful_mark(std::string_view cell) {
  if (cell.size() < 5) return std::nullopt;
  const std::size_t mark = kMarks.find(cell[cell.size() - 4]);
  if (mark == std::string_view::npos || cell.find_first_of(kMarks) != cell.size() - 4 ||
      !ungrouped(cell, kMarks.substr(mark, 1)))
    return std::nullopt;
  return mark;
}

}  // namespace

void DigitMarks::observe(std::string_view cell) {
  if (doubtful_mark(cell)) return;
  for (const std::size_t mark : {0, 1}) {
    if (cell.find(kMarks[mark]) == std::string_view::npos) continue;
    if (ungrouped(cell, kMarks.substr(mark, 1))) {
      groups_[mark] = true;
    } else if (!is_decimal_[mark] && read(cell)) {
      is_decimal_[mark] = true;
      // A program that writes a point between commas quotes only the commas of thousands.
      if (mark == 0 && separator_ == ',') groups_[1] = true;
    }
  }
}

bool DigitMarks::leave_open(std::string_view cell) const {
  const std::optional<std::size_t> mark = doubtful_mark(cell);
  if (!mark) return false;
  if (groups_[*mark]) return is_decimal_[*mark];
  if (is_decimal_[1 - *mark]) return true;
  // Spreadsheets write semicolons where the comma is decimal.
  return !is_decimal_[*mark] && (kMarks[*mark] == ',' || separator_ == ';');
}

std::optional<double> DigitMarks::read(std::string_view cell) const {
  const std::optional<std::size_t> mark = doubtful_mark(cell);
  if (!mark || !groups_[*mark]) {
    if (const std::optional<double> value = parse_typed_number(cell)) return value;
  }
  for (const char* group : {",", ".", " ", "'", "\u2019", "\u00A0", "\u202F", "\u2009"}) {
    if (const std::optional<std::string> digits = ungrouped(cell, group))
      return parse_typed_number(*digits);
  }
  return std::nullopt;
}

}  // namespace starquake
