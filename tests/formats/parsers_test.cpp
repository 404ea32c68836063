// Properties that every parser has.

#include "tests/helpers/parsers.hpp"

#include <random>

#include "tests/helpers/places.hpp"

namespace starquake::test {
namespace {

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = text.find(from); at != std::string::npos;
       at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
  return text;
}

std::string in_utf16(const std::string& text) {
  std::string bytes = "\xFF\xFE";
  for (const char letter : text) bytes += {letter, '\0'};
  return bytes;
}

TEST(Parsers, ReadFilesAsPeopleSaveThem) {
  const Scratch scratch;
  for (const Parser& parser : every_parser()) {
    if (!parser.is_text) continue;
    const std::string& text = parser.seed;
    const char* separator = parser.file.ends_with(".csv") ? "," : " ";
    const std::size_t header_end = parser.file.ends_with(".csv") ? text.find('\n') : 0;
    std::string header = replaced(text.substr(0, header_end), ",", " , ");
    for (char& letter : header) letter = static_cast<char>(std::toupper(letter));
    const std::uint64_t expected = parser.read(scratch.path(), text);
    for (const std::string& variant :
         {"\xEF\xBB\xBF" + text, replaced(text, "\n", "\r\n"), in_utf16(text),
          replaced(text, separator, "\t"), replaced(replaced(text, separator, ";"), ".", ","),
          replaced(text, "\n", "\n \n"), "Exported from the survey of 2020\n\n" + text,
          header + text.substr(header_end), text.substr(0, text.size() - 1),
          replaced(text, "-", "\u2212")}) {
      std::uint64_t found = 0;
      EXPECT_EQ(error_of([&] { found = parser.read(scratch.path(), variant); }), "") << variant;
      EXPECT_EQ(found, expected) << variant;
    }
  }
}

TEST(Parsers, ReadOrRefuseADamagedFileByName) {
  const Scratch scratch;
  const std::vector<std::string> pieces{"0",    "9",
                                        "-",    ".",
                                        "e99",  " ",
                                        "\n",   ",",
                                        "nan",  "99999999999",
                                        "\"",   std::string(1, '\0'),
                                        "\xFF", "\x7F\xFF\xFF\xFF"};
  for (const Parser& parser : every_parser()) {
    std::mt19937 random(1);
    int refused = 0;
    for (int trial = 0; trial < 400; ++trial) {
      std::string bytes = parser.seed;
      for (int changes = 0; changes <= trial % 3; ++changes) {
        const std::string& piece = pieces[random() % pieces.size()];
        const std::size_t at = random() % bytes.size();
        bytes.replace(at, parser.is_text ? random() % 4 : piece.size(), piece);
      }
      if (trial % 10 == 0) bytes.resize(random() % bytes.size());
      const std::string message = error_of([&] { parser.read(scratch.path(), bytes); });
      if (message.empty()) continue;
      ++refused;
      ASSERT_THAT(message, testing::StartsWith(scratch.path().string())) << bytes;
    }
    EXPECT_GE(refused, 40) << parser.file;
  }
}

}  // namespace
}  // namespace starquake::test
