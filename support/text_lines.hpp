#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "support/error.hpp"
#include "support/text.hpp"

namespace starquake {

/// Walks through a text file without a header, line by line and word by word. Blanks and
/// semicolons part the words, and commas do if those in the first cannot be decimal. Blank lines
/// and comments from # or // are passed over.
class TextLines {
 public:
  /// Throws InputError.
  explicit TextLines(const std::filesystem::path& path);
  TextLines(const TextLines&) = delete;
  TextLines& operator=(const TextLines&) = delete;

  /// Moves to the next line that has words. At the end it is false, and there are none.
  bool next();
  /// For a line that must have more words than it seems to.
  void split_at_commas() { split_line(/*at_commas=*/true); }

  [[nodiscard]] std::string_view line() const { return line_; }
  [[nodiscard]] const Names& words() const { return words_; }
  [[nodiscard]] Place place() const { return {file_, number_}; }
  [[nodiscard]] bool is_number(std::size_t word) const;
  /// How many of the words are.
  [[nodiscard]] int numbers() const;

  // These throw InputError, in which `what` names the value.
  [[nodiscard]] double number(std::size_t word, std::string_view what) const;
  /// How many things follow, each of at least that many words. The rest of the file must be long
  /// enough for them.
  [[nodiscard]] int count(std::size_t word, std::string_view what, int words_each) const;
  [[noreturn]] void refuse(const std::string& cause) const { throw InputError(place(), cause); }

 private:
  void split_line(bool at_commas);

  std::string file_;
  std::string text_;
  std::string_view rest_;
  std::string_view line_;
  Names words_;
  int number_ = 0;
};

}  // namespace starquake
