#include "solver/stored_state.hpp"

#include <algorithm>

namespace starquake {

StoredState::StoredState(const Grid& grid, const Equation& equation, bool is_format_1)
    : grid_(grid), is_format_1_(is_format_1) {
  const Block inside{{grid.boundaries.cells_before(0), grid.boundaries.cells_before(1)}, {1, 1}};
  for (int n = 0; n < std::ssize(equation.phases()); ++n) {
    const Phase& phase = equation.phases()[n];
    for_each_run(grid, phase, lay_out(grid, inside, equation, n, {}), 0, 0,
                 [&](const Run& run) { column_floats_ += holds(phase, run) ? run.count : 0; });
    if (holds(phase, {.is_memory = true}))
      absorbing_floats_ += std::int64_t{kMemoryFields} * grid.size[2];
  }
}

std::int64_t StoredState::absorbing_before(int axis, int index) const {
  return std::min(index, grid_.boundaries.cells_before(axis)) +
         std::max(0, index - (grid_.size[axis] - grid_.boundaries.cells_after()));
}

std::int64_t StoredState::column_at(int i, int j) const {
  const std::int64_t ny = grid_.size[1];
  const std::int64_t in_x =
      absorbing_before(0, i) * ny + (absorbing_before(0, i + 1) - absorbing_before(0, i)) * j;
  const std::int64_t in_y = i * absorbing_before(1, grid_.size[1]) + absorbing_before(1, j);
  return (i * ny + j) * column_floats_ + (in_x + in_y) * absorbing_floats_;
}

std::pair<std::int64_t, std::vector<float>> StoredState::room_for(const Block& block, int i) const {
  const std::int64_t begin = column_at(block.begin[0] + i, block.begin[1]);
  return {begin, std::vector<float>(column_at(block.begin[0] + i, block.begin[1] + block.size[1]) -
                                    begin)};
}

template <class Body>
void StoredState::pair_runs(std::span<const BlockPhase> block, int i, float* stored,
                            const Body& body) const {
  for (int j = 0; j < block[0].block.size[1]; ++j) {
    for (const BlockPhase& data : block) {
      float* state = data.state.host();
      const Phase& phase = *data.phase;
      for_each_run(grid_, phase, data.layout, i, j, [&](const Run& run) {
        if (!holds(phase, run)) return;
        if (!run.is_memory || !is_format_1_ || phase.memory == Memory::keeps)
          body(std::span(state + run.at, run.count), stored);
        stored += run.count;
      });
    }
  }
}

void StoredState::save(std::span<const BlockPhase> block, int i, CheckpointWriter& file) const {
  auto [at, values] = room_for(block[0].block, i);
  pair_runs(block, i, values.data(),
            [](std::span<float> run, float* stored) { std::copy(run.begin(), run.end(), stored); });
  file.write(at, values);
}

void StoredState::restore(std::span<const BlockPhase> block, int i,
                          const CheckpointReader& file) const {
  auto [at, values] = room_for(block[0].block, i);
  file.read(at, values);
  pair_runs(block, i, values.data(), [](std::span<float> run, const float* stored) {
    std::copy_n(stored, run.size(), run.begin());
  });
}

void StoredState::save(const Traces& traces, int steps, CheckpointWriter& file) const {
  for (std::size_t n = 0; n < traces.size(); ++n)
    file.write(floats(n, steps), std::span(traces[n]).first(steps));
}

void StoredState::restore(Traces& traces, int steps, const CheckpointReader& file) const {
  for (std::size_t n = 0; n < traces.size(); ++n)
    file.read(floats(n, steps), std::span(traces[n]).first(steps));
}

}  // namespace starquake
