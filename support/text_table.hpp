#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/error.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

namespace starquake {

/// A delimited text file with a header, as people and spreadsheets save it: commas, semicolons,
/// tabs, bars or spaces; quotes; decimal commas; a title above; blank rows and # comments.
/// Everything throws InputError.
class TextTable {
 public:
  /// Columns that tell the header, each by any of its names in lower case.
  using Keys = std::vector<Names>;

  struct Column {
    std::size_t index = 0;
    std::optional<double> factor;  // to SI, if its heading has a unit: "vp (km/s)" or "x_km"
  };

  /// The header is the first row that holds the keys, in two columns or more.
  TextTable(const std::filesystem::path& path, const Keys& keys);
  static bool has_header(const std::filesystem::path& path, const Keys& keys);

  /// In lower case; empty where a column has no name.
  [[nodiscard]] const std::vector<std::string>& columns() const { return columns_; }
  /// The column with the first of these names that the header has.
  [[nodiscard]] std::optional<Column> find(const Names& names,
                                           Dimension dimension = Dimension::none) const;
  [[nodiscard]] Column require(const Names& names, Dimension dimension = Dimension::none) const;
  [[nodiscard]] Place header_place() const { return {file_, header_line_}; }

  [[nodiscard]] std::size_t rows() const { return rows_.size(); }
  [[nodiscard]] Place place(std::size_t row) const { return {file_, rows_[row].line}; }
  [[nodiscard]] const std::string& text(std::size_t row, const Column& column) const {
    return rows_[row].cells[column.index];
  }
  [[nodiscard]] double number(std::size_t row, const Column& column) const;

 private:
  struct Row {
    int line;
    std::vector<std::string> cells;
  };

  TextTable() = default;
  bool take_header(std::string_view line, const Keys& keys);
  void take_row(std::string_view line, int number);

  std::string file_;
  int header_line_ = 0;
  char separator_ = ',';
  bool has_decimal_point_ = false;
  bool has_decimal_comma_ = false;
  std::vector<std::string> columns_;
  std::vector<Row> rows_;
};

}  // namespace starquake
