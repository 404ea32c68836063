#pragma once

#include <gtest/gtest.h>

#include <memory>

#include "runtime/runtime.hpp"
#include "schedulers/planner.hpp"
#include "solver/simulation.hpp"
#include "tests/helpers/fields.hpp"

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
};

std::ostream& operator<<(std::ostream& out, const Cut& cut);

/// One StarPU for many simulations, since starting it takes longer than a small one.
class Lab {
 public:
  Lab(int cpus, int gpus, const std::string& scheduler = "lws");

  /// The scenario must outlive the simulation.
  std::unique_ptr<Simulation> start(const Scenario& scenario, const Cut& cut = {});
  /// The same, after all its steps.
  std::unique_ptr<Simulation> run(const Scenario& scenario, const Cut& cut = {});

 private:
  Plan plan_;
  Runtime runtime_;
};

Fields fields_of(const Simulation& simulation, const Scenario& scenario);

/// With the default plan, so on the GPU where there is one.
std::vector<Seismogram> simulate(const Scenario& scenario);

}  // namespace starquake::test
