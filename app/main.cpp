#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdio>
#include <new>

#include "app/commands.hpp"
#include "app/console.hpp"
#include "app/interrupt.hpp"
#include "support/error.hpp"
#include "support/suggest.hpp"
#include "support/version.hpp"

namespace starquake {
namespace {

enum ExitStatus : std::uint8_t { kDone, kFailed, kBadInput, kStopped };

struct Command {
  const char* name;
  const char* summary;
  void (*run)(const Words&);
};

constexpr std::array kCommands{
    Command{"run", "simulate a case file", run_command},
    Command{"check", "validate a case file and print its plan", check_command},
    Command{"bench", "time the solver on a synthetic problem", bench_command},
    Command{"devices", "list the cores, GPUs and memory, and what this build supports",
            devices_command},
    Command{"misfit", "compare two folders of seismograms", misfit_command},
    Command{"trace", "sum up a traced run, and draw its timeline", trace_command},
    Command{"sweep", "time a case or a bench grid over lists of settings", sweep_command},
    Command{"compare", "set runs side by side: time, energy and efficiency", compare_command},
};

std::string overview() {
  std::string text =
      "starquake simulates seismic waves in 3D.\n\n"
      "Usage: starquake COMMAND [ARGUMENTS]\n\nCommands:\n";
  for (const Command& command : kCommands) {
    text += fmt::format("  {:9}{}\n", command.name, command.summary);
  }
  return text + "\n'starquake COMMAND --help' lists a command's flags.\n";
}

void dispatch(Words words) {
  if (words.empty()) throw InputError("no command was given.\n\n" + overview());
  if (words.size() == 2 && words[0] == "help") words = {words[1], "--help"};
  const std::string name = words.front();
  if (name == "--help" || name == "-h" || name == "help") return print(overview());
  if (name == "--version") return print(fmt::format("starquake {}\n", kVersion));

  std::vector<std::string_view> known;
  for (const Command& command : kCommands) {
    if (name == command.name) return command.run({words.begin() + 1, words.end()});
    known.emplace_back(command.name);
  }
  if (name.starts_with('-')) known = {"--help", "--version"};
  throw InputError(fmt::format("unknown command '{}'. {}", name, suggest(name, known)));
}

int fail(ExitStatus status, const char* message) {
  std::fprintf(stderr, "error: %s\n", message);
  return status;
}

}  // namespace
}  // namespace starquake

int main(int argc, char** argv) {
  using namespace starquake;      // NOLINT(google-build-using-namespace)
  std::signal(SIGXFSZ, SIG_IGN);  // a file-size limit then fails a write, like a full disk
  std::signal(SIGCHLD, SIG_DFL);  // if it were ignored, children would leave no status
  try {
    dispatch({argv + 1, argv + argc});
    return kDone;
  } catch (const InputError& error) {
    return fail(kBadInput, error.what());
  } catch (const Interrupted& stop) {
    return fail(kStopped, stop.what());
  } catch (const std::bad_alloc&) {
    return fail(kFailed, "out of memory");
  } catch (const std::exception& error) {
    return fail(kFailed, error.what());
  }
}
