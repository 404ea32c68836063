#pragma once

#include <cstdint>
#include <memory>

#include "runtime/runtime.hpp"
#include "scenario/beginning.hpp"
#include "solver/shared_medium.hpp"

namespace starquake {

/// StarPU and a medium that is registered with it, for one piece of work after another.
class Engine {
 public:
  struct GiveBack {
    Engine* engine;
    void operator()(Runtime* /*runtime*/) const { engine->rest(); }
  };
  /// There is one at a time. At its end StarPU pauses if it can be kept, and stops otherwise.
  using Lease = std::unique_ptr<Runtime, GiveBack>;

  /// What it keeps from one piece of work to the next.
  enum class Keeps : std::uint8_t {
    nothing,
    repeated_medium,  // StarPU, and a medium from the second run in a row that has it
    any_medium
  };

  explicit Engine(Keeps keeps = Keeps::nothing) : keeps_(keeps) {}
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  ~Engine() { stop(); }

  /// Resumes StarPU if it has these settings, and starts it otherwise. For another machine, stop()
  /// must come first. The ranks are those of Runtime.
  [[nodiscard]] Lease lease(RuntimeSettings settings, const Machine& machine,
                            const Ranks& ranks = Ranks::alone());
  /// During a lease: the whole domain's medium, built unless it is the one kept. If none is
  /// `wanted`, it returns null and frees the one kept.
  const SharedMedium* medium(const Scenario& scenario, bool wanted);

  /// During a lease: whether that scenario's medium is worth building, to outlast it.
  [[nodiscard]] bool would_keep_medium(const Scenario& scenario) const {
    return will_keep_ && (keeps_ == Keeps::any_medium || scenario.medium == medium_is_of_.first);
  }
  [[nodiscard]] bool is_running() const { return runtime_ != nullptr; }
  /// Between leases.
  void stop();

 private:
  void rest();

  Keeps keeps_;
  bool will_keep_ = false;
  RuntimeSettings settings_;
  Machine machine_;
  std::unique_ptr<Runtime> runtime_;
  std::unique_ptr<SharedMedium> medium_;
  /// Scenarios with one Medium come from one case, and only resuming makes their arrays differ.
  std::pair<std::shared_ptr<const Medium>, Beginning> medium_is_of_;
};

}  // namespace starquake
