#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "support/error.hpp"

namespace starquake {

/// A delimited text file with a header, as people and spreadsheets save it: commas, semicolons,
/// tabs, bars or spaces; quotes; decimal commas; a title above; blank rows and # comments.
class TextTable {
 public:
  /// The header is the first row that holds `key_column` (given in lower case) and another name.
  TextTable(const std::filesystem::path& path, std::string_view key_column);

  /// In lower case; empty where a column has no name.
  [[nodiscard]] const std::vector<std::string>& columns() const { return columns_; }
  [[nodiscard]] std::size_t rows() const { return rows_.size(); }
  [[nodiscard]] Place place(std::size_t row) const { return {file_, rows_[row].line}; }
  [[nodiscard]] double number(std::size_t row, std::size_t column) const;

 private:
  struct Row {
    int line;
    std::vector<std::string> cells;
  };

  bool take_header(std::string_view line, std::string_view key_column);
  void take_row(std::string_view line, int number);

  std::string file_;
  char separator_ = ',';
  std::vector<std::string> columns_;
  std::vector<Row> rows_;
};

}  // namespace starquake
