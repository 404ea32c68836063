#include "solver/block_store.hpp"

#include <array>
#include <cstddef>
#include <deque>

#include "solver/new_block.hpp"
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
      if (data.has_face(side))
        floats += data.copies() * Buffer::footprint(layout.face_floats(side));
    }
  }
  return floats;
}

/// The first column of each plane that a stencil reads beyond a block, and those in its corners.
std::vector<std::array<int, 2>> columns_beyond(const Block& block, const Stencil& stencil) {
  std::array<std::vector<int>, 2> outside;
  std::vector<std::array<int, 2>> columns;
  for (int side = 0; side < kSides; ++side) {
    for (int distance = 0; distance < stencil.reach; ++distance) {
      const int index = side % 2 == 0 ? -1 - distance : block.size[side / 2] + distance;
      outside[side / 2].push_back(index);
      columns.emplace_back()[side / 2] = index;
    }
  }
  if (!stencil.has_corners) return columns;
  for (const int i : outside[0]) {
    for (const int j : outside[1]) columns.push_back({i, j});
  }
  return columns;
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
    for (int phase = 0; phase < std::ssize(data_[block]); ++phase) connect(block, phase);
  }
  if (setup.plan.built_on_gpu) return;
  for_each_group([&](const Group& group) {
    fill(group, scenario, equation, placement, restore);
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
      own[phase].holder = &own[equation.recorded()];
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
        for (int copy = 0; data.has_face(side) && copy < data.copies(); ++copy) {
          data.faces[copy][side] = Buffer(memory_.get(), data.layout.face_floats(side));
        }
      }
    }
  }
}

void BlockStore::connect(std::int64_t block, int phase) {
  BlockPhase& data = data_[block][phase];
  for (const Stencil& stencil : data.phase->inputs) {
    BlockPhase::Feed feed{&data_[block][stencil.phase], stencil.reach,
                          stencil.phase < phase ? 1 : 0};
    for (const std::array<int, 2>& column : columns_beyond(data.block, stencil)) {
      const std::optional<FaceColumn> from = partition_.beyond(block, column[0], column[1]);
      for (int copy = 0; from && copy < feed.inside->copies(); ++copy) {
        const auto add = [&](const Buffer& face, const Shape& shape) {
          feed.neighbours[copy].push_back({column[0], column[1], &face,
                                           shape.in_face(from->side, from->depth, from->along),
                                           shape.face_stride(from->side)});
        };
        if (from->remote) {
          const Borders::Copy& arrived = borders_->arrival(stencil.phase, copy, *from);
          add(arrived.buffer, arrived.shape);
        } else {
          const BlockPhase& neighbour = data_[from->block][stencil.phase];
          add(neighbour.faces[copy][from->side], neighbour.layout);
        }
      }
    }
    data.feeds.push_back(std::move(feed));
  }
}

void BlockStore::fill(const Group& group, const Scenario& scenario, const Equation& equation,
                      const Placement& placement, const PlaneVisitor& restore) {
  std::deque<HostView> views;
  for (const Buffer* buffer : buffers_of(group)) views.emplace_back(*buffer, STARPU_W);
  const MediumForm& form = equation.phases()[0].medium;
  for_each_plane(group, form.before, form.after, [&](std::int64_t block, int i) {
    fill_plane(scenario, equation, medium_, data_[block], i);
  });
  const auto for_each_phase = [&](const std::function<void(std::size_t, int)>& body) {
    parallel_for(group.end - group.begin, threads_, [&](std::size_t item) {
      for (int phase = 0; phase < std::ssize(equation.phases()); ++phase)
        body(group.begin + item, phase);
    });
  };
  for_each_phase([&](std::size_t block, int phase) {
    const BlockPhase& data = data_[block][phase];
    write_constants(data.block, equation, phase, placement.tables[phase][block], data.layout,
                    data.constants.host());
  });
  if (restore)
    for_each_plane(group, 0, 0, [&](std::int64_t block, int i) { restore(data_[block], i); });
  for_each_phase([&](std::size_t block, int phase) {
    const BlockPhase& data = data_[block][phase];
    for (int step = 0; step < data.copies(); ++step) cpu::pack_faces(data.on_host(step));
  });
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

void BlockStore::for_each_plane(const Group& group, int before, int after,
                                const std::function<void(std::int64_t, int)>& body) const {
  const std::size_t planes = before + thickest_ + after;
  parallel_for((group.end - group.begin) * planes, threads_, [&](std::size_t item) {
    const std::int64_t block = group.begin + static_cast<std::int64_t>(item / planes);
    const auto i = static_cast<int>(item % planes) - before;
    if (i < data_[block][0].block.size[0] + after) body(block, i);
  });
}

void BlockStore::visit_planes(const PlaneVisitor& visit) const {
  for_each_group([&](const Group& group) {
    std::deque<HostView> views;
    for (std::int64_t block = group.begin; block < group.end; ++block) {
      for (const BlockPhase& data : data_[block]) views.emplace_back(data.state);
    }
    for_each_plane(group, 0, 0, [&](std::int64_t block, int i) { visit(data_[block], i); });
  });
}

}  // namespace starquake
