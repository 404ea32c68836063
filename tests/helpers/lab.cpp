#include "tests/helpers/lab.hpp"

#include "runtime/machine.hpp"
#include "solver/solve.hpp"

namespace starquake::test {

const Machine& this_machine() {
  static const Machine machine = detect_machine();
  return machine;
}

std::ostream& operator<<(std::ostream& out, const Cut& cut) {
  return out << "blocks " << cut.block_size[0] << "x" << cut.block_size[1] << ", halo "
             << (cut.halo_tasks ? "tasks" : "inline") << ", wavefront " << cut.wavefront;
}

Lab::Lab(int cpus, int gpus, const std::string& scheduler)
    : plan_{.scheduler = scheduler, .cpus = cpus, .gpus = gpus, .streams_per_gpu = 2},
      runtime_(plan_, this_machine()) {}

std::unique_ptr<Simulation> Lab::start(const Scenario& scenario, const Cut& cut) {
  const Request request{.block_size = cut.block_size,
                        .cpus = plan_.cpus,
                        .gpus = plan_.gpus,
                        .halo_tasks = cut.halo_tasks,
                        .wavefront = cut.wavefront};
  Machine machine = this_machine();
  machine.cache_bytes.fill(1);  // the narrowest tiles, so that small grids have several
  Warnings ignored;
  return std::make_unique<Simulation>(runtime_, scenario,
                                      set_up(scenario, machine, request, ignored));
}

std::unique_ptr<Simulation> Lab::run(const Scenario& scenario, const Cut& cut) {
  std::unique_ptr<Simulation> simulation = start(scenario, cut);
  simulation->advance(scenario.steps);
  return simulation;
}

Fields fields_of(const Simulation& simulation, const Scenario& scenario) {
  Fields fields(Grid(scenario).size);
  simulation.fields().visit_columns([&](Field field, int i, int j, std::span<const float> column) {
    for (int k = 0; k < std::ssize(column); ++k) fields(field, {i, j, k}) = column[k];
  });
  return fields;
}

std::vector<Seismogram> simulate(const Scenario& scenario) {
  Warnings ignored;
  return solve(scenario, set_up(scenario, this_machine(), {}, ignored)).seismograms;
}

}  // namespace starquake::test
