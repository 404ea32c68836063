#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/common/digit_marks.hpp"
#include "formats/common/text_rows.hpp"
#include "formats/common/units.hpp"
#include "support/error.hpp"

namespace starquake {

/// A table of text as people and spreadsheets save it: commas, semicolons, tabs, bars or spaces;
/// quotes; decimal commas; a title above and a row of units below the header; blank rows and
/// # comments. Everything throws InputError.
class TextTable {
 public:
  /// Columns that tell the header, each by any of its names, as unit_in_heading() takes them.
  using Keys = std::vector<Names>;

  /// The columns of a format that has no header.
  struct Implied {
    Names headings;
    std::size_t least = 0;  // of those, in a row
    bool ignores_more = false;
    /// Whether a row is a title or a label. It is told whether values have come yet.
    std::function<bool(const TextRows&, bool has_begun)> is_passed_over;
  };

  struct Column {
    std::size_t index = 0;
    std::optional<double> factor;  // to SI, if the table states its unit
    bool is_small = false;         // its numbers stay below 1,000, so a mark in them is decimal
  };

  /// The header is the first row that holds the keys, in two columns or more. Without one, or
  /// without keys, the table has the implied columns.
  TextTable(const std::filesystem::path& path, const Keys& keys,
            const std::optional<Implied>& implied = std::nullopt);

  /// In lower case; empty where a column has no name.
  [[nodiscard]] const std::vector<std::string>& columns() const { return columns_; }
  /// The column with the first of these names that the header has.
  [[nodiscard]] std::optional<Column> find(const Names& names,
                                           Dimension dimension = Dimension::none) const;
  [[nodiscard]] Column require(const Names& names, Dimension dimension = Dimension::none) const;
  /// For a value that no column was found for: refuses any column of numbers that might hold it,
  /// which is one that has none of the `known` names and not just `harmless` words.
  void refuse_unknown_columns(std::string_view value, Dimension dimension, const Names& known,
                              const Names& harmless) const;
  [[nodiscard]] Place header_place() const { return header_; }

  [[nodiscard]] std::size_t rows() const { return lines_.size(); }
  [[nodiscard]] Place place(std::size_t row) const { return {header_.file, lines_[row]}; }
  [[nodiscard]] std::string_view text(std::size_t row, const Column& column) const {
    return cells_[row * columns_.size() + column.index];
  }
  [[nodiscard]] double number(std::size_t row, const Column& column) const;
  /// Nothing without a column, or for a cell that is empty, NaN or the like.
  [[nodiscard]] std::optional<double> number_if_any(std::size_t row,
                                                    const std::optional<Column>& column) const;

 private:
  bool find_header(const Keys& keys, bool in_comment);
  bool take_header(const Keys& keys, std::string_view separators);
  void take_rows();
  void take_implied_rows(const Implied& implied);
  void add_row(Names cells);
  [[nodiscard]] bool holds_values(std::size_t index) const;

  TextRows rows_;
  Place header_;
  char separator_ = TextRows::kLoose;
  DigitMarks marks_{separator_};
  std::vector<std::string> headings_;
  std::vector<std::string> columns_;
  Names units_;  // of a row of them
  Names cells_;
  std::vector<int> lines_;
};

}  // namespace starquake
