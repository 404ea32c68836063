#include "report/table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "support/text/text.hpp"

namespace starquake {
namespace {

using Row = std::vector<std::string>;

/// In UTF-8's characters.
std::size_t width_of(const std::string& cell) {
  return std::count_if(cell.begin(), cell.end(), [](char byte) { return (byte & 0xC0) != 0x80; });
}

}  // namespace

std::string Table::text() const {
  std::vector<Row> all{header};
  all.insert(all.end(), rows.begin(), rows.end());
  std::vector<std::size_t> widths(header.size());
  for (const Row& row : all) {
    for (std::size_t n = 0; n < row.size(); ++n) widths[n] = std::max(widths[n], width_of(row[n]));
  }
  std::string lines;
  for (const Row& row : all) {
    for (std::size_t n = 0; n < row.size(); ++n) {
      lines.append(row[n]).append(widths[n] - width_of(row[n]) + 2, ' ');
    }
    lines.erase(lines.find_last_not_of(' ') + 1) += '\n';
  }
  return lines;
}

std::string Table::csv() const {
  std::string lines;
  const auto add = [&](Row row) {
    std::transform(row.begin(), row.end(), row.begin(), csv_cell);
    lines += fmt::format("{}\n", fmt::join(row, ","));
  };
  add(header);
  std::for_each(rows.begin(), rows.end(), add);
  return lines;
}

}  // namespace starquake
