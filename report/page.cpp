#include "report/page.hpp"

#include <fmt/format.h>

#include "support/system/files.hpp"
#include "support/text/anonymous.hpp"

namespace starquake {

extern const char* const kPageStyle;

namespace {

constexpr std::string_view kHead = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="generator" content="starquake">
)";

}  // namespace

std::string escaped(std::string_view text) {
  std::string html;
  for (const char letter : text) {
    if (std::string_view("<>&\"'").find(letter) == std::string_view::npos) {
      html += letter;
    } else {
      html += fmt::format("&#{};", static_cast<int>(letter));
    }
  }
  return html;
}

Page::Page(std::string_view title)
    : html_(fmt::format(R"({0}<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{1}</title>
<style>
{2}</style>
</head>
<body>
<h1>{1}</h1>
)",
                        kHead, escaped(title), kPageStyle)) {}

void Page::heading(std::string_view text) { html_ += "<h2>" + escaped(text) + "</h2>\n"; }

void Page::paragraph(std::string_view text) { html_ += "<p>" + escaped(text) + "</p>\n"; }

void Page::finding(std::string_view text) {
  html_ += "<p class=\"finding\">" + escaped(text) + "</p>\n";
}

void Page::warnings(const Warnings& texts) {
  for (const std::string& text : texts) {
    html_ += "<p class=\"warning\">Warning: " + escaped(anonymous(text)) + "</p>\n";
  }
}

void Page::table(const Table& table) {
  const auto add = [&](const std::vector<std::string>& row, const char* tag) {
    html_ += "<tr>";
    for (const std::string& cell : row) html_ += fmt::format("<{0}>{1}</{0}>", tag, escaped(cell));
    html_ += "</tr>\n";
  };
  html_ += "<div class=\"table\"><table>\n";
  if (!table.header.empty()) add(table.header, "th");
  for (const std::vector<std::string>& row : table.rows) add(row, "td");
  html_ += "</table></div>\n";
}

bool Page::wrote(const std::filesystem::path& file) {
  return MappedFile(file).text().starts_with(kHead);
}

}  // namespace starquake
