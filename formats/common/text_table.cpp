#include "formats/common/text_table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "formats/common/heading.hpp"

namespace starquake {
namespace {

constexpr int kLastHeaderLine = 10'000;

/// Drops the empty cells at the end, down to `least` cells.
template <class Cells>
Cells without_empty_end(Cells cells, std::size_t least) {
  while (cells.size() > least && cells.back().empty()) cells.pop_back();
  return cells;
}

bool is_missing(std::string_view cell) {
  return cell.size() <= 4 && contains({"", "nan", "-nan", "na", "n/a", "#n/a", "null", "none", "-",
                                       "--", "?", "\u2013", "\u2014"},
                                      lower_case(cell));
}

std::string_view without_brackets(std::string_view cell) { return bracketed(cell).value_or(cell); }

bool is_row_of_units(const Names& cells) {
  const auto is_value = [](std::string_view cell) {
    return cell != "1" && parse_typed_number(cell);
  };
  const auto states_unit = [](std::string_view cell) { return is_unit(without_brackets(cell)); };
  if (std::ranges::all_of(cells, is_missing)) return true;
  return std::ranges::none_of(cells, is_value) &&
         std::ranges::count_if(cells, states_unit) > std::ranges::count(cells, "1");
}

}  // namespace

TextTable::TextTable(const std::filesystem::path& path, const Keys& keys,
                     const std::optional<Implied>& implied)
    : rows_(path), header_{path.string()} {
  if (!keys.empty() &&
      (find_header(keys, /*in_comment=*/false) || find_header(keys, /*in_comment=*/true))) {
    take_rows();
  } else if (implied) {
    take_implied_rows(*implied);
  } else {
    std::vector<std::string> wanted;
    for (const Names& names : keys) wanted.push_back(fmt::format("a '{}' column", names.front()));
    throw InputError({header_.file, 1},
                     fmt::format("no header row with {}", fmt::join(wanted, " and ")));
  }
  for (const std::string& heading : headings_) columns_.push_back(lower_case(heading));
  marks_ = DigitMarks(separator_);
  for (const std::string_view cell : cells_) marks_.observe(cell);
}

bool TextTable::find_header(const Keys& keys, bool in_comment) {
  rows_.rewind();
  int line = 0;
  while (line == 0 && rows_.next_line() && rows_.place().line <= kLastHeaderLine) {
    // The FDSN's station lists have their header in a comment.
    if (take_header(keys, rows_.is_comment() == in_comment ? ",;\t| " : "|"))
      line = rows_.place().line;
  }
  if (line == 0) return false;
  // Any other comment must be shaped like the rows, or it is only a remark.
  const bool is_doubtful = rows_.is_comment() && separator_ != '|';
  const bool has_row = rows_.next(separator_);
  if (is_doubtful && rows_.cells().size() != headings_.size()) return false;
  header_.line = line;
  if (!has_row) throw InputError(header_, "there are no rows below the header");
  return true;
}

bool TextTable::take_header(const Keys& keys, std::string_view separators) {
  for (const char separator : separators) {
    rows_.split(separator);
    headings_.clear();
    for (const std::string_view cell : without_empty_end(rows_.cells(), 0)) {
      const bool is_unit_of_last = separator == ' ' && !headings_.empty() &&
                                   (cell.starts_with('(') || cell.starts_with('['));
      (is_unit_of_last ? headings_.back() : headings_.emplace_back()) += cell;
    }
    const auto is_there = [&](const Names& names) {
      return std::ranges::any_of(
          headings_, [&](const std::string& heading) { return has_name(heading, names); });
    };
    if (headings_.size() < 2 || !std::ranges::all_of(keys, is_there)) continue;
    // Between spaces, a lone key could be any word of a title.
    if (separator == ' ' && keys.size() == 1 && !has_name(headings_[0], keys[0])) continue;
    separator_ = separator;
    return true;
  }
  rows_.split(TextRows::kLoose);  // a title is one line, whatever it quotes
  return false;
}

void TextTable::take_rows() {
  do {
    Names cells = without_empty_end(rows_.cells(), headings_.size());
    if (cells.size() != headings_.size()) {
      rows_.refuse(fmt::format("this row has {} values, but the header has {}", cells.size(),
                               headings_.size()));
    }
    if (std::ranges::equal(cells, headings_)) continue;  // as in lists that were joined
    if (lines_.empty() && units_.empty() && is_row_of_units(cells)) {
      units_ = cells;
    } else {
      add_row(std::move(cells));
    }
  } while (rows_.next(separator_));
  if (lines_.empty()) throw InputError(header_, "there are no rows below the header");
}

void TextTable::take_implied_rows(const Implied& implied) {
  separator_ = TextRows::kLoose;
  headings_.clear();
  for (rows_.rewind(); rows_.next();) {
    if (rows_.cells().size() == 1) rows_.split(',');
    if (implied.is_passed_over(rows_, !lines_.empty())) continue;
    Names cells = rows_.cells();
    const std::size_t count =
        implied.ignores_more ? std::min(cells.size(), implied.headings.size()) : cells.size();
    if (count < implied.least || count > implied.headings.size()) {
      rows_.refuse(fmt::format("this row has {} values, but without a header the columns are: {}",
                               count, fmt::join(implied.headings, ", ")));
    }
    if (lines_.empty())
      headings_.assign(implied.headings.begin(), implied.headings.begin() + count);
    if (count != headings_.size()) {
      rows_.refuse(
          fmt::format("this row has {} values, but those above have {}", count, headings_.size()));
    }
    cells.resize(count);
    add_row(std::move(cells));
  }
  if (lines_.empty()) {
    throw InputError(header_,
                     fmt::format("there is neither a header that is known nor a row of: {}",
                                 fmt::join(implied.headings, ", ")));
  }
}

void TextTable::add_row(Names cells) {
  cells_.insert(cells_.end(), cells.begin(), cells.end());
  lines_.push_back(rows_.place().line);
}

std::optional<TextTable::Column> TextTable::find(const Names& names, Dimension dimension) const {
  for (const std::string_view name : names) {
    std::optional<Column> found;
    for (std::size_t index = 0; index < headings_.size(); ++index) {
      std::optional<std::string_view> unit = unit_in_heading(headings_[index], name);
      if (!unit) continue;
      if (found) throw InputError(header_, fmt::format("two columns are named '{}'", name));
      found = Column{.index = index, .is_small = dimension == Dimension::angle};
      if (unit->empty() && !units_.empty()) unit = without_brackets(units_[index]);
      if (is_missing(*unit) || dimension == Dimension::none) continue;
      found->factor = unit_factor(*unit, dimension);
      if (!found->factor) {
        throw InputError(header_, fmt::format("the unit of '{}', {}, is unknown or not one for {}",
                                              columns_[index], *unit, name));
      }
      found->is_small = found->is_small || *found->factor >= 1e3;
    }
    if (found) return found;
  }
  return std::nullopt;
}

TextTable::Column TextTable::require(const Names& names, Dimension dimension) const {
  if (const std::optional<Column> column = find(names, dimension)) return *column;
  throw InputError(header_, fmt::format("the header has no '{}' column", names.front()));
}

bool TextTable::holds_values(std::size_t index) const {
  std::size_t words = 0;
  std::size_t numbers = 0;
  bool is_zero = true;
  bool counts_rows = true;
  for (std::size_t row = 0; row < rows(); ++row) {
    const std::optional<double> value = marks_.read(text(row, {index}));
    (value ? numbers : words) += is_missing(text(row, {index})) ? 0 : 1;
    is_zero = is_zero && value.value_or(0) == 0;
    counts_rows = counts_rows && value == row + (text(0, {index}) == "0" ? 0 : 1);
  }
  return numbers >= words && !is_zero && !counts_rows;
}

void TextTable::refuse_unknown_columns(std::string_view value, Dimension dimension,
                                       const Names& known, const Names& harmless) const {
  for (std::size_t index = 0; index < headings_.size(); ++index) {
    const std::string& heading = headings_[index];
    const std::string_view unit =
        bracketed(heading).value_or(units_.empty() ? "" : without_brackets(units_[index]));
    if (has_name(heading, known) || has_only_words(heading, harmless) || !holds_values(index) ||
        (is_unit(unit) && !unit_factor(unit, dimension)))
      continue;
    throw InputError(
        header_,
        fmt::format("there is no '{0}' column, and column {1}, '{2:.40}', is not known and "
                    "might hold it. If it does, head it '{0}'. If not, remove it or add "
                    "that column.",
                    value, index + 1, heading));
  }
}

double TextTable::number(std::size_t row, const Column& column) const {
  std::string_view cell = text(row, column);
  cell = trim(cell.substr(0, cell.find(" #")));
  if (!column.is_small && marks_.leave_open(cell)) {
    throw InputError(place(row),
                     fmt::format("{} = '{}' could be a fraction or thousands in this table. Write "
                                 "it without grouping, or with other than three decimals.",
                                 columns_[column.index], cell));
  }
  const std::optional<double> value = marks_.read(cell);
  return (value ? *value : number_at(place(row), columns_[column.index], cell)) *
         column.factor.value_or(1);
}

std::optional<double> TextTable::number_if_any(std::size_t row,
                                               const std::optional<Column>& column) const {
  if (!column || is_missing(text(row, *column))) return std::nullopt;
  return number(row, *column);
}

}  // namespace starquake
