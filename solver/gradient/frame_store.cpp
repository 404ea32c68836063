#include "solver/gradient/frame_store.hpp"

namespace starquake {

void FrameStore::allocate(const BlockStore& blocks, const Adjoints& adjoints, int recorded,
                          const Plan& plan) {
  blocks_.resize(blocks.blocks());
  std::size_t floats = 0;
  for (std::int64_t block = 0; block < blocks.blocks(); ++block) {
    BlockFrames& own = blocks_[block];
    for (std::size_t zone = 0; zone < adjoints.size(); ++zone)
      own.add_zone(blocks.at(block).zones[zone][recorded].layout, adjoints[zone]->form());
    floats += replay_.slots * Buffer::footprint(own.frame_floats) +
              Buffer::footprint(own.work_floats) + Buffer::footprint(own.sum_floats);
  }
  // In core they begin on the device that first writes them. Windows move only what exists.
  const bool are_staged = plan.order.is_out_of_core();
  if (are_staged && !plan.runtime.host_block_bytes) memory_ = std::make_unique<HostMemory>(floats);
  const auto make = [&](std::size_t size) {
    Buffer buffer(memory_.get(), size);
    if (!are_staged || memory_) return buffer;
    { const HostView zeros(buffer, STARPU_W); }
    blocks.make_room(buffer);
    return buffer;
  };
  for (BlockFrames& own : blocks_) {
    for (int slot = 0; slot < replay_.slots; ++slot) own.frames.push_back(make(own.frame_floats));
    own.work = make(own.work_floats);
    own.sums = make(own.sum_floats);
  }
  if (memory_ && plan.pins_memory()) memory_->pin();
}

void FrameStore::drop_frames() {
  for (BlockFrames& own : blocks_) {
    own.frames.clear();
    own.work = {};
  }
}

int FrameStore::frame_at(int step) const {
  return step > 0 && step < times_.steps && step % times_.apart == 0 ? step / times_.apart - 1 : -1;
}

const Buffer& FrameStore::buffer(std::int64_t block, int frame) {
  return blocks_[block].frames[frame % replay_.slots];
}

GradientRole FrameStore::forward_role() {
  const auto longest_pass = [this](int step) {
    if (first_taken_ == kMaxSteps) return kMaxSteps;
    return std::max(times_.step_of(first_taken_) - step, times_.apart - step % times_.apart);
  };
  const auto job = [this](std::int64_t block, int step) -> std::optional<FrameJob> {
    if (frame_at(step) < first_taken_) return std::nullopt;
    return FrameJob{
        .kept = &blocks_[block], .taken = &buffer(block, frame_at(step)), .factor = factor_};
  };
  return {longest_pass, job};
}

// A frame needs the adjoint field at three steps, and a block holds two. So one job prepares it,
// and that of the next step correlates it.
GradientRole FrameStore::adjoint_role() {
  const auto longest_pass = [this](int step) {
    const int since = (times_.steps - step) % times_.apart;
    return std::max(1, since);
  };
  const auto job = [this](std::int64_t block, int step) -> std::optional<FrameJob> {
    const int now = frame_at(times_.steps - step);
    const int before = frame_at(times_.steps - step + 1);
    if (now < 0 && before < 0) return std::nullopt;
    return FrameJob{.kept = &blocks_[block],
                    .factor = factor_,
                    .clears = now == times_.frames() - 1,
                    .correlated = before >= 0 ? &buffer(block, before) : nullptr,
                    .forward_step = times_.step_of(before),
                    .prepares = now >= 0,
                    .filter = times_.filter,
                    .span = times_.span};
  };
  return {longest_pass, job};
}

}  // namespace starquake
