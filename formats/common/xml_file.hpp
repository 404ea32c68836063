#pragma once

#include <pugixml.hpp>

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/error.hpp"
#include "support/text/instant.hpp"

namespace starquake {

/// Whether a file's text begins as XML does.
bool is_xml(std::string_view text);

/// A file's text, or that of an object in a program, whose lines nobody sees.
struct XmlText {
  std::string name;
  std::string text;
  bool has_lines = false;

  static XmlText of_file(const std::filesystem::path& path);
};

/// An XML file, whose elements go by their names without a namespace. Everything throws InputError.
class XmlFile {
 public:
  /// `root` is the name that its first element must have.
  XmlFile(const XmlText& source, std::string_view root);

  [[nodiscard]] pugi::xml_node root() const { return document_.document_element(); }
  [[nodiscard]] Place place(const pugi::xml_node& node) const;
  /// Nothing where there is no such element, as in "latitude/value", or it is empty.
  [[nodiscard]] std::optional<double> number(const pugi::xml_node& node, const char* path) const;
  /// `text` belongs to the node, and gives nothing if it is empty.
  [[nodiscard]] std::optional<Instant> instant(const pugi::xml_node& node, std::string_view what,
                                               std::string_view text) const;

 private:
  [[nodiscard]] Place place_at(std::ptrdiff_t offset) const;

  std::string name_;
  bool has_lines_;
  std::vector<std::size_t> line_ends_;
  pugi::xml_document document_;
};

/// Of an element below a node; empty if there is none.
std::string_view text_at(const pugi::xml_node& node, const char* path);

}  // namespace starquake
