#include "tests/helpers/program.hpp"

#include "support/system/waiting.hpp"

namespace starquake::test {
namespace {

std::vector<std::string> through_shell(const std::filesystem::path& folder,
                                       std::vector<std::string> arguments,
                                       const std::string& prelude) {
  arguments.insert(arguments.begin(),
                   {"sh", "-c", "cd \"$1\" && shift || exit\n" + prelude + "\nexec \"$0\" \"$@\"",
                    program_folder() / "starquake", folder});
  return arguments;
}

}  // namespace

Program::Program(const std::filesystem::path& folder, std::vector<std::string> arguments,
                 const std::string& prelude)
    : process_(through_shell(folder, std::move(arguments), prelude), streams_.put("out", ""),
               streams_.put("err", "")) {}

bool Program::wait_for(std::string_view text) {
  const auto is_there = [&] { return read_file(streams_ / "err").find(text) != std::string::npos; };
  wait_until([&] { return process_.status() || is_there(); }, [] {});
  return is_there();
}

Outcome Program::finish() {
  const int status = process_.wait();
  return {status, read_file(streams_ / "out"), read_file(streams_ / "err")};
}

}  // namespace starquake::test
