// libFuzzer's entry, for the parser whose file STARQUAKE_PARSER names. Without that variable, it
// writes each parser's seed into a folder of that name.

#include <cstdlib>

#include "support/error.hpp"
#include "support/system/environment.hpp"
#include "support/system/files.hpp"
#include "tests/helpers/parsers.hpp"

namespace starquake::test {
namespace {

Parser chosen_parser() {
  const std::optional<std::string> name = environment_variable("STARQUAKE_PARSER");
  for (const Parser& parser : every_parser()) {
    if (parser.file == name) return parser;
    if (name) continue;
    std::filesystem::create_directory(parser.file);
    write_file(std::filesystem::path(parser.file) / "seed", parser.seed);
  }
  std::_Exit(name ? EXIT_FAILURE : EXIT_SUCCESS);
}

}  // namespace
}  // namespace starquake::test

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  static const starquake::test::Parser parser = starquake::test::chosen_parser();
  static const starquake::TemporaryFolder folder(std::filesystem::temp_directory_path(),
                                                 "starquake-fuzz-");
  try {
    parser.read(folder.path(), {bytes, size});
  } catch (const starquake::InputError&) {
    return 0;
  }
  return 0;
}
