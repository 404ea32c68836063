#include "support/text_table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace starquake {
namespace {

std::vector<std::string> split_cells(std::string_view line, char separator) {
  std::vector<std::string> cells(1);
  bool quoted = false;
  for (const char letter : separator == ' ' ? trim(line) : line) {
    if (letter == '"') {
      quoted = !quoted;
    } else if (letter != separator || quoted) {
      cells.back() += letter;
    } else if (separator != ' ' || !cells.back().empty()) {
      cells.emplace_back();
    }
  }
  for (std::string& cell : cells) cell = std::string(trim(cell));
  return cells;
}

/// Drops the empty cells at the end, down to `least` cells.
void drop_empty_end(std::vector<std::string>& cells, std::size_t least) {
  while (cells.size() > least && cells.back().empty()) cells.pop_back();
}

/// A spreadsheet's error values begin like a comment, but stand for a cell.
bool is_comment(std::string_view line) {
  for (const char* error : {"#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"}) {
    if (line.starts_with(error)) return false;
  }
  return line.starts_with('#');
}

bool is_joiner(char letter) { return letter == ' ' || letter == '_' || letter == '-'; }

/// What follows `name` in a heading, if that is nothing or a unit. The words of a name may be
/// joined in any way.
std::optional<std::string_view> unit_after(std::string_view heading, std::string_view name) {
  for (const char letter : name) {
    while (!heading.empty() && is_joiner(heading.front())) heading.remove_prefix(1);
    if (!heading.starts_with(letter)) return std::nullopt;
    heading.remove_prefix(1);
  }
  const std::string_view rest = trim(heading);
  if (rest.empty() || rest.front() == '(' || rest.front() == '[') return rest;
  using enum Dimension;
  for (const Dimension dimension : {length, speed, density, angle, time}) {
    if (is_joiner(heading.front()) && unit_factor(rest, dimension)) return rest;
  }
  return std::nullopt;
}

/// Such as 2,500 or -12.000.
bool may_group_thousands(std::string_view cell) {
  constexpr std::string_view kDigits = "0123456789";
  cell.remove_prefix(std::min(cell.find_first_of(kDigits), cell.size()));
  const std::size_t mark = cell.find_first_not_of(kDigits);
  return mark <= 3 && cell.size() == mark + 4 && cell.front() != '0' &&
         (cell[mark] == '.' || cell[mark] == ',') && cell.find_last_not_of(kDigits) == mark;
}

bool has_name(std::string_view heading, const Names& names) {
  return std::any_of(names.begin(), names.end(),
                     [&](std::string_view name) { return unit_after(heading, name); });
}

}  // namespace

TextTable::TextTable(const std::filesystem::path& path, const Keys& keys) : file_(path.string()) {
  for_each_line(read_text(path), [&](std::string_view line, int number) {
    if (header_line_ == 0) {
      if (take_header(line, keys)) header_line_ = number;
    } else if (!is_comment(trim(line))) {
      take_row(line, number);
    }
  });
  if (header_line_ == 0) {
    std::vector<std::string> wanted;
    for (const Names& names : keys) wanted.push_back(fmt::format("a '{}' column", names.front()));
    throw InputError({file_, 1}, fmt::format("no header row with {}", fmt::join(wanted, " and ")));
  }
  if (rows_.empty()) throw InputError(header_place(), "there are no rows below the header");
}

bool TextTable::has_header(const std::filesystem::path& path, const Keys& keys) {
  bool found = false;
  for_each_line(read_text(path), [&](std::string_view line, int) {
    found = found || TextTable().take_header(line, keys);
  });
  return found;
}

bool TextTable::take_header(std::string_view line, const Keys& keys) {
  // The FDSN's station lists have their header in a comment.
  const bool commented = is_comment(trim(line));
  if (commented) line = trim(line).substr(1);
  for (const char separator : std::string_view(commented ? "|" : ",;\t| ")) {
    std::vector<std::string> headings = split_cells(lower_case(line), separator);
    drop_empty_end(headings, 0);
    const auto is_there = [&](const Names& names) {
      return std::any_of(headings.begin(), headings.end(),
                         [&](const std::string& heading) { return has_name(heading, names); });
    };
    if (headings.size() < 2 || !std::all_of(keys.begin(), keys.end(), is_there)) continue;
    // Between spaces, a lone key could be any word of a title.
    if (separator == ' ' && keys.size() == 1 && !has_name(headings.front(), keys.front())) continue;
    separator_ = separator;
    columns_ = std::move(headings);
    return true;
  }
  return false;
}

void TextTable::take_row(std::string_view line, int number) {
  std::vector<std::string> cells = split_cells(line, separator_);
  if (std::all_of(cells.begin(), cells.end(), [](const std::string& cell) { return cell.empty(); }))
    return;
  drop_empty_end(cells, columns_.size());
  if (cells.size() != columns_.size()) {
    throw InputError({file_, number}, fmt::format("this row has {} values, but the header has {}",
                                                  cells.size(), columns_.size()));
  }
  for (const std::string& cell : cells) {
    if (separator_ == ',' || !parse_typed_number(cell, /*decimal_comma=*/true)) continue;
    has_decimal_point_ = has_decimal_point_ || cell.find('.') != std::string::npos;
    has_decimal_comma_ = has_decimal_comma_ || cell.find(',') != std::string::npos;
  }
  rows_.push_back({number, std::move(cells)});
}

std::optional<TextTable::Column> TextTable::find(const Names& names, Dimension dimension) const {
  for (const std::string_view name : names) {
    std::optional<Column> found;
    for (std::size_t index = 0; index < columns_.size(); ++index) {
      const std::optional<std::string_view> unit = unit_after(columns_[index], name);
      if (!unit) continue;
      if (found) throw InputError(header_place(), fmt::format("two columns are named '{}'", name));
      found = Column{index};
      if (unit->empty() || dimension == Dimension::none) continue;
      found->factor = unit_factor(*unit, dimension);
      if (!found->factor) {
        throw InputError(
            header_place(),
            fmt::format("the unit of '{}' is unknown, or not one for {}", columns_[index], name));
      }
    }
    if (found) return found;
  }
  return std::nullopt;
}

TextTable::Column TextTable::require(const Names& names, Dimension dimension) const {
  if (const std::optional<Column> column = find(names, dimension)) return *column;
  throw InputError(header_place(), fmt::format("the header has no '{}' column", names.front()));
}

double TextTable::number(std::size_t row, const Column& column) const {
  const std::string& cell = text(row, column);
  if (has_decimal_point_ && has_decimal_comma_ && may_group_thousands(cell)) {
    throw InputError(place(row),
                     fmt::format("{} = '{}' could be a fraction or thousands, since this table has "
                                 "both points and commas in numbers. Use one, for fractions alone.",
                                 columns_[column.index], cell));
  }
  if (const std::optional<double> value = parse_typed_number(cell, separator_ != ',')) {
    return *value * column.factor.value_or(1);
  }
  throw InputError(place(row),
                   fmt::format("{} = '{}' is not a finite number", columns_[column.index], cell));
}

}  // namespace starquake
