#include "support/text_table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.hpp"

namespace starquake {
namespace {

/// The trimmed cells of a line, without the empty ones at its end.
std::vector<std::string> split_cells(std::string_view line, char separator) {
  std::vector<std::string> cells(1);
  bool quoted = false;
  for (const char letter : line) {
    if (letter == '"') {
      quoted = !quoted;
    } else if (letter != separator || quoted) {
      cells.back() += letter;
    } else if (separator != ' ' || !cells.back().empty()) {
      cells.emplace_back();
    }
  }
  for (std::string& cell : cells) cell = std::string(trim(cell));
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

/// A spreadsheet's error values begin like a comment, but stand for a cell.
bool is_comment(std::string_view line) {
  for (const char* error : {"#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"}) {
    if (line.starts_with(error)) return false;
  }
  return line.starts_with('#');
}

}  // namespace

TextTable::TextTable(const std::filesystem::path& path, std::string_view key_column)
    : file_(path.string()) {
  const std::string text = read_text(path);
  int number = 0;
  bool in_body = false;
  for (const std::string_view line : split(text, '\n')) {
    ++number;
    if (is_comment(trim(line))) continue;
    if (in_body) {
      take_row(line, number);
    } else {
      in_body = take_header(line, key_column);
    }
  }
  if (!in_body) {
    throw InputError({file_, 1}, fmt::format("no header row with a '{}' column", key_column));
  }
}

bool TextTable::take_header(std::string_view line, std::string_view key_column) {
  for (const char separator : {',', ';', '\t', '|', ' '}) {
    std::vector<std::string> names = split_cells(lower_case(line), separator);
    const auto key = std::find(names.begin(), names.end(), key_column);
    // Between spaces, the key could be any word of a title.
    if (names.size() < 2 || key == names.end() || (separator == ' ' && key != names.begin())) {
      continue;
    }
    separator_ = separator;
    columns_ = std::move(names);
    return true;
  }
  return false;
}

void TextTable::take_row(std::string_view line, int number) {
  std::vector<std::string> cells = split_cells(line, separator_);
  if (cells.empty()) return;
  if (cells.size() != columns_.size()) {
    throw InputError({file_, number}, fmt::format("this row has {} values, but the header has {}",
                                                  cells.size(), columns_.size()));
  }
  rows_.push_back({number, std::move(cells)});
}

double TextTable::number(std::size_t row, std::size_t column) const {
  const std::string& cell = rows_[row].cells[column];
  std::string digits = cell;
  if (separator_ != ',') std::replace(digits.begin(), digits.end(), ',', '.');
  if (const std::optional<double> value = parse_number(digits)) return *value;
  throw InputError(place(row),
                   fmt::format("{} = '{}' is not a finite number", columns_[column], cell));
}

}  // namespace starquake
