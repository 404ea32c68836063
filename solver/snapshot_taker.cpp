#include "solver/snapshot_taker.hpp"

#include <algorithm>
#include <cstdint>

namespace starquake {

SnapshotTaker::SnapshotTaker(Runtime& runtime, const Scenario& scenario, const Plan& plan,
                             const Partition& partition, SnapshotFile* file)
    : runtime_(runtime),
      scenario_(scenario),
      file_(file),
      blocks_(partition.count()),
      next_frame_(runtime.ranks().broadcast(file != nullptr ? file->contents().frames : 0)) {
  const std::vector<View>& views = scenario.output.snapshots.views;
  std::size_t floats = 0;
  for (std::int64_t index = 0; index < partition.count(); ++index) {
    const Block block = partition.block(index);
    BlockFrame& own = blocks_[index];
    for (std::size_t view = 0; view < views.size(); ++view) {
      const auto first = [&](int axis) {
        return views[view].first[axis] + scenario.boundaries.cells_before(axis);
      };
      const auto [nx, ny, nz] = views[view].count;
      const int i = first(0) - block.begin[0];
      const int j = first(1) - block.begin[1];
      const Rect part = Rect{i, i + nx, j, j + ny}.within({0, block.size[0], 0, block.size[1]});
      if (part.empty()) continue;
      own.parts.push_back({part, first(2), nz, scenario.output.components(),
                           own.parts.empty() ? 0 : own.parts.back().end()});
      own.boxes.push_back(
          {view, {part.i0 - i, part.j0 - j, 0}, {part.i1 - part.i0, part.j1 - part.j0, nz}});
    }
    if (!own.parts.empty()) floats += Buffer::footprint(own.parts.back().end());
  }

  const bool has_volume =
      std::any_of(views.begin(), views.end(), [](const View& view) { return !view.across; });
  if (!has_volume || !plan.runtime.host_block_bytes) memory_ = std::make_unique<HostMemory>(floats);
  for (BlockFrame& block : blocks_) {
    if (block.parts.empty()) continue;
    block.buffer = Buffer(memory_.get(), block.parts.back().end());
    if (memory_) continue;
    { const HostView zeros(block.buffer, STARPU_W); }
    make_room(block.buffer);
  }
  if (memory_ && plan.pins_memory()) memory_->pin();

  const auto pictures = std::count_if(blocks_.begin(), blocks_.end(),
                                      [](const BlockFrame& block) { return !block.parts.empty(); });
  for (const auto count : runtime.ranks().gather(file != nullptr ? 0 : pictures))
    remote_blocks_ += static_cast<int>(count);
}

int SnapshotTaker::step_of(int frame) const {
  return frame < scenario_.output.snapshots.frames ? scenario_.snapshot_step(frame) : kMaxSteps;
}

int SnapshotTaker::longest_pass(int first_step) const {
  return step_of(next_frame_ + 1) - first_step;
}

void SnapshotTaker::begin_pass(int first_step, int steps) {
  is_in_pass_ = step_of(next_frame_) < first_step + steps;
  if (!is_in_pass_) return;
  collect_before(first_step);
  ++next_frame_;
  is_under_way_ = true;
}

const Buffer* SnapshotTaker::buffer_in_pass(std::int64_t block) const {
  return is_in_pass_ && blocks_[block].buffer ? &blocks_[block].buffer : nullptr;
}

Exposure SnapshotTaker::exposure(const Visit& visit, const Equation& equation) const {
  const Buffer* frame = buffer_in_pass(visit.block);
  if (frame == nullptr) return {};
  const int step = step_of(next_frame_ - 1);
  const int phase = equation.viewer();
  const std::int64_t later =
      (step - visit.step) * std::ssize(equation.phases()) + phase - visit.phase;
  if (later < 0 || later >= (visit.part == Part::fused ? visit.depth : 1)) return {};
  return {frame, step, phase, &blocks_[visit.block].parts};
}

void SnapshotTaker::collect_before(int step) {
  const int frame = next_frame_ - 1;
  if (!is_under_way_ || step_of(frame) >= step) return;
  is_under_way_ = false;
  for (const BlockFrame& block : blocks_) {
    if (!block.buffer) continue;
    const std::int64_t floats = block.parts.back().end();
    writer_.wait_for_room(static_cast<double>(floats) * sizeof(float));
    std::vector<float> values;
    {
      const HostView view(block.buffer);
      values.assign(view.data(), view.data() + floats);
    }
    make_room(block.buffer);
    pass_on(frame, {block.boxes, std::move(values)});
  }
  const Ranks& ranks = runtime_.ranks();
  for (int n = 0; n < remote_blocks_; ++n) {
    pass_on(frame, unpack<Picture>(ranks.receive(Ranks::Topic::kPictures).bytes));
  }
  if (file_ != nullptr) writer_.add(0, [this, frame] { file_->finish_frame(frame); });
  ranks.wait_for_all();  // so that no part of the next frame overtakes this one
}

void SnapshotTaker::pass_on(int frame, Picture picture) {
  if (file_ == nullptr) return runtime_.ranks().send(0, Ranks::Topic::kPictures, pack(picture));
  const double bytes = static_cast<double>(picture.second.size()) * sizeof(float);
  writer_.wait_for_room(bytes);
  writer_.add(bytes, [this, frame, picture = std::move(picture)] {
    const float* values = picture.second.data();
    for (const SnapshotFile::Box& box : picture.first) {
      file_->write(frame, box, values);
      values +=
          std::int64_t{scenario_.output.components()} * box.count[0] * box.count[1] * box.count[2];
    }
  });
}

void SnapshotTaker::make_room(const Buffer& buffer) const {
  if (memory_) return;
  buffer.evict(STARPU_MAIN_RAM, runtime_.overflow_node());
  runtime_.check();
}

}  // namespace starquake
