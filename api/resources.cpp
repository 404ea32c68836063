#include "api/resources.hpp"

#include <fmt/format.h>

#include "codelets/usable_gpus.hpp"
#include "runtime/node_share.hpp"

namespace starquake {

Machine Resources::prepare(const Options& options) {
  const bool has_same_gpus = machine_.gpus.empty() || options.gpus == gpus_;
  if (!engine_.is_running() || !has_same_gpus || options.tuning != tuning_ || options.calibrate) {
    engine_.stop();  // its memory on a GPU would count as taken, and a calibration starts its own
    machine_ = detect_machine(ranks_);
    keep_usable_gpus(machine_, options.gpus);
    known_ = std::make_unique<KnownRates>(machine_, options, ranks_);
    gpus_ = options.gpus;
    tuning_ = options.tuning;
  }
  Machine machine = machine_;
  if (options.scratch) {
    machine.scratch = inspect_scratch(*options.scratch);
    machine.scratch.free_bytes /= machine.sharers;
  }
  return machine;
}

std::optional<std::string> scratch_fault(const std::optional<std::filesystem::path>& scratch) {
  if (std::error_code ignored; !scratch || is_directory(*scratch, ignored)) return std::nullopt;
  return fmt::format("--scratch {} is not a folder.", scratch->string());
}

}  // namespace starquake
