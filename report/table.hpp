#pragma once

#include <string>
#include <vector>

namespace starquake {

/// Plain text in cells. Every row is as long as the header, which a page's table may lack.
struct Table {
  std::vector<std::string> header;
  std::vector<std::vector<std::string>> rows;

  /// In aligned columns, for a terminal.
  [[nodiscard]] std::string text() const;
  /// Text that a spreadsheet would take for a formula gets an apostrophe in front.
  [[nodiscard]] std::string csv() const;
};

}  // namespace starquake
