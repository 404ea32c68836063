#include "solver/engine.hpp"

#include <utility>

#include "schedulers/resident.hpp"

namespace starquake {

Engine::Lease Engine::lease(RuntimeSettings settings, const Machine& machine, const Ranks& ranks) {
  if (settings.gpus == 0) settings.streams_per_gpu = 1;
  if (runtime_ && ranks.is_alone() && settings == settings_ &&
      machine.scratch.path == machine_.scratch.path) {
    runtime_->resume(settings_, machine_);
  } else {
    stop();
    runtime_ = std::make_unique<Runtime>(settings, machine, custom_policy(settings), ranks);
    settings_ = settings;
    machine_ = machine;
  }
  // A trace is written at the shutdown, a scratch file fills a disk, and ranks stop together.
  will_keep_ = keeps_ != Keeps::nothing && !settings.tracing && settings.scratch_bytes == 0 &&
               ranks.is_alone();
  return {runtime_.get(), {this}};
}

const SharedMedium* Engine::medium(const Scenario& scenario, bool wanted) {
  const std::pair origin(scenario.medium, Beginning::of(scenario));
  if (!wanted || origin != medium_is_of_) medium_.reset();
  if (wanted && !medium_) medium_ = std::make_unique<SharedMedium>(scenario, machine_.cores);
  medium_is_of_ = origin;
  return medium_.get();
}

void Engine::rest() {
  if (will_keep_) return runtime_->pause();
  medium_.reset();
  runtime_.reset();
}

void Engine::stop() {
  if (runtime_) runtime_->resume(settings_, machine_);
  will_keep_ = false;
  rest();
}

}  // namespace starquake
