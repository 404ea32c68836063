#include "support/text_lines.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace starquake {

TextLines::TextLines(const std::filesystem::path& path)
    : file_(path.string()), text_(read_text(path)), rest_(text_) {}

bool TextLines::next() {
  words_.clear();
  while (words_.empty() && !rest_.empty()) {
    line_ = rest_.substr(0, rest_.find('\n'));
    rest_.remove_prefix(std::min(line_.size() + 1, rest_.size()));
    ++number_;
    split_line(/*at_commas=*/false);
    if (words_.empty()) continue;
    const std::string_view first = words_.front();
    if (first.ends_with(',') || std::count(first.begin(), first.end(), ',') > 1) split_at_commas();
  }
  return !words_.empty();
}

void TextLines::split_line(bool at_commas) {
  const auto gap_at = [&](std::string_view text) -> std::size_t {
    const char letter = text.front();
    return letter == ';' || letter == '"' || (at_commas && letter == ',') ? 1 : blank_at(text);
  };
  words_.clear();
  for (std::string_view rest = line_;
       !rest.empty() && rest.front() != '#' && !rest.starts_with("//");) {
    std::size_t length = 0;
    while (length < rest.size() && gap_at(rest.substr(length)) == 0) ++length;
    if (length > 0) words_.push_back(rest.substr(0, length));
    rest.remove_prefix(length > 0 ? length : gap_at(rest));
  }
}

bool TextLines::is_number(std::size_t word) const {
  return word < words_.size() && parse_typed_number(words_[word], /*decimal_comma=*/true);
}

int TextLines::numbers() const {
  int count = 0;
  for (std::size_t word = 0; word < words_.size(); ++word) count += is_number(word) ? 1 : 0;
  return count;
}

double TextLines::number(std::size_t word, std::string_view what) const {
  if (word >= words_.size()) refuse(fmt::format("{} is missing", what));
  const std::optional<double> value = parse_typed_number(words_[word], /*decimal_comma=*/true);
  if (!value) refuse(fmt::format("{} = '{:.40}' is not a finite number", what, words_[word]));
  return *value;
}

int TextLines::count(std::size_t word, std::string_view what, int words_each) const {
  const double value = number(word, what);
  if (value < 0 || value != std::floor(value)) {
    refuse(fmt::format("{} = {:g} must be a whole number, and not negative", what, value));
  }
  if (2 * value * words_each > static_cast<double>(rest_.size() + 1)) {
    refuse(fmt::format("{} = {:.0f} is more than the remaining {} bytes of the file can hold", what,
                       value, rest_.size()));
  }
  return static_cast<int>(value);
}

}  // namespace starquake
