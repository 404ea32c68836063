#include "formats/common/text_rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace starquake {
namespace {

bool ends_cell(std::string_view rest, char separator) {
  return rest.empty() || rest.front() == '\n' ||
         (separator == ' ' ? blank_at(rest) > 0 : rest.front() == separator);
}

void skip_blanks(std::string_view& rest, char separator) {
  while (blank_at(rest) > 0 && rest.front() != '\n' && (separator != '\t' || rest.front() != '\t'))
    rest.remove_prefix(blank_at(rest));
}

}  // namespace

TextRows::TextRows(const std::filesystem::path& path)
    : file_(path.string()), text_(read_text(path)) {}

void TextRows::rewind() {
  begin_ = end_ = 0;
  number_ = 0;
  cells_.clear();
}

std::string_view TextRows::line() const {
  const std::string_view rest = std::string_view(text_).substr(begin_);
  return rest.substr(0, rest.find('\n'));
}

bool TextRows::next_line() {
  cells_.clear();
  if (end_ >= text_.size()) return false;
  number_ += std::max<int>(1, std::count(&text_[begin_], &text_[end_], '\n'));
  begin_ = end_;
  end_ += line().size() + 1;
  return true;
}

bool TextRows::next(char separator) {
  while (next_line()) {
    if (is_comment()) continue;
    split(separator);
    if (!std::ranges::all_of(cells_, &std::string_view::empty)) return true;
  }
  return false;
}

bool TextRows::is_comment() const {
  // A spreadsheet's error values begin like a comment, but stand for a cell.
  constexpr std::array kErrors{"#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"};
  const std::string_view text = trim(line());
  return text.starts_with('#') &&
         std::ranges::none_of(kErrors, [&](const char* error) { return text.starts_with(error); });
}

void TextRows::split(char separator) {
  if (separator == kLoose) {
    end_ = begin_ + line().size() + 1;
    split_loosely(/*at_commas=*/false);
    if (!cells_.empty() && (cells_[0].ends_with(',') || std::ranges::count(cells_[0], ',') > 1))
      split_loosely(/*at_commas=*/true);
    return;
  }
  cells_.clear();
  std::string_view rest = std::string_view(text_).substr(begin_);
  if (is_comment()) rest.remove_prefix(rest.find('#') + 1);
  while (true) {
    skip_blanks(rest, separator);
    if (separator == ' ' && (ends_cell(rest, '\n') || rest.starts_with("# "))) break;
    if (!take_quoted(rest, separator)) {
      std::size_t length = 0;
      while (!ends_cell(rest.substr(length), separator)) ++length;
      cells_.push_back(trim(rest.substr(0, length)));
      rest.remove_prefix(length);
    }
    if (ends_cell(rest, '\n')) break;
    if (separator != ' ') rest.remove_prefix(1);
  }
  end_ = text_.size() - rest.size() + std::min(rest.find('\n'), rest.size()) + 1;
}

bool TextRows::take_quoted(std::string_view& rest, char separator) {
  if (!rest.starts_with('"')) return false;
  std::size_t close = rest.find('"', 1);
  while (close < rest.size() && rest.substr(close).starts_with("\"\""))
    close = rest.find('"', close + 2);
  if (close >= rest.size()) return false;
  std::string_view after = rest.substr(close + 1);
  if (separator != ' ') skip_blanks(after, separator);
  std::string_view cell = rest.substr(1, close - 1);
  // The FDSN's lists quote nothing, so there a pair of marks must not join cells.
  if (!ends_cell(after, separator) ||
      (separator == '|' && cell.find_first_of("|\n") != std::string_view::npos))
    return false;
  if (cell.find('"') != std::string_view::npos) {
    std::string& plain = unquoted_.emplace_back();
    for (std::size_t at = 0; at < cell.size(); at += cell[at] == '"' ? 2 : 1) plain += cell[at];
    cell = plain;
  }
  cells_.push_back(trim(cell));
  rest = after;
  return true;
}

void TextRows::split_loosely(bool at_commas) {
  const auto gap_at = [&](std::string_view text) -> std::size_t {
    const char letter = text.front();
    return letter == ';' || letter == '"' || (at_commas && letter == ',') ? 1 : blank_at(text);
  };
  cells_.clear();
  for (std::string_view rest = line();
       !rest.empty() && rest.front() != '#' && !rest.starts_with("//");) {
    std::size_t length = 0;
    while (length < rest.size() && gap_at(rest.substr(length)) == 0) ++length;
    if (length > 0) cells_.push_back(rest.substr(0, length));
    rest.remove_prefix(length > 0 ? length : gap_at(rest));
  }
}

bool TextRows::is_number(std::size_t cell) const {
  return cell < cells_.size() && parse_typed_number(cells_[cell]);
}

int TextRows::numbers() const {
  return static_cast<int>(std::ranges::count_if(
      cells_, [](std::string_view cell) { return parse_typed_number(cell).has_value(); }));
}

double TextRows::number(std::size_t cell, std::string_view what) const {
  if (cell >= cells_.size()) refuse(fmt::format("{} is missing", what));
  if (const std::optional<double> value = parse_typed_number(cells_[cell])) return *value;
  return number_at(place(), what, cells_[cell]);
}

int TextRows::count(std::size_t cell, std::string_view what, int cells_each) const {
  const double value = number(cell, what);
  if (value < 0 || value != std::floor(value)) {
    refuse(fmt::format("{} = {:g} must be a whole number, and not negative", what, value));
  }
  const std::size_t left = text_.size() - std::min(end_, text_.size());
  if (2 * value * cells_each > static_cast<double>(left + 1)) {
    refuse(fmt::format("{} = {:.0f} is more than the remaining {} bytes of the file can hold", what,
                       value, left));
  }
  return static_cast<int>(value);
}

double number_at(const Place& place, std::string_view what, std::string_view text, double least,
                 double most) {
  const std::optional<double> value = parse_typed_number(text);
  if (!value)
    throw InputError(place, fmt::format("{} = '{:.40}' is not a finite number", what, text));
  if (*value < least || *value > most) {
    throw InputError(place,
                     fmt::format("{} = {:g} must be from {:g} to {:g}", what, *value, least, most));
  }
  return *value;
}

}  // namespace starquake
