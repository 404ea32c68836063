#include "solver/block_store.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <deque>

#include "solver/new_block.hpp"
#include "support/system/parallel.hpp"
#include "support/text/sizes.hpp"

namespace starquake {
namespace {

/// What a block takes of HostMemory.
std::size_t floats_of(const BlockData& block) {
  std::size_t floats = 0;
  block.for_each_phase([&](const BlockPhase& data) {
    const SizedLayout& layout = data.layout;
    floats += Buffer::footprint(layout.state_floats) + Buffer::footprint(layout.constant_floats);
    for (int side = 0; side < kSides; ++side) {
      if (data.has_face(side))
        floats += data.copies() * Buffer::footprint(layout.face_floats(side));
    }
  });
  return floats;
}

void give_buffers(HostMemory* memory, BlockPhase& data) {
  data.state = Buffer(memory, data.layout.state_floats);
  data.constants = Buffer(memory, data.layout.constant_floats);
  for (int side = 0; side < kSides; ++side) {
    for (int copy = 0; data.has_face(side) && copy < data.copies(); ++copy)
      data.faces[copy][side] = Buffer(memory, data.layout.face_floats(side));
  }
}

/// Null stands for zeros.
void copy_on_host(const Buffer* from, const Buffer& to, int threads) {
  constexpr std::size_t kAtOnce = 1 << 20;
  std::optional<HostView> source;
  if (from != nullptr) source.emplace(*from);
  const HostView target(to, STARPU_W, /*clears=*/false);
  parallel_for(divide_up(to.floats(), kAtOnce), threads, [&](std::size_t piece) {
    const std::size_t count = std::min(kAtOnce, to.floats() - piece * kAtOnce);
    float* first = to.host() - Buffer::kMargin + piece * kAtOnce;
    if (from == nullptr) {
      std::fill_n(first, count, 0.0F);
    } else {
      std::copy_n(from->host() - Buffer::kMargin + piece * kAtOnce, count, first);
    }
  });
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
                       const Partition& partition, const Owners& owners, const Schemes& schemes,
                       const Placement& placement, const PlaneVisitor& restore,
                       const SharedMedium* medium, const BlockStore* lender)
    : runtime_(runtime),
      partition_(partition),
      schemes_(schemes),
      medium_(medium),
      threads_(setup.machine.cores),
      thickest_(setup.plan.cut.block_size[0]),
      goes_to_disk_(setup.plan.runtime.host_block_bytes.has_value()) {
  lay_out_blocks(placement, lender);
  if (setup.plan.built_on_gpu) {
    for (const Scheme& scheme : schemes) {
      build_on_device(runtime, scenario, scheme, placement, medium,
                      {.owner = &owners.of(0), .block = setup.plan.among_others.value_or(0)},
                      threads_, data_[0].zones[scheme.grid.zone]);
    }
  } else {
    allocate(setup, owners);
  }
  borders_ =
      std::make_unique<Borders>(runtime, schemes, partition, data_, setup.plan.pins_memory());
  for (std::int64_t block = 0; block < blocks(); ++block) list_work(block);
  if (setup.plan.built_on_gpu) return;
  for_each_group([&](const Group& group) {
    fill(group, scenario, placement, restore);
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

void BlockStore::lay_out_blocks(const Placement& placement, const BlockStore* lender) {
  data_.resize(blocks());
  for (std::int64_t block = 0; block < blocks(); ++block) {
    data_[block].probes = placement.probes_before(schemes_.size(), block);
    for (const auto& [grid, equation] : schemes_) {
      const std::vector<Phase>& phases = equation->phases();
      std::vector<BlockPhase>& own = data_[block].zones.emplace_back(phases.size());
      for (int phase = 0; phase < std::ssize(phases); ++phase) {
        BlockPhase& data = own[phase];
        data.phase = &phases[phase];
        data.zone = grid.zone;
        data.fineness = grid.fineness;
        data.holder = &own[equation->recorded()];
        data.block = partition_.block(block).refined(grid.fineness);
        data.layout =
            lay_out(grid, data.block, *equation, phase, placement.of(grid.zone, phase, block));
        data.first_probe = placement.probes_before(grid.zone, block);
        if (lender == nullptr) continue;
        data.holder = lender->at(block).zones[grid.zone][phase].holder;
        data.layout.constant_floats = data.layout.medium.values.floats;  // which comes last
      }
    }
  }
}

void BlockStore::allocate(const RunSetup& setup, const Owners& owners) {
  std::size_t floats = 0;
  for (const BlockData& block : data_) floats += floats_of(block);
  if (!goes_to_disk_) memory_ = std::make_unique<HostMemory>(floats);
  const bool by_node = memory_ && setup.machine.numa_nodes > 1 && runtime_.binds_workers();
  for (std::int64_t block = 0; block < blocks(); ++block) {
    if (by_node) {
      memory_->prefer_node(floats_of(data_[block]),
                           runtime_.processors().numa_node(owners.of(block)));
    }
    for (std::vector<BlockPhase>& zone : data_[block].zones) {
      for (BlockPhase& data : zone) give_buffers(memory_.get(), data);
    }
  }
}

std::vector<BlockWork::Feed> BlockStore::feeds_of(std::int64_t block, int zone, int phase,
                                                  const std::vector<Stencil>& inputs) const {
  std::vector<BlockWork::Feed> feeds;
  for (const Stencil& stencil : inputs) {
    const BlockPhase& inside = data_[block].zones[zone + stencil.zones_down][stencil.phase];
    BlockWork::Feed feed{&inside, stencil.reach, stencil.phase < phase ? 1 : 0,
                         stencil.has_corners};
    for (const std::array<int, 2>& column : columns_beyond(inside.block, stencil)) {
      const std::optional<FaceColumn> from =
          partition_.beyond(block, column[0], column[1], inside.fineness);
      for (int copy = 0; from && copy < inside.copies(); ++copy) {
        const auto add = [&](const Buffer& face, const Shape& shape) {
          feed.neighbours[copy].push_back({column[0], column[1], &face,
                                           shape.in_face(from->side, from->depth, from->along),
                                           shape.face_stride(from->side)});
        };
        if (from->remote) {
          const Borders::Copy& arrived = borders_->arrival(inside.zone, stencil.phase, copy, *from);
          add(arrived.buffer, arrived.shape);
        } else {
          const BlockPhase& neighbour = data_[from->block].zones[inside.zone][stencil.phase];
          add(neighbour.faces[copy][from->side], neighbour.layout);
        }
      }
    }
    feeds.push_back(std::move(feed));
  }
  return feeds;
}

void BlockStore::list_work(std::int64_t block) {
  std::vector<std::vector<BlockWork>>& turns = data_[block].turns;
  turns.resize(schemes_[0].equation->turns());
  for (const Scheme& scheme : schemes_) {
    const Equation& equation = *scheme.equation;
    const std::vector<BlockPhase>& own = data_[block].zones[scheme.grid.zone];
    const auto phases = static_cast<int>(own.size());
    const auto add = [&](const auto& work, int phase, bool amends) {
      turns[work.turn].push_back(
          {&own[phase], work.cpu, work.cuda, amends, work.turn == equation.last_turn(phase),
           feeds_of(block, scheme.grid.zone, amends ? phases : phase, work.inputs)});
    };
    for (const Amendment& amendment : equation.amendments()) add(amendment, amendment.phase, true);
    for (int phase = 0; phase < phases; ++phase) add(equation.phases()[phase], phase, false);
  }
}

void BlockStore::fill(const Group& group, const Scenario& scenario, const Placement& placement,
                      const PlaneVisitor& restore) {
  std::deque<HostView> views;
  for (const Buffer* buffer : buffers_of(group)) views.emplace_back(*buffer, STARPU_W);
  const MediumForm& form = schemes_[0].equation->phases()[0].medium;
  for_each_plane(group, form.before, form.after, [&](std::span<const BlockPhase> zone, int i) {
    fill_plane(scenario, *schemes_[zone[0].zone].equation, medium_, zone, i);
  });
  const auto for_each_phase =
      [&](const std::function<void(std::int64_t, const BlockPhase&)>& body) {
        parallel_for(group.end - group.begin, threads_, [&](std::size_t item) {
          const std::int64_t block = group.begin + static_cast<std::int64_t>(item);
          data_[block].for_each_phase([&](const BlockPhase& data) { body(block, data); });
        });
      };
  for_each_phase([&](std::int64_t block, const BlockPhase& data) {
    const auto& [grid, equation] = schemes_[data.zone];
    const auto phase = static_cast<int>(data.phase - equation->phases().data());
    write_constants(grid, data.block, *equation, phase, placement.of(data.zone, phase, block),
                    data.layout, data.constants.host());
  });
  if (restore) for_each_plane(group, 0, 0, restore);
  for_each_phase([&](std::int64_t /*block*/, const BlockPhase& data) {
    for (int step = 0; step < data.copies(); ++step) cpu::pack_faces(data.on_host(step));
  });
}

std::vector<const Buffer*> BlockStore::buffers_of(const Group& group) const {
  std::vector<const Buffer*> all;
  for (std::int64_t block = group.begin; block < group.end; ++block) {
    data_[block].for_each_phase([&](const BlockPhase& data) {
      for (const Buffer* buffer : data.buffers()) all.push_back(buffer);
    });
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
                                const PlaneVisitor& visit) const {
  for (const Scheme& scheme : schemes_) {
    const std::size_t planes = before + thickest_ * scheme.grid.fineness + after;
    parallel_for((group.end - group.begin) * planes, threads_, [&](std::size_t item) {
      const std::vector<BlockPhase>& zone =
          data_[group.begin + item / planes].zones[scheme.grid.zone];
      const auto i = static_cast<int>(item % planes) - before;
      if (i < zone[0].block.size[0] + after) visit(zone, i);
    });
  }
}

void BlockStore::visit_planes(const PlaneVisitor& visit) const {
  for_each_group([&](const Group& group) {
    std::deque<HostView> views;
    for (std::int64_t block = group.begin; block < group.end; ++block) {
      data_[block].for_each_phase([&](const BlockPhase& data) { views.emplace_back(data.state); });
    }
    for_each_plane(group, 0, 0, visit);
  });
}

std::vector<const Buffer*> BlockStore::changing_buffers() const {
  std::vector<const Buffer*> all;
  for (const BlockData& block : data_) {
    block.for_each_phase([&](const BlockPhase& data) {
      std::ranges::remove_copy(data.buffers(), std::back_inserter(all), &data.constants);
    });
  }
  return all;
}

void BlockStore::make_room(const Buffer& buffer) const {
  if (!goes_to_disk_) return;
  buffer.evict(STARPU_MAIN_RAM, runtime_.overflow_node());
  runtime_.check();
}

void BlockStore::copy_state(std::vector<Buffer>& copies) const {
  const std::vector<const Buffer*> all = changing_buffers();
  for (std::size_t n = 0; n < all.size(); ++n) {
    if (n == copies.size()) copies.emplace_back(nullptr, all[n]->floats() - 2 * Buffer::kMargin);
    copy_on_host(all[n], copies[n], threads_);
    for (const Buffer* buffer : {all[n], &std::as_const(copies[n])}) make_room(*buffer);
  }
}

void BlockStore::restore_state(const std::vector<Buffer>& copies) const {
  const std::vector<const Buffer*> all = changing_buffers();
  for (std::size_t n = 0; n < all.size(); ++n) {
    copy_on_host(copies.empty() ? nullptr : &copies[n], *all[n], threads_);
    make_room(*all[n]);
    if (!copies.empty()) make_room(copies[n]);
  }
}

}  // namespace starquake
