#include "solver/block_store.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstddef>
#include <deque>

#include "solver/device_block.hpp"
#include "support/numerics/hash.hpp"
#include "support/system/parallel.hpp"

namespace starquake {
namespace {

/// What a block takes of HostMemory.
std::size_t floats_of(std::span<const BlockPhase> block) {
  std::size_t floats = 0;
  for (const BlockPhase& data : block) {
    const SizedLayout& layout = data.layout;
    floats += Buffer::footprint(layout.state_floats) + Buffer::footprint(layout.constant_floats);
    for (int side = 0; side < kSides; ++side) {
      if (data.block.has_neighbour[side])
        floats += data.copies() * Buffer::footprint(layout.face_floats(side));
    }
  }
  return floats;
}

}  // namespace

BlockStore::BlockStore(Runtime& runtime, const Scenario& scenario, const RunSetup& setup,
                       const Partition& partition, const Owners& owners, const Equation& equation,
                       const Placement& placement, const PlaneVisitor& restore,
                       const SharedMedium* medium)
    : runtime_(runtime),
      partition_(partition),
      medium_(medium),
      threads_(setup.machine.cores),
      thickest_(setup.plan.cut.block_size[0]),
      goes_to_disk_(setup.plan.runtime.host_block_bytes.has_value()) {
  const Grid grid(scenario);
  lay_out_blocks(grid, equation, placement);
  if (setup.plan.built_on_gpu) {
    build_on_device(runtime, scenario, equation, placement, medium,
                    {.owner = &owners.of(0), .block = setup.plan.among_others.value_or(0)},
                    threads_, data_[0]);
  } else {
    allocate(setup, owners);
  }
  borders_ = std::make_unique<Borders>(runtime, grid, partition, data_, setup.plan.pins_memory());
  for (std::int64_t block = 0; block < blocks(); ++block) {
    for (BlockPhase& data : data_[block]) connect(block, data);
  }
  if (setup.plan.built_on_gpu) return;
  for_each_group([&](const Group& group) {
    fill(group, scenario, grid, equation, placement, restore);
    if (memory_ && setup.plan.pins_memory()) memory_->pin();
    for (std::int64_t block = group.begin; block < group.end; ++block) {
      if (setup.plan.order.is_out_of_core() || !runtime.processors().is_gpu(owners.of(block)))
        continue;
      for (const Buffer* buffer : buffers_of({block, block + 1})) {
        buffer->fetch(runtime.processors().memory_node(owners.of(block)));
      }
    }
  });
}

void BlockStore::lay_out_blocks(const Grid& grid, const Equation& equation,
                                const Placement& placement) {
  const std::vector<Phase>& phases = equation.phases();
  for (std::int64_t block = 0; block < blocks(); ++block) {
    std::vector<BlockPhase>& own = data_.emplace_back(phases.size());
    for (int phase = 0; phase < std::ssize(phases); ++phase) {
      own[phase].phase = &phases[phase];
      own[phase].block = partition_.block(block);
      own[phase].layout =
          lay_out(grid, own[phase].block, equation, phase, placement.tables[phase][block]);
    }
  }
}

void BlockStore::allocate(const RunSetup& setup, const Owners& owners) {
  std::size_t floats = 0;
  for (const std::vector<BlockPhase>& block : data_) floats += floats_of(block);
  if (!goes_to_disk_) memory_ = std::make_unique<HostMemory>(floats);
  const bool by_node = memory_ && setup.machine.numa_nodes > 1 && runtime_.binds_workers();
  for (std::int64_t block = 0; block < blocks(); ++block) {
    if (by_node) {
      memory_->prefer_node(floats_of(data_[block]),
                           runtime_.processors().numa_node(owners.of(block)));
    }
    for (BlockPhase& data : data_[block]) {
      data.state = Buffer(memory_.get(), data.layout.state_floats);
      data.constants = Buffer(memory_.get(), data.layout.constant_floats);
      for (int side = 0; side < kSides; ++side) {
        for (int copy = 0; data.block.has_neighbour[side] && copy < data.copies(); ++copy) {
          data.faces[copy][side] = Buffer(memory_.get(), data.layout.face_floats(side));
        }
      }
    }
  }
}

void BlockStore::connect(std::int64_t block, BlockPhase& data) {
  const int input = data.phase->input;
  data.input = &data_[block][input];
  for (int side = 0; side < kSides; ++side) {
    for (int plane = 0; plane < data.layout.halo; ++plane) {
      const std::optional<FacePlane> from = partition_.beyond(block, side, plane + 1);
      for (int copy = 0; from && copy < data.copies(); ++copy) {
        if (from->remote) {
          data.halo[copy][side][plane] = borders_->halo(input, copy, *from);
          continue;
        }
        const BlockPhase& neighbour = data_[from->block][input];
        data.halo[copy][side][plane] = {&neighbour.faces[copy][from->side],
                                        neighbour.layout.in_face(from->side, from->depth, 0)};
      }
    }
  }
}

void BlockStore::fill(const Group& group, const Scenario& scenario, const Grid& grid,
                      const Equation& equation, const Placement& placement,
                      const PlaneVisitor& restore) {
  std::deque<HostView> views;
  for (const Buffer* buffer : buffers_of(group)) views.emplace_back(*buffer, STARPU_W);
  for_each_plane(group, [&](std::int64_t block, int i) {
    fill_plane(scenario, equation, block, i);
    if (restore && i < data_[block][0].block.size[0]) restore(data_[block], i);
  });

  parallel_for(group.end - group.begin, threads_, [&](std::size_t item) {
    const std::size_t block = group.begin + item;
    for (int phase = 0; phase < std::ssize(data_[block]); ++phase) {
      const BlockPhase& data = data_[block][phase];
      write_constants(grid, data.block, equation, phase, placement.tables[phase][block],
                      data.layout, data.constants.host());
      for (int copy = 0; copy < data.copies(); ++copy) cpu::pack_faces(data.on_host(copy));
    }
  });
}

void BlockStore::fill_plane(const Scenario& scenario, const Equation& equation, std::int64_t block,
                            int i) {
  const Block& where = data_[block][0].block;
  std::vector<float*> media;
  for (const BlockPhase& data : data_[block]) {
    const Layout& layout = data.layout;
    media.push_back(layout.medium.in(data.constants.host()));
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
  for (int phase = 0; medium_ != nullptr && phase < std::ssize(media); ++phase) {
    medium_->copy_for(scenario, phase, data_[block][phase])
        .copy_plane(medium_->buffer(phase).host(), media[phase], i);
  }
  if (medium_ == nullptr) equation.fill_medium(where, data_[block][0].layout, i, media);
}

std::vector<const Buffer*> BlockStore::buffers_of(const Group& group) const {
  std::vector<const Buffer*> all;
  for (std::int64_t block = group.begin; block < group.end; ++block) {
    for (const BlockPhase& data : data_[block]) {
      for (const Buffer* buffer : data.buffers()) all.push_back(buffer);
    }
  }
  return all;
}

void BlockStore::for_each_group(const std::function<void(const Group&)>& body) const {
  if (!goes_to_disk_) return body({0, blocks()});
  for (std::int64_t block = 0; block < blocks(); ++block) {
    body({block, block + 1});
    const std::vector<const Buffer*> buffers = buffers_of({block, block + 1});
    for (const Buffer* buffer : buffers)
      buffer->start_saving(STARPU_MAIN_RAM, runtime_.overflow_node());
    for (const Buffer* buffer : buffers) buffer->evict(STARPU_MAIN_RAM, runtime_.overflow_node());
    runtime_.check();
  }
}

void BlockStore::for_each_plane(const Group& group,
                                const std::function<void(std::int64_t, int)>& body) const {
  const std::size_t planes = thickest_ + 1;
  parallel_for((group.end - group.begin) * planes, threads_, [&](std::size_t item) {
    const std::int64_t block = group.begin + static_cast<std::int64_t>(item / planes);
    const auto i = static_cast<int>(item % planes);
    if (i <= data_[block][0].block.size[0]) body(block, i);
  });
}

void BlockStore::visit_planes(const PlaneVisitor& visit) const {
  for_each_group([&](const Group& group) {
    std::deque<HostView> views;
    for (std::int64_t block = group.begin; block < group.end; ++block) {
      for (const BlockPhase& data : data_[block]) views.emplace_back(data.state);
    }
    for_each_plane(group, [&](std::int64_t block, int i) {
      if (i < data_[block][0].block.size[0]) visit(data_[block], i);
    });
  });
}

void BlockStore::visit_columns(const ColumnVisitor& visit) const {
  visit_planes([&](std::span<const BlockPhase> block, int i) {
    for (const BlockPhase& data : block) {
      const Block& where = data.block;
      const float* state = data.state.host();
      for (int j = 0; j < where.size[1]; ++j) {
        const float* column = state + data.layout.column(i, j);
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
