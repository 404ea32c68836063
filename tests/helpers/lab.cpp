#include "tests/helpers/lab.hpp"

#include "runtime/machine.hpp"
#include "schedulers/resident.hpp"
#include "solver/solve.hpp"

namespace starquake::test {

const Machine& this_machine() {
  static const Machine machine = detect_machine();
  return machine;
}

std::ostream& operator<<(std::ostream& out, const Cut& cut) {
  return out << "blocks " << cut.block_size[0] << "x" << cut.block_size[1] << ", halo "
             << (cut.halo_tasks ? "tasks" : "inline") << ", wavefront " << cut.wavefront
             << ", windows " << cut.window_blocks[0] << "x" << cut.window_blocks[1] << ", fused "
             << cut.fused_steps;
}

Cut random_cut(Dice& dice, int widest) {
  Cut cut{{dice.between(1, widest), dice.between(1, widest)}, dice.coin(), dice.between(0, 4)};
  if (dice.coin()) {
    cut.window_blocks = {dice.between(1, 3), dice.between(1, 4)};
    cut.fused_steps = dice.between(0, cut.wavefront);
  }
  return cut;
}

Lab::Lab(int cpus, int gpus, const std::string& scheduler)
    : settings_{.scheduler = scheduler, .cpus = cpus, .gpus = gpus, .streams_per_gpu = 2},
      runtime_(settings_, this_machine(), custom_policy(settings_)) {}

std::unique_ptr<Simulation> Lab::start(const Scenario& scenario, const Cut& cut,
                                       SnapshotFile* snapshots, const CheckpointReader* from) {
  RunSetup setup = set_up_here(scenario, {.cpus = settings_.cpus,
                                          .gpus = settings_.gpus,
                                          .scheduler = settings_.scheduler,
                                          .block_size = cut.block_size,
                                          .wavefront = cut.wavefront,
                                          .halo_tasks = cut.halo_tasks});
  Plan& plan = setup.plan;
  plan.order.tile_width = 7;  // so that small grids have several tiles
  if (cut.window_blocks[0] > 0) {
    plan.order.window = {cut.window_blocks[0] * plan.cut.block_size[0],
                         cut.window_blocks[1] * plan.cut.block_size[1]};
    plan.order.fused_steps = cut.fused_steps;
    plan.owners.row_costs.reset();
  }
  return std::make_unique<Simulation>(runtime_, scenario, setup, snapshots, from);
}

std::unique_ptr<Simulation> Lab::run(const Scenario& scenario, const Cut& cut) {
  std::unique_ptr<Simulation> simulation = start(scenario, cut);
  simulation->advance(scenario.steps);
  return simulation;
}

Fields fields_of(const Simulation& simulation, const Scenario& scenario) {
  Fields fields(Grid(scenario).size);
  simulation.visit_columns([&](Field field, int i, int j, std::span<const float> column) {
    for (int k = 0; k < std::ssize(column); ++k) fields(field, {i, j, k}) = column[k];
  });
  return fields;
}

Fields velocity_of(const Simulation& simulation, const Scenario& scenario, bool is_next) {
  const Fields both = fields_of(simulation, scenario);
  const int first = 3 * ((simulation.steps_done() + (is_next ? 0 : 1)) % 2);
  Fields velocity(Grid(scenario).size);
  velocity.for_each_point([&](const Point& p) {
    for (int c = 0; c < 3; ++c) velocity(kFields[c], p) = both.at(kVelocities[first + c], p);
  });
  return velocity;
}

RunSetup set_up_here(const Scenario& scenario, const Options& request,
                     const std::optional<Rates>& rates) {
  const Machine& machine = this_machine();
  Warnings ignored;
  return set_up(scenario, machine,
                rates.value_or(typical_rates(machine.cores, machine.gpus.size())), request,
                ignored);
}

double bytes_moved(const Usage& usage, std::string_view from, std::string_view to) {
  double bytes = 0;
  for (const Usage::Transfer& transfer : usage.transfers) {
    if (transfer.from == from && transfer.to == to) bytes += transfer.bytes;
  }
  return bytes;
}

Answer answer_of(const Results& results) {
  Answer answer{results.checksum, {}};
  for (const Seismogram& seismogram : results.seismograms) {
    for (const Channel& channel : seismogram.channels) {
      answer.second.insert(answer.second.end(), channel.samples.begin(), channel.samples.end());
    }
    answer.second.insert(answer.second.end(), seismogram.spectrum.begin(),
                         seismogram.spectrum.end());
  }
  const PeakMotion& peaks = results.peak_motion;
  for (const std::vector<float>* map :
       {&peaks.velocity, &peaks.acceleration, &peaks.displacement, &peaks.spectra}) {
    answer.second.insert(answer.second.end(), map->begin(), map->end());
  }
  return answer;
}

Answer answer_of(const Simulation& simulation) {
  return answer_of(Results{.checksum = simulation.checksum(),
                           .seismograms = simulation.seismograms(),
                           .peak_motion = simulation.peak_motion()});
}

Answer answer_on_one_core(const Scenario& scenario) { return answer_of(*Lab(1, 0).run(scenario)); }

std::vector<Seismogram> simulate(const Scenario& scenario) {
  return solve(scenario, set_up_here(scenario, {})).seismograms;
}

}  // namespace starquake::test
