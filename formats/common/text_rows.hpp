#pragma once

#include <cmath>
#include <deque>
#include <filesystem>
#include <string>
#include <string_view>

#include "support/error.hpp"
#include "support/text/text.hpp"

namespace starquake {

/// Walks through a text file row by row, and cuts each into cells. Every reader of numbers in text
/// stands on it. Cells stay valid as long as it lives.
class TextRows {
 public:
  /// A separator for files that name none: blanks, semicolons and quotation marks, and commas if
  /// those in the first cell cannot be decimal. A comment runs from # or //.
  static constexpr char kLoose = '\0';

  /// Throws InputError.
  explicit TextRows(const std::filesystem::path& path);
  TextRows(const TextRows&) = delete;
  TextRows& operator=(const TextRows&) = delete;

  /// Moves to the next row that has a cell and is no comment. At the end it is false.
  bool next(char separator = kLoose);
  /// Moves to the next line, whatever it holds.
  bool next_line();
  /// Cuts the row again, without the # of a comment. With any separator but kLoose, a cell in
  /// quotation marks may hold separators and line breaks. ' ' stands for any run of blanks.
  void split(char separator);
  void rewind();

  /// The first line of the row.
  [[nodiscard]] std::string_view line() const;
  [[nodiscard]] const Names& cells() const { return cells_; }
  [[nodiscard]] Place place() const { return {file_, number_}; }
  [[nodiscard]] bool is_comment() const;
  [[nodiscard]] bool is_number(std::size_t cell) const;
  /// How many of the cells are.
  [[nodiscard]] int numbers() const;

  // These throw InputError, in which `what` names the value.
  [[nodiscard]] double number(std::size_t cell, std::string_view what) const;
  /// How many things follow, each of at least that many cells. The rest of the file must be long
  /// enough for them.
  [[nodiscard]] int count(std::size_t cell, std::string_view what, int cells_each) const;
  [[noreturn]] void refuse(const std::string& cause) const { throw InputError(place(), cause); }

 private:
  void split_loosely(bool at_commas);
  /// Takes the cell that `rest` begins with, if that is in quotation marks.
  bool take_quoted(std::string_view& rest, char separator);

  std::string file_;
  std::string text_;
  std::deque<std::string> unquoted_;  // the cells that are not as the text has them
  std::size_t begin_ = 0;             // of the row
  std::size_t end_ = 0;               // after its last line's end
  int number_ = 0;
  Names cells_;
};

/// Throws InputError unless the text is a number in that range, with a decimal point or comma.
double number_at(const Place& place, std::string_view what, std::string_view text,
                 double least = -HUGE_VAL, double most = HUGE_VAL);

}  // namespace starquake
