#pragma once

#include <fmt/format.h>

#include <chrono>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <string>
#include <thread>

#include "runtime/machine.hpp"
#include "tests/helpers/places.hpp"

namespace starquake::test {

#define SKIP_WITHOUT_MPI() \
  if (!starquake::test::can_launch()) GTEST_SKIP() << "no MPI"

/// A bundle has its own.
inline std::string mpirun() {
  const std::filesystem::path bundled = program_folder() / "mpirun";
  return exists(bundled) ? bundled.string() : "mpirun";
}

inline bool can_launch() {
  EXPECT_TRUE(build_features().mpi || !environment_variable("STARQUAKE_NO_SKIPS"));
  return build_features().mpi && (mpirun() != "mpirun" || has_tool("mpirun"));
}

/// A Program's prelude that starts it on several ranks, which talk through shared memory ("vader")
/// or on the loopback interface ("tcp"). Each leaves its process id in pid0, pid1 and so on, and
/// first runs `each`, where $r is its rank.
inline std::string on_ranks(int count, const std::string& transport = "vader",
                            const std::string& each = "") {
  return fmt::format(
      "export ASAN_OPTIONS=detect_leaks=0:$ASAN_OPTIONS\n"  // Open MPI leaks
      "exec '{}' --allow-run-as-root --oversubscribe --mca pml ob1 --mca btl self,{} "
      "--mca btl_tcp_if_include lo --mca oob_tcp_if_include lo -n {} "
      "sh -c 'r=$OMPI_COMM_WORLD_RANK; echo $$ >pid$r\n{}\nexec \"$0\" \"$@\"' \"$0\" \"$@\"",
      mpirun(), transport, count, each);
}

inline pid_t id_of_rank(const std::filesystem::path& folder, int rank) {
  return std::stoi(read_file(folder / ("pid" + std::to_string(rank))));
}

/// Waits for the ranks to end, and kills those that do not. Returns their number.
inline int survivors(const std::filesystem::path& folder, int ranks) {
  const auto is_alive = [](pid_t id) {
    std::string line;
    std::getline(std::ifstream("/proc/" + std::to_string(id) + "/stat"), line);
    return line.find("(starquake) ") != std::string::npos && line.find(") Z") == std::string::npos;
  };
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(30);
  int left = 0;
  for (int rank = 0; rank < ranks; ++rank) {
    const pid_t id = id_of_rank(folder, rank);
    while (is_alive(id) && std::chrono::steady_clock::now() < deadline)
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    if (is_alive(id) && kill(id, SIGKILL) == 0) ++left;
  }
  return left;
}

}  // namespace starquake::test
