#pragma once

#include <gmock/gmock.h>

#include <filesystem>
#include <string>

#include "support/error.hpp"
#include "support/system/environment.hpp"
#include "support/system/files.hpp"
#include "support/text/text.hpp"

namespace starquake::test {

/// The folder of the test program, which is also that of starquake.
inline std::filesystem::path program_folder() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path();
}

/// A path of the source tree. A bundle carries its own copy.
inline std::filesystem::path project_path(const std::string& relative) {
  const std::filesystem::path bundled = program_folder() / "../share" / relative;
  return exists(bundled) ? bundled : std::filesystem::path(STARQUAKE_SOURCE_DIR) / relative;
}

/// Whether a program is on the PATH. With STARQUAKE_NO_SKIPS set, its absence fails the test.
inline bool has_tool(const std::string& name) {
  const std::string path = environment_variable("PATH").value_or("");
  for (const std::filesystem::path folder : split(path, ':')) {
    if (std::error_code ignored; exists(folder / name, ignored)) return true;
  }
  EXPECT_FALSE(environment_variable("STARQUAKE_NO_SKIPS")) << name << " is missing";
  return false;
}

#define SKIP_WITHOUT(tool) \
  if (!starquake::test::has_tool(tool)) GTEST_SKIP() << "no " << (tool)

/// A test's own folder.
class Scratch : public TemporaryFolder {
 public:
  Scratch() : TemporaryFolder(std::filesystem::temp_directory_path(), "starquake-test-") {}

  std::filesystem::path operator/(const std::string& name) const { return path() / name; }

  /// Writes a file, and the folders above it. Returns its path.
  std::filesystem::path put(const std::string& name, std::string_view bytes) {
    create_directories((*this / name).parent_path());
    write_file(*this / name, bytes);
    return *this / name;
  }
};

/// The message of the Error that `action` throws; empty if it throws none.
template <class Error = InputError, class Action>
std::string error_of(const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

}  // namespace starquake::test
