#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "report/table.hpp"
#include "support/error.hpp"

namespace starquake {

/// As it stands in HTML or SVG, also within quotes.
std::string escaped(std::string_view text);

/// One self-contained HTML page. Only markup() takes anything but plain text.
class Page {
 public:
  explicit Page(std::string_view title);

  void heading(std::string_view text);
  void paragraph(std::string_view text);
  /// What the reader came for.
  void finding(std::string_view text);
  void warnings(const Warnings& texts);
  void table(const Table& table);
  void markup(std::string_view html) { html_ += html; }

  [[nodiscard]] std::string html() const { return html_ + "</body>\n</html>\n"; }

  /// Whether the file is a page of ours.
  static bool wrote(const std::filesystem::path& file);

 private:
  std::string html_;
};

}  // namespace starquake
