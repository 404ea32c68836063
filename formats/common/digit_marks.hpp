#pragma once

#include <array>
#include <optional>
#include <string_view>

namespace starquake {

/// What a table's points and commas stand for. 1,200 and 1.200 are a fraction in one place and
/// thousands in another, and only the table's other numbers can tell.
class DigitMarks {
 public:
  /// `separator` parts the table's cells.
  explicit DigitMarks(char separator) : separator_(separator) {}

  /// Learns from a cell, if that is a number.
  void observe(std::string_view cell);
  /// Whether a number could be read in two ways, given all that was observed.
  [[nodiscard]] bool leave_open(std::string_view cell) const;
  /// Nothing unless it is a finite number. One that is left open is read as a fraction.
  [[nodiscard]] std::optional<double> read(std::string_view cell) const;

 private:
  char separator_;
  // Of the point and the comma:
  std::array<bool, 2> is_decimal_{};
  std::array<bool, 2> groups_{};
};

}  // namespace starquake
