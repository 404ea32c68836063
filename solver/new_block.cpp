#include "solver/new_block.hpp"

#include <algorithm>
#include <bit>
#include <cstddef>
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

void fill_plane(const Scenario& scenario, const Equation& equation, const SharedMedium* shared,
                std::span<const BlockPhase> block, int i) {
  const Block& where = block[0].block;
  std::vector<float*> media;
  for (const BlockPhase& data : block) {
    const Layout& layout = data.layout;
    media.push_back(layout.medium.values.in(data.constants.host()));
    float* state = data.state.host();
    for (int j = 0; i < layout.nx && j < layout.ny; ++j) {
      float* column = state + layout.column(i, j);
      for (const Field field : data.phase->fields) {
        if (scenario.initial_state) {
          scenario.initial_state(field, where.begin[0] + i, where.begin[1] + j,
                                 std::span(column, layout.nz));
        } else {
          column[0] = 0;  // maps the page now, and not in the time loop
        }
        column += layout.stride;
      }
      float* inner = layout.inner.in(state) + layout.column(i, j, data.phase->inner_fields);
      for (int field = 0; field < data.phase->inner_fields; ++field)
        inner[field * layout.stride] = 0;
    }
  }
  for (int phase = 0; shared != nullptr && phase < std::ssize(media); ++phase) {
    shared->copy_for(scenario, phase, block[phase])
        .copy_plane(shared->buffer(phase).host(), media[phase], i);
  }
  if (shared == nullptr) equation.fill_medium(where, block[0].layout, i, media);
}

void build_on_device(Runtime& runtime, const Scenario& scenario, const Equation& equation,
                     const Placement& placement, const SharedMedium* shared, const Hints& hints,
                     int threads, std::span<BlockPhase> block) {
  const auto table_floats = [&](const BlockPhase& data) {
    return size_class(shared != nullptr ? data.layout.medium.values.floats
                                        : data.layout.constant_floats);
  };
  std::size_t floats = 0;
  for (const BlockPhase& data : block) floats += Buffer::footprint(table_floats(data));
  HostMemory memory(floats);

  std::vector<Buffer> tables;
  std::vector<float*> media;
  for (int phase = 0; phase < std::ssize(block); ++phase) {
    BlockPhase& data = block[phase];
    data.state = Buffer(nullptr, size_class(data.layout.state_floats));
    data.constants = Buffer(nullptr, size_class(data.layout.constant_floats));
    float* constants = tables.emplace_back(&memory, table_floats(data)).host();
    write_constants(data.block, equation, phase, placement.tables[phase][0], data.layout,
                    constants);
    media.push_back(data.layout.medium.values.in(constants));
  }
  const Layout& layout = block[0].layout;
  parallel_for(shared != nullptr ? 0 : layout.nx + 1, layout.medium.arrays > 0 ? threads : 1,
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
