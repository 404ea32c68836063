#pragma once

#include <string>
#include <vector>

#include "api/include/starquake.hpp"

namespace starquake {

/// A recipe as the text of a case file, so that one reader validates both.
class RecipeText {
 public:
  static constexpr const char* kFile = "recipe";

  explicit RecipeText(const Recipe& recipe);

  [[nodiscard]] const std::string& text() const { return text_; }
  /// A message about that text, with the recipe's member in place of the line's number.
  [[nodiscard]] std::string reword(const std::string& message) const;

 private:
  void add_line(const std::string& line, const std::string& member = "");
  template <class Item, class Format>
  void add_list(const char* key, const std::vector<Item>& items, const Format& format);

  std::string text_;
  std::vector<std::string> members_;  // by line
};

}  // namespace starquake
