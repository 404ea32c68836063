#include "traces/fxt.hpp"

#include <starpu.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

#include "support/error.hpp"
#include "support/system/process.hpp"
#include "traces/fxt_header.hpp"
#include "traces/trace_files.hpp"

namespace starquake {

void convert_fxt([[maybe_unused]] const std::filesystem::path& folder,
                 [[maybe_unused]] const std::string& paje_name, [[maybe_unused]] int ranks) {
#ifdef STARPU_USE_FXT
  for (int rank = 0; rank < ranks; ++rank) blank_fxt_header(folder / fxt_file_of(rank));
  // The converter works once in a process, exits on an error, and cuts long paths short.
  ChildProcess converter([&] {
    if (chdir(folder.c_str()) != 0) _exit(EXIT_FAILURE);
    static_assert(kMostTracedRanks <= STARPU_FXT_MAX_FILES);
    setenv("STARPU_SILENT", "1", 1);  // NOLINT(concurrency-mt-unsafe): the child has one thread
    // It warns of clocks that differ, which the repair sees to.
    if (ranks > 1 && std::freopen("/dev/null", "w", stderr) == nullptr) _exit(EXIT_FAILURE);
    std::vector<std::string> files(ranks);
    std::string paje = paje_name;
    std::string tasks = kTaskRecords;
    std::string data = kDataRecords;
    starpu_fxt_options options{.per_task_colour = 1,
                               .no_flops = 1,
                               .ninputfiles = static_cast<unsigned>(ranks),
                               .out_paje_path = paje.data(),
                               .tasks_path = tasks.data(),
                               .data_path = data.data()};
    for (int rank = 0; rank < ranks; ++rank) {
      files[rank] = fxt_file_of(rank);
      options.filenames[rank] = files[rank].data();
    }
    starpu_fxt_generate_trace(&options);
  });
  if (const int status = converter.wait(); status != 0) {
    throw RunError("StarPU's converter ended with " + describe_status(status));
  }
#else
  throw RunError("this StarPU has no FxT");
#endif
}

}  // namespace starquake
