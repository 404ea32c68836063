#include "solver/recorder.hpp"

#include <algorithm>
#include <cmath>

#include "schedulers/order.hpp"
#include "support/lagrange.hpp"

namespace starquake {

Recorder::Recorder(const Placement& placement, int steps, const Plan& plan)
    : batch_steps_(batch_steps(plan.pass_steps())), channels_(placement.channels) {
  traces_.resize(channels_.size());
  for (std::vector<float>& trace : traces_) trace.resize(steps);
  const int longest = std::min(batch_steps_, steps);
  std::size_t floats = 0;
  for (const PointTables& tables : placement.tables[0]) {
    blocks_.push_back({tables.probes.size(), {}});
    floats += 2 * Buffer::footprint(blocks_.back().readings_at(longest));
  }
  memory_ = std::make_unique<HostMemory>(floats);
  for (BlockRecord& block : blocks_) {
    for (Buffer& buffer : block.buffers) buffer = Buffer(memory_.get(), block.readings_at(longest));
  }
  if (plan.gpus > 0) memory_->pin();
}

void Recorder::begin_pass(int first_step, int steps, bool last) {
  if (current_is_closed_) current_ = {first_step, first_step, 1 - current_.buffer};
  current_.end_step = first_step + steps;
  current_is_closed_ = last || current_.end_step - current_.first_step == batch_steps_;
  if (current_is_closed_) waiting_.push_back(current_);
}

Recording Recorder::recording(const Visit& visit) const {
  const BlockRecord& record = blocks_[visit.block];
  const bool peak = visit.ends_pass && current_is_closed_;
  if (!peak && (record.probes == 0 || visit.phase != 0)) return {};
  return {&buffer(visit.block), record.readings_at(visit.step - current_.first_step), peak};
}

std::optional<Peak> Recorder::collect_up_to(int step) {
  if (waiting_.empty() || waiting_.front().end_step > step) return std::nullopt;
  const Batch batch = waiting_.front();
  waiting_.pop_front();

  Peak peak{batch.end_step, 0};
  std::deque<HostView> views;
  for (const BlockRecord& block : blocks_) {
    const float value = views.emplace_back(block.buffers[batch.buffer]).data()[0];
    if (std::isnan(value) || value > peak.value) peak.value = value;
  }

  const cpu::FlushSubnormals flush;  // as in the kernels that add up whole stencils
  for (std::size_t channel = 0; channel < channels_.size(); ++channel) {
    for (const Piece& piece : channels_[channel]) {
      const float* readings = views[piece.block].data() + piece.probe;
      for (int n = batch.first_step; n < batch.end_step; ++n) {
        traces_[channel][n] += readings[blocks_[piece.block].readings_at(n - batch.first_step)];
      }
    }
  }
  return peak;
}

std::vector<Seismogram> Recorder::seismograms(const Scenario& scenario,
                                              const Phase& recorded) const {
  if (scenario.receivers.empty()) return {};
  // Before the first step everything is at rest, so the stencils may reach back there.
  std::vector<Interpolation> stencils;
  for (int sample = 0; sample < scenario.output_samples; ++sample) {
    const double step =
        sample * scenario.output_interval / scenario.time_step - (recorded.time_offset + 1);
    stencils.push_back(interpolate_at(step, -kLagrangePoints, scenario.steps));
  }

  std::vector<Seismogram> seismograms;
  auto trace = traces_.begin();
  for (const Receiver& receiver : scenario.receivers) {
    Seismogram seismogram{.name = receiver.name, .interval = scenario.output_interval};
    for (const Field field : recorded.fields) {
      Channel channel{name_of(field), {}};
      channel.samples.reserve(stencils.size());
      for (const Interpolation& stencil : stencils) {
        double sum = 0;
        for (int a = std::max(0, -stencil.first); a < stencil.count; ++a) {
          sum += stencil.weights[a] * (*trace)[stencil.first + a];
        }
        channel.samples.push_back(static_cast<float>(sum));
      }
      seismogram.channels.push_back(std::move(channel));
      ++trace;
    }
    seismograms.push_back(std::move(seismogram));
  }
  return seismograms;
}

}  // namespace starquake
