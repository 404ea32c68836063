#include "tests/helpers/program.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <thread>
#include <utility>

namespace starquake::test {

Program::Program(const std::filesystem::path& folder, std::vector<std::string> arguments,
                 const std::string& prelude) {
  arguments.insert(arguments.begin(),
                   {"sh", "-c", prelude + "\nexec \"$0\" \"$@\"", program_folder() / "starquake"});
  std::vector<char*> words(arguments.size() + 1);
  for (std::size_t n = 0; n < arguments.size(); ++n) words[n] = arguments[n].data();

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, 1, streams_.put("out", "").c_str(), O_WRONLY, 0);
  posix_spawn_file_actions_addopen(&actions, 2, streams_.put("err", "").c_str(), O_WRONLY, 0);
  posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  const int error = posix_spawnp(&id_, "sh", &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw RunError("cannot start sh");
}

Program::~Program() {
  if (id_ == 0) return;
  signal(SIGKILL);
  waitpid(id_, nullptr, 0);
}

bool Program::wait_for(std::string_view text) const {
  for (int tries = 0; tries < 6000; ++tries) {
    if (read_file(streams_ / "err").find(text) != std::string::npos) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return false;
}

void Program::signal(int number) const {
  if (id_ != 0) kill(id_, number);
}

Outcome Program::finish() {
  int status = 0;
  waitpid(std::exchange(id_, 0), &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
          read_file(streams_ / "out"), read_file(streams_ / "err")};
}

}  // namespace starquake::test
