#include "solver/simulation.hpp"

#include <algorithm>

#include "codelets/elastic.hpp"

namespace starquake {
namespace {

/// Submission runs this far ahead of the workers, so that they never wait for it or for a barrier
/// while the graph's memory stays bounded.
constexpr int kStepsAhead = 6;
constexpr std::int64_t kMaxTasksAhead = 16'384;
static_assert(kStepsAhead < Recorder::kBatchSteps);

Part part_of(std::size_t phase, const Plan& plan) {
  if (plan.wavefront == 0) return Part::whole;
  return phase == 0 ? Part::fused : Part::rim;
}

}  // namespace

std::unique_ptr<Equation> make_equation(const Scenario& scenario) {
  return std::make_unique<ElasticEquation>(Grid(scenario), *scenario.medium);
}

Simulation::Simulation(Runtime& runtime, const Scenario& scenario, const RunSetup& setup)
    : scenario_(scenario), equation_(make_equation(scenario)), watchdog_(scenario) {
  const Plan& plan = setup.plan;
  const Grid grid(scenario);
  const Partition partition(grid.size, plan.block_size);
  for (const Phase& phase : equation_->phases()) {
    updates_.push_back(
        std::make_unique<UpdateCodelet>(runtime, phase, part_of(updates_.size(), plan), plan));
    codelets_.push_back(updates_.back().get());
  }
  if (plan.halo_tasks && partition.count() > 1) {
    halo_ = std::make_unique<HaloCodelet>(runtime);
    codelets_.push_back(halo_.get());
  }
  tasks_per_step_ = partition.count() * std::ssize(updates_) * (halo_ ? 2 : 1);

  const Placement placement = place_points(scenario, grid, partition, *equation_);
  store_ = std::make_unique<BlockStore>(scenario, grid, partition, *equation_, placement,
                                        setup.machine.cores);
  recorder_ = std::make_unique<Recorder>(placement, scenario.steps, plan.gpus > 0);
  if (plan.gpus > 0) store_->pin();
  if (plan.stays_on_gpu) store_->fetch(runtime.first_gpu_node());
}

Simulation::~Simulation() { starpu_task_wait_for_all(); }

void Simulation::advance(int steps, const Observer& observer) {
  for (int done = 1; done <= steps; ++done) {
    recorder_->begin_step(step_, done == steps);
    submit_step();
    ++step_;
    collect_up_to(step_ - kStepsAhead);
    if (observer) {
      const double waiting = starpu_task_nsubmitted() / static_cast<double>(tasks_per_step_);
      observer({std::max(0.0, done - waiting), peak_});
    }
  }
  starpu_task_wait_for_all();
  collect_up_to(step_);
  if (observer) observer({1.0 * steps, peak_});
}

void Simulation::submit_step() {
  const std::size_t phases = updates_.size();
  for (std::size_t phase = 0; phase < phases; ++phase) {
    for (std::int64_t block = 0; block < store_->blocks(); ++block) {
      wait_for_room();
      const BlockPhase& data = store_->at(phase, block);
      updates_[phase]->submit(data, store_->at((phase + 1) % phases, block), step_,
                              phase == 0 ? recorder_->recording(block) : Recording{});
      if (halo_) halo_->submit(data);
    }
  }
}

void Simulation::wait_for_room() const {
  const auto limit = static_cast<int>(std::min(kStepsAhead * tasks_per_step_, kMaxTasksAhead));
  // Waking up takes a core from a worker, so do it for many tasks at a time.
  if (starpu_task_nsubmitted() >= limit) starpu_task_wait_for_n_submitted(limit * 2 / 3);
}

void Simulation::collect_up_to(int step) {
  for (const CodeletBase* codelet : codelets_) codelet->check();
  while (const std::optional<Peak> peak = recorder_->collect_up_to(step)) {
    watchdog_.check(*peak);
    peak_ = peak->value;
  }
}

std::map<std::string, TaskCount> Simulation::take_task_counts() {
  std::map<std::string, TaskCount> counts;
  for (CodeletBase* codelet : codelets_) counts[codelet->name()] = codelet->take_count();
  return counts;
}

std::vector<Seismogram> Simulation::seismograms() const {
  return recorder_->seismograms(scenario_, equation_->phases()[0]);
}

}  // namespace starquake
