#include "formats/common/xml_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/common/text_rows.hpp"

namespace starquake {
namespace {

struct PrefixRemover final : pugi::xml_tree_walker {
  bool for_each(pugi::xml_node& node) override {
    const std::string_view name = node.name();
    if (const std::size_t colon = name.find(':'); colon != std::string_view::npos)
      node.set_name(std::string(name.substr(colon + 1)).c_str());
    return true;
  }
};

}  // namespace

bool is_xml(std::string_view text) { return trim(text).starts_with('<'); }

XmlText XmlText::of_file(const std::filesystem::path& path) {
  return {path.string(), read_text(path), /*has_lines=*/true};
}

XmlFile::XmlFile(const XmlText& source, std::string_view root)
    : name_(source.name), has_lines_(source.has_lines) {
  const std::string& text = source.text;
  for (std::size_t at = text.find('\n'); at != std::string::npos; at = text.find('\n', at + 1))
    line_ends_.push_back(at);
  const pugi::xml_parse_result result =
      document_.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
  if (!result)
    throw InputError(place_at(result.offset),
                     fmt::format("this is not valid XML: {}", result.description()));
  PrefixRemover remover;
  document_.traverse(remover);
  if (this->root().name() != root) {
    throw InputError(
        place(this->root()),
        fmt::format("this XML begins with <{:.40}>, where <{}> is due", this->root().name(), root));
  }
}

Place XmlFile::place_at(std::ptrdiff_t offset) const {
  if (offset < 0 || !has_lines_) return {name_};
  const auto before = std::ranges::lower_bound(line_ends_, static_cast<std::size_t>(offset));
  return {name_, 1 + static_cast<int>(before - line_ends_.begin())};
}

Place XmlFile::place(const pugi::xml_node& node) const { return place_at(node.offset_debug()); }

std::optional<double> XmlFile::number(const pugi::xml_node& node, const char* path) const {
  const std::string_view text = text_at(node, path);
  if (text.empty() || text == "NaN") return std::nullopt;
  return number_at(place(node.first_element_by_path(path)), path, text, -1e40, 1e40);
}

std::optional<Instant> XmlFile::instant(const pugi::xml_node& node, std::string_view what,
                                        std::string_view text) const {
  const std::optional<Instant> found = parse_instant(text);
  if (found || text.empty()) return found;
  throw InputError(place(node), fmt::format("{} = '{:.40}' is no date and time", what, text));
}

std::string_view text_at(const pugi::xml_node& node, const char* path) {
  return trim(node.first_element_by_path(path).child_value());
}

}  // namespace starquake
