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
    BlockFrame& own = blocks_[index];
    for (int zone = 0; zone < scenario.zoning.count(); ++zone)
      add_parts(scenario, Grid(scenario, zone), partition.block(index), own);
    if (own.floats > 0) floats += Buffer::footprint(own.floats);
  }

  const bool has_volume =
      std::any_of(views.begin(), views.end(), [](const View& view) { return !view.across; });
  if (!has_volume || !plan.runtime.host_block_bytes) memory_ = std::make_unique<HostMemory>(floats);
  for (BlockFrame& block : blocks_) {
    if (block.floats == 0) continue;
    block.buffer = Buffer(memory_.get(), block.floats);
    if (memory_) continue;
    { const HostView zeros(block.buffer, STARPU_W); }
    make_room(block.buffer);
  }
  if (memory_ && plan.pins_memory()) memory_->pin();

  const auto pictures = std::count_if(blocks_.begin(), blocks_.end(),
                                      [](const BlockFrame& block) { return block.floats > 0; });
  for (const auto count : runtime.ranks().gather(file != nullptr ? 0 : pictures))
    remote_blocks_ += static_cast<int>(count);
}

void SnapshotTaker::add_parts(const Scenario& scenario, const Grid& grid, const Block& block,
                              BlockFrame& frame) {
  const Block nodes = block.refined(grid.fineness * grid.ratio);  // in the domain's spacing
  const std::vector<View>& views = scenario.output.snapshots.views;
  if (grid.is_floor[0]) return frame.parts.push_back(frame.parts.back());
  std::vector<ViewPart>& parts = frame.parts.emplace_back();
  for (std::size_t view = 0; view < views.size(); ++view) {
    const auto& [across, first, count, follows_ground] = views[view];
    const int i = first[0] + grid.first(0) * grid.ratio - nodes.begin[0];
    const int j = first[1] + grid.first(1) * grid.ratio - nodes.begin[1];
    const Rect part =
        Rect{i, i + count[0], j, j + count[1]}.within({0, nodes.size[0], 0, nodes.size[1]});
    const int top = follows_ground ? first[2] : std::max(first[2], grid.shown[0]);
    const int levels = follows_ground ? static_cast<int>(grid.has_shapes)
                                      : std::min(first[2] + count[2], grid.shown[1]) - top;
    if (part.empty() || levels <= 0) continue;
    const int first_level = follows_ground ? ViewPart::kGround
                            : grid.depths  ? top - grid.shown[0]
                                           : top + grid.first(2);
    parts.push_back({part, first_level, levels, scenario.output.shown_components(), frame.floats,
                     grid.depths ? grid.ratio : 0});
    frame.floats = parts.back().end();
    frame.boxes.push_back({view,
                           {part.i0 - i, part.j0 - j, top - first[2]},
                           {part.i1 - part.i0, part.j1 - part.j0, levels}});
  }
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
  const std::int64_t later = std::int64_t{step - visit.step} * equation.turns() +
                             equation.phases()[phase].turn - visit.turn;
  if (later < 0 || later >= (visit.part == Part::fused ? visit.depth : 1)) return {};
  return {frame, step, phase, blocks_[visit.block].parts.data()};
}

void SnapshotTaker::collect_before(int step) {
  const int frame = next_frame_ - 1;
  if (!is_under_way_ || step_of(frame) >= step) return;
  is_under_way_ = false;
  for (const BlockFrame& block : blocks_) {
    if (!block.buffer) continue;
    const std::int64_t floats = block.floats;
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
      values += std::int64_t{scenario_.output.shown_components()} * box.count[0] * box.count[1] *
                box.count[2];
    }
  });
}

void SnapshotTaker::make_room(const Buffer& buffer) const {
  if (memory_) return;
  buffer.evict(STARPU_MAIN_RAM, runtime_.overflow_node());
  runtime_.check();
}

}  // namespace starquake
