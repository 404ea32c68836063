#include "solver/block_store.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <deque>

#include "support/hash.hpp"
#include "support/parallel.hpp"

namespace starquake {
namespace {

/// What StarPU keeps for each buffer.
constexpr double kHandleBytes = 6 << 10;

bool has_neighbour(const Partition& partition, std::int64_t block, int side) {
  return partition.beyond(block, side, 1).has_value();
}

std::size_t floats_of(const SizedLayout& layout, const Partition& partition, std::int64_t block) {
  std::size_t floats =
      Buffer::footprint(layout.state_floats) + Buffer::footprint(layout.constant_floats);
  for (int side = 0; side < kSides; ++side) {
    if (has_neighbour(partition, block, side))
      floats += Buffer::footprint(layout.face_floats(side));
  }
  return floats;
}

}  // namespace

BlockStore::BlockStore(const Scenario& scenario, const Grid& grid, const Partition& partition,
                       const Equation& equation, const Placement& placement, int threads)
    : partition_(partition), threads_(threads) {
  allocate(grid, equation, placement);
  connect();
  for_each_plane([&](std::int64_t block, int i) { fill_plane(scenario, equation, block, i); });
  const Edges edges(grid, scenario.medium->bounds());
  parallel_for(blocks(), threads_, [&](std::size_t block) {
    for (std::size_t phase = 0; phase < data_.size(); ++phase) {
      const BlockPhase& data = data_[phase][block];
      write_constants(grid, edges, partition_.block(static_cast<std::int64_t>(block)), *data.phase,
                      placement.tables[phase][block], data.layout, data.constants.host());
      cpu::pack_faces(data.on_host());
    }
  });
}

double BlockStore::estimate_bytes(const Grid& grid, const Equation& equation,
                                  const std::array<int, 2>& block_size) {
  // In floating point, since the grid may be absurdly large.
  const Partition partition(grid.size, block_size);
  const auto phases = static_cast<int>(equation.phases().size());
  const double nx = grid.size[0];
  const double ny = grid.size[1];
  const double along_x = partition.count(0);
  const double along_y = partition.count(1);
  const double pitch = column_pitch(grid.size[2]);
  const double side_cells = 2.0 * grid.boundaries.cells_after();
  const double face_columns = 2 * kHaloWidth * ((along_x - 1) * ny + (along_y - 1) * nx);
  double floats = 0;
  for (int phase = 0; phase < phases; ++phase) {
    const SizedLayout column = lay_out(grid, {{0, 0}, {1, 1}}, equation, phase, {});
    const double medium = equation.phases()[phase].medium_arrays * pitch;
    floats += nx * ny * (column.fields.count * pitch + kMemoryFields * column.axes[2].absorbing) +
              side_cells * (nx + ny) * kMemoryFields * pitch +
              face_columns * column.fields.in_face * pitch +
              (nx + along_x) * (ny + along_y) * medium +
              along_x * along_y * static_cast<double>(column.constant_floats);
  }
  return floats * sizeof(float) + along_x * along_y * phases * (2 + kSides) * kHandleBytes;
}

void BlockStore::allocate(const Grid& grid, const Equation& equation, const Placement& placement) {
  std::size_t floats = 0;
  for (const Phase& phase : equation.phases()) {
    const int index = static_cast<int>(data_.size());
    data_.emplace_back(blocks());
    for (std::int64_t block = 0; block < blocks(); ++block) {
      BlockPhase& data = data_[index][block];
      data.phase = &phase;
      data.layout =
          lay_out(grid, partition_.block(block), equation, index, placement.tables[index][block]);
      floats += floats_of(data.layout, partition_, block);
    }
  }
  memory_ = std::make_unique<HostMemory>(floats);
  for (std::int64_t block = 0; block < blocks(); ++block) {
    for (std::vector<BlockPhase>& phase : data_) {
      BlockPhase& data = phase[block];
      data.state = Buffer(*memory_, data.layout.state_floats);
      data.constants = Buffer(*memory_, data.layout.constant_floats);
      for (int side = 0; side < kSides; ++side) {
        if (has_neighbour(partition_, block, side)) {
          data.faces[side] = Buffer(*memory_, data.layout.face_floats(side));
        }
      }
    }
  }
}

void BlockStore::connect() {
  for (std::vector<BlockPhase>& phase : data_) {
    for (std::int64_t block = 0; block < blocks(); ++block) {
      BlockPhase& data = phase[block];
      const std::vector<BlockPhase>& inputs = data_[data.phase->input];
      data.input = &inputs[block];
      for (int side = 0; side < kSides; ++side) {
        for (int plane = 0; plane < kHaloWidth; ++plane) {
          const std::optional<FacePlane> from = partition_.beyond(block, side, plane + 1);
          if (!from) continue;
          const BlockPhase& neighbour = inputs[from->block];
          data.halo[side][plane] = {&neighbour.faces[from->side],
                                    neighbour.layout.in_face(from->side, from->depth, 0)};
        }
      }
    }
  }
}

void BlockStore::fill_plane(const Scenario& scenario, const Equation& equation, std::int64_t block,
                            int i) {
  const Block where = partition_.block(block);
  std::vector<float*> media;
  for (std::vector<BlockPhase>& phase : data_) {
    const BlockPhase& data = phase[block];
    const Layout& layout = data.layout;
    media.push_back(layout.medium.in(data.constants.host()));
    for (int j = 0; i < layout.nx && j < layout.ny; ++j) {
      float* column = data.state.host() + layout.column(i, j);
      for (const Field field : data.phase->fields) {
        if (scenario.initial_state) {
          scenario.initial_state(field, where.begin[0] + i, where.begin[1] + j,
                                 std::span(column, layout.nz));
        } else {
          column[0] = 0;  // maps the page now, and not in the time loop
        }
        column += layout.stride;
      }
    }
  }
  equation.fill_medium(where, data_[0][block].layout, i, media);
}

void BlockStore::for_each_plane(const std::function<void(std::int64_t, int)>& body) const {
  const std::size_t planes = partition_.block(0).size[0] + 1;  // no block is larger
  parallel_for(blocks() * planes, threads_, [&](std::size_t item) {
    const auto block = static_cast<std::int64_t>(item / planes);
    const auto i = static_cast<int>(item % planes);
    if (i <= partition_.block(block).size[0]) body(block, i);
  });
}

void BlockStore::fetch(unsigned node) const {
  for (const std::vector<BlockPhase>& phase : data_) {
    for (const BlockPhase& data : phase) {
      data.state.fetch(node);
      data.constants.fetch(node);
      for (const Buffer& face : data.faces) face.fetch(node);
    }
  }
}

void BlockStore::visit_columns(const ColumnVisitor& visit) const {
  std::deque<HostView> views;
  for (const std::vector<BlockPhase>& phase : data_) {
    for (const BlockPhase& data : phase) views.emplace_back(data.state);
  }
  for_each_plane([&](std::int64_t block, int i) {
    const Block where = partition_.block(block);
    for (const std::vector<BlockPhase>& phase : data_) {
      const BlockPhase& data = phase[block];
      for (int j = 0; i < where.size[0] && j < where.size[1]; ++j) {
        const float* column = data.state.host() + data.layout.column(i, j);
        for (const Field field : data.phase->fields) {
          visit(field, where.begin[0] + i, where.begin[1] + j, std::span(column, data.layout.nz));
          column += data.layout.stride;
        }
      }
    }
  });
}

std::uint64_t BlockStore::checksum() const {
  // A sum does not depend on the order of its terms. Threads work on different planes, so these
  // keep them from contending.
  struct alignas(64) Partial {
    std::atomic<std::uint64_t> sum = 0;
  };
  std::array<Partial, 256> partials;
  visit_columns([&](Field field, int i, int j, std::span<const float> column) {
    std::uint64_t position = hash_of(field, i, j);
    std::uint64_t sum = 0;
    for (const float value : column) {
      sum += mix(position + (value == 0 ? 0 : std::bit_cast<std::uint32_t>(value)));
      position += std::uint64_t{1} << 32U;
    }
    partials[i % partials.size()].sum += sum;
  });
  std::uint64_t total = 0;
  for (const Partial& partial : partials) total += partial.sum;
  return total;
}

}  // namespace starquake
