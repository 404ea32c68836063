#pragma once

#include <gtest/gtest.h>

#include <memory>

#include "runtime/runtime.hpp"
#include "schedulers/planner/planner.hpp"
#include "solver/simulation.hpp"
#include "store/results/results.hpp"
#include "tests/helpers/fields.hpp"
#include "tests/helpers/scenarios.hpp"

#define SKIP_WITHOUT_GPU()                          \
  if (starquake::test::this_machine().gpus.empty()) \
  GTEST_SKIP() << "no GPU: " << starquake::test::this_machine().why_no_gpu

namespace starquake::test {

const Machine& this_machine();

/// How a scenario is cut into tasks.
struct Cut {
  std::array<int, 2> block_size{kMaxAxisPoints, kMaxAxisPoints};
  bool halo_tasks = false;
  int wavefront = 0;
  /// Not 0 for the order of an out-of-core run: the blocks in a window, and the fused steps there.
  std::array<int, 2> window_blocks{};
  int fused_steps = 0;
};

std::ostream& operator<<(std::ostream& out, const Cut& cut);

/// Any cut into blocks up to that size.
Cut random_cut(Dice& dice, int widest);

/// One StarPU for many simulations, since starting it takes longer than a small one.
class Lab {
 public:
  Lab(int cpus, int gpus, const std::string& scheduler = "resident");

  /// The scenario must outlive the simulation.
  std::unique_ptr<Simulation> start(const Scenario& scenario, const Cut& cut = {},
                                    SnapshotFile* snapshots = nullptr,
                                    const CheckpointReader* from = nullptr);
  /// The same, after all its steps.
  std::unique_ptr<Simulation> run(const Scenario& scenario, const Cut& cut = {});

  Usage take_usage() { return runtime_.take_usage(); }

 private:
  RuntimeSettings settings_;
  Runtime runtime_;
};

/// With typical rates, unless others are given.
RunSetup set_up_here(const Scenario& scenario, const Options& request,
                     const std::optional<Rates>& rates = {});

double bytes_moved(const Usage& usage, std::string_view from, std::string_view to);

/// The checksum, and every seismogram's samples followed by the peak maps.
using Answer = std::pair<std::uint64_t, std::vector<float>>;

Answer answer_of(const Simulation& simulation);
Answer answer_of(const Results& results);
Answer answer_on_one_core(const Scenario& scenario);

Fields fields_of(const Simulation& simulation, const Scenario& scenario);
/// A solid's velocity as its last step found it or, with `is_next`, as that step left it.
Fields velocity_of(const Simulation& simulation, const Scenario& scenario, bool is_next = false);

/// With the default plan, so on the GPU where there is one.
std::vector<Seismogram> simulate(const Scenario& scenario);

}  // namespace starquake::test
