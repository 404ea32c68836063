#include "support/text/anonymous.hpp"

#include <algorithm>
#include <regex>

#include "support/system/environment.hpp"

namespace starquake {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kBeforePath = " \n'\"(=";
constexpr std::string_view kAfterPath = " \n'\"),;:";

bool is_there(std::string_view path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

/// Unlike the "s" of "m/s" and the "2.5" of "1/2.5".
bool has_extension(const fs::path& path) {
  static const std::regex kExtension(R"(\.[A-Za-z][A-Za-z0-9]*)");
  return std::regex_match(path.extension().string(), kExtension);
}

/// The length of the word that the text begins with, going on from `from`, less a full stop.
std::size_t word_end(std::string_view text, std::size_t from) {
  const std::size_t end = std::min(text.find_first_of(kAfterPath, from), text.size());
  return end > from && text[end - 1] == '.' ? end - 1 : end;
}

/// The length of the path with a folder that the text begins with; 0 for none. Names may hold
/// blanks and punctuation, so the file system is asked how far it goes.
std::size_t path_length(std::string_view text) {
  constexpr std::size_t kLongestName = 255;
  if (text.starts_with("/sys/")) return 0;  // the same on every machine, and part of a remedy
  std::size_t folder = 0;                   // with its slash
  for (std::size_t slash = text.find('/');
       slash != std::string_view::npos && is_there(text.substr(0, slash + 1));
       slash = text.find('/', folder)) {
    folder = slash + 1;
  }
  const std::size_t word = word_end(text, folder);
  const std::size_t last = folder > 0 ? std::min(text.size(), folder + kLongestName) : 0;
  for (std::size_t end = last; end > folder; --end) {
    const bool is_whole = word_end(text, end) == end;
    if (is_whole && is_there(text.substr(0, end))) return end;
  }
  const fs::path path = text.substr(0, word);
  if (word < 2 || !path.has_parent_path()) return 0;
  const bool is_path = path.is_absolute() || has_extension(path) || word == folder ||
                       std::ranges::count(text.substr(0, folder), '/') > 1;
  return is_path ? word : 0;
}

/// A folder's own name may be its owner's, as in /scratch/jane.
std::string shortened(const fs::path& path) {
  std::error_code ignored;
  const bool is_file = exists(path, ignored) ? !is_directory(path, ignored) : has_extension(path);
  return is_file ? path.filename().string() : "...";
}

}  // namespace

std::string node_name(int first_rank) { return "node" + std::to_string(first_rank); }

std::string anonymous(std::string_view message) {
  std::string text;
  for (std::size_t at = 0; at < message.size();) {
    const bool begins_word = at == 0 || kBeforePath.find(message[at - 1]) != std::string_view::npos;
    if (const std::size_t length = begins_word ? path_length(message.substr(at)) : 0; length > 0) {
      text += shortened(message.substr(at, length));
      at += length;
    } else {
      text += message[at++];
    }
  }
  static const std::regex kOrigin(R"(\((on rank \d+), [^ )]{1,255}\))");
  return std::regex_replace(text, kOrigin, "($1)");
}

std::string label_of(const fs::path& path) {
  const fs::path normal = path.lexically_normal();
  const std::string name = (normal.has_filename() ? normal : normal.parent_path()).filename();
  const bool is_user = name == environment_variable("USER") ||
                       name == fs::path(environment_variable("HOME").value_or("")).filename();
  return is_user || name.empty() ? "run" : name;
}

}  // namespace starquake
