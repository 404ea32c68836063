#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace starquake::test {

/// A format that we parse, for the property tests and the fuzzer.
struct Parser {
  std::string file;       // the name that it is read under
  std::string seed;       // a sound file
  std::string case_text;  // that names the file; empty for one that is read without a case
  bool is_text = true;

  /// Writes the bytes into the folder and reads them. Throws InputError, and must throw no other.
  /// Returns a hash of what they meant.
  std::uint64_t read(const std::filesystem::path& folder, std::string_view bytes) const;
};

std::vector<Parser> every_parser();

}  // namespace starquake::test
