#include "solver/device_block.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstddef>
#include <span>
#include <vector>

#include "codelets/prepare.hpp"
#include "support/system/parallel.hpp"
#include "support/text/sizes.hpp"

namespace starquake {
namespace {

/// Up to a thirty-second more. StarPU reuses a freed buffer only for one of the same size.
std::size_t size_class(std::size_t floats) {
  return round_up(floats, std::max<std::size_t>(1024, std::bit_floor(floats) / 32));
}

}  // namespace

void build_on_device(Runtime& runtime, const Scenario& scenario, const Equation& equation,
                     const Placement& placement, const SharedMedium* shared, const Hints& hints,
                     int threads, std::span<BlockPhase> block) {
  const auto table_floats = [&](const BlockPhase& data) {
    return size_class(shared != nullptr ? data.layout.medium.floats : data.layout.constant_floats);
  };
  std::size_t floats = 0;
  for (const BlockPhase& data : block) floats += Buffer::footprint(table_floats(data));
  HostMemory memory(floats);

  const Grid grid(scenario);
  std::vector<Buffer> tables;
  std::vector<float*> media;
  for (int phase = 0; phase < std::ssize(block); ++phase) {
    BlockPhase& data = block[phase];
    data.state = Buffer(nullptr, size_class(data.layout.state_floats));
    data.constants = Buffer(nullptr, size_class(data.layout.constant_floats));
    float* constants = tables.emplace_back(&memory, table_floats(data)).host();
    write_constants(grid, data.block, equation, phase, placement.tables[phase][0], data.layout,
                    constants);
    media.push_back(data.layout.medium.in(constants));
  }
  const Layout& layout = block[0].layout;
  parallel_for(shared != nullptr ? 0 : layout.nx + 1, layout.medium_arrays > 0 ? threads : 1,
               [&](std::size_t i) {
                 equation.fill_medium(block[0].block, layout, static_cast<int>(i), media);
               });

  Pending pending;
  PrepareCodelet prepare(runtime, pending);
  for (int phase = 0; phase < std::ssize(block); ++phase) {
    prepare.submit(
        block[phase], tables[phase], shared != nullptr ? &shared->buffer(phase) : nullptr,
        shared != nullptr ? shared->copy_for(scenario, phase, block[phase]) : MediumCopy{}, hints);
    pending.wait();
  }
  prepare.check();
}

}  // namespace starquake
