#include "solver/recorder.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "schedulers/order.hpp"

namespace starquake {

Recorder::Recorder(const Placement& placement, int turn, int steps, const Plan& plan,
                   const Ranks& ranks)
    : ranks_(ranks),
      phase_(placement.recorded),
      turn_(turn),
      pass_steps_(plan.order.pass_steps()),
      batch_steps_(batch_steps(plan.order.pass_steps())),
      channels_(placement.channels.size()) {
  find_rows(placement.channels);
  if (ranks.is_first()) traces_.resize(channels_);
  for (std::vector<float>& trace : traces_) trace.resize(steps);
  const int longest = std::min(batch_steps_, steps);
  std::size_t floats = 0;
  for (std::int64_t block = 0; block < std::ssize(placement.tables[0]); ++block) {
    blocks_.push_back(
        {static_cast<std::size_t>(placement.probes_before(placement.tables.size(), block)), {}});
    floats += 2 * Buffer::footprint(blocks_.back().readings_at(longest));
  }
  memory_ = std::make_unique<HostMemory>(floats);
  for (BlockRecord& block : blocks_) {
    for (Buffer& buffer : block.buffers) buffer = Buffer(memory_.get(), block.readings_at(longest));
  }
  if (plan.pins_memory()) memory_->pin();
}

void Recorder::find_rows(const std::vector<std::vector<Piece>>& channels) {
  std::vector<Addend> own;
  for (std::size_t channel = 0; channel < channels.size(); ++channel) {
    for (const Piece& piece : channels[channel]) {
      if (piece.order >= 0 || &piece == channels[channel].data()) {
        own.push_back({channel, piece.order, ranks_.rank(), rows_.size()});
        rows_.emplace_back();
      }
      rows_.back().push_back(piece);
    }
  }
  for (const std::vector<Addend>& more : ranks_.gather(own)) {
    addends_.insert(addends_.end(), more.begin(), more.end());
  }
  std::sort(addends_.begin(), addends_.end(), [](const Addend& a, const Addend& b) {
    return std::pair(a.channel, a.order) < std::pair(b.channel, b.order);
  });
}

void Recorder::begin_pass(int first_step, int steps, bool last) {
  if (current_is_closed_) current_ = {first_step, first_step, 1 - current_.buffer};
  current_.end_step = first_step + steps;
  current_is_closed_ = last || current_.end_step - current_.first_step + pass_steps_ > batch_steps_;
  if (current_is_closed_) waiting_.push_back(current_);
}

Recording Recorder::recording(const Visit& visit) const {
  const BlockRecord& record = blocks_[visit.block];
  const bool measures = visit.ends_pass && current_is_closed_;
  const bool reads = record.probes > 0 && (visit.turn == turn_ || visit.part == Part::fused);
  if (!measures && !reads) return {};
  return {&buffer(visit.block), record.readings_at(visit.step - current_.first_step), measures,
          phase_};
}

std::optional<StepMeasures> Recorder::collect_up_to(int step) {
  if (waiting_.empty() || waiting_.front().end_step > step) return std::nullopt;
  const Batch batch = waiting_.front();
  waiting_.pop_front();

  Measures total{};
  const auto take_in = [&](const Measures& part) {
    if (std::isnan(part.peak) || part.peak > total.peak) total.peak = part.peak;
    total.energy += part.energy;
  };
  std::deque<HostView> views;
  for (const BlockRecord& block : blocks_)
    take_in(*Offset<Measures>().in(views.emplace_back(block.buffers[batch.buffer]).data()));

  const cpu::FlushSubnormals flush;  // as in the kernels that add up whole stencils
  const std::size_t steps = batch.end_step - batch.first_step;
  std::vector<float> sums(rows_.size() * steps);
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    for (const Piece& piece : rows_[row]) {
      const float* readings = views[piece.block].data() + piece.probe;
      for (std::size_t n = 0; n < steps; ++n) {
        sums[row * steps + n] += readings[blocks_[piece.block].readings_at(static_cast<int>(n))];
      }
    }
  }
  views.clear();

  const Measures own = std::exchange(total, {});
  for (const auto& [peak, energy] : ranks_.all_gather(std::pair{own.peak, own.energy}))
    take_in({peak, energy});
  if (channels_ == 0) return StepMeasures{total, batch.end_step};
  const std::vector<std::vector<float>> all = ranks_.gather(sums);
  for (const Addend& addend : addends_) {
    for (std::size_t n = 0; n < steps; ++n) {
      traces_[addend.channel][batch.first_step + n] += all[addend.rank][addend.row * steps + n];
    }
  }
  return StepMeasures{total, batch.end_step};
}

}  // namespace starquake
