#include "solver/stored_state.hpp"

#include <algorithm>
#include <map>

namespace starquake {

StoredZone::StoredZone(const Scheme& scheme, int steps, int format, std::int64_t begin)
    : grid_(scheme.grid),
      steps_(steps),
      begin_(begin),
      migration_(scheme.equation->migration(format, steps)) {
  const auto& [grid, equation] = scheme;
  if (migration_) {
    sizes_ = migration_->sizes();
    return;
  }
  for (int n = 0; n < std::ssize(equation->phases()); ++n) {
    const Phase& phase = equation->phases()[n];
    for_each_run(grid, phase, lay_out(grid, {{0, 0}, {1, 1}}, *equation, n, {}), steps, 0, 0,
                 [&](const Run& run) { sizes_.column += run.count; });
    if (!phase.has_memory) continue;
    sizes_.absorbing += std::int64_t{kMemoryFields} * grid.size[2];
    sizes_.memory_reach = phase.memory_reach;
  }
  sizes_.column -= (absorbing_before(0, 1) + absorbing_before(1, 1)) * sizes_.absorbing;
}

std::int64_t StoredZone::absorbing_before(int axis, int index) const {
  const auto [low, high] = grid_.between_layers(axis, sizes_.memory_reach);
  return std::min(index, low) + std::max(0, index - high);
}

std::int64_t StoredZone::column_at(int i, int j) const {
  const std::int64_t ny = grid_.size[1];
  const std::int64_t in_x =
      absorbing_before(0, i) * ny + (absorbing_before(0, i + 1) - absorbing_before(0, i)) * j;
  const std::int64_t in_y = i * absorbing_before(1, grid_.size[1]) + absorbing_before(1, j);
  return begin_ + (i * ny + j) * sizes_.column + (in_x + in_y) * sizes_.absorbing;
}

template <class Body>
void StoredZone::pair_runs(std::span<const BlockPhase> block, int i, int j,
                           const Body& body) const {
  std::size_t place = 0;
  for (const BlockPhase& data : block) {
    float* state = data.state.host();
    for_each_run(grid_, *data.phase, data.layout, steps_, i, j, [&](const Run& run) {
      if (run.is_there) body(std::span(state + run.at, run.count), place);
      place += run.count;
    });
  }
}

void StoredZone::save(std::span<const BlockPhase> block, int i, CheckpointWriter& file) const {
  const Block& where = block[0].block;
  std::vector<float> values;
  for (int j = 0; j < where.size[1]; ++j) {
    pair_runs(block, i, j, [&](std::span<float> run, std::size_t /*place*/) {
      values.insert(values.end(), run.begin(), run.end());
    });
  }
  file.write(column_at(where.begin[0] + i, where.begin[1]), values);
}

void StoredZone::restore(std::span<const BlockPhase> block, int i,
                         const CheckpointReader& file) const {
  const Block& where = block[0].block;
  const int j0 = std::max(0, where.begin[1] - where.halo);
  const int j1 = std::min(grid_.size[1], where.begin[1] + where.size[1] + where.halo);
  std::map<int, std::vector<float>> planes;
  const Migration::Columns stored = [&](int x, int y) -> std::span<const float> {
    if (!Rect{0, grid_.size[0], j0, j1}.holds(x, y)) return {};
    const auto [plane, fresh] = planes.try_emplace(x, column_at(x, j1) - column_at(x, j0));
    if (fresh) file.read(column_at(x, j0), plane->second);
    return std::span(plane->second)
        .subspan(column_at(x, y) - column_at(x, j0), column_at(x, y + 1) - column_at(x, y));
  };
  if (migration_) {
    std::vector<Update> phases;
    for (const BlockPhase& data : block) phases.push_back(data.on_host(steps_));
    return migration_->restore(stored, where, i, phases);
  }
  int margin = 0;
  for (const BlockPhase& data : block) margin = std::max(margin, data.phase->inner_margin);
  const Rect columns = with_margin(block[0].layout, i, margin);
  for (int x = columns.i0; x < columns.i1; ++x) {
    for (int y = columns.j0; y < columns.j1; ++y) {
      const std::span<const float> column = stored(where.begin[0] + x, where.begin[1] + y);
      if (column.empty()) continue;
      pair_runs(block, x, y, [&](std::span<float> run, std::size_t place) {
        std::ranges::copy(column.subspan(place, run.size()), run.begin());
      });
    }
  }
}

StoredState::StoredState(const Schemes& schemes, int steps, int format) : steps_(steps) {
  for (const Scheme& scheme : schemes)
    zones_.emplace_back(scheme, steps, format, zones_.empty() ? 0 : zones_.back().end());
}

void StoredState::save(const Traces& traces, CheckpointWriter& file) const {
  for (std::size_t n = 0; n < traces.size(); ++n)
    file.write(floats(n), std::span(traces[n]).first(steps_));
}

void StoredState::restore(Traces& traces, const CheckpointReader& file) const {
  for (std::size_t n = 0; n < traces.size(); ++n)
    file.read(floats(n), std::span(traces[n]).first(steps_));
}

}  // namespace starquake
