#include "codelets/frame_task.hpp"

#include <algorithm>

#include "support/numerics/hash.hpp"

namespace starquake {

void BlockFrames::add_zone(const Shape& shape, const Adjoint::Form& form) {
  const auto append = [&](int arrays, std::size_t& floats) {
    WideArrays own = wide_arrays(shape, arrays, form.before, form.after);
    own.values = {floats};
    floats += own.around(shape.nx) * own.plane;
    return own;
  };
  const int components = shape.fields.components();
  zones.push_back({{components, form.work_kinds, append(components, frame_floats),
                    append(components * form.work_kinds + form.own_work, work_floats),
                    append(form.sums, sum_floats)},
                   form});
}

std::vector<const Buffer*> FrameJob::buffers() const {
  if (taken != nullptr) return {taken};
  std::vector<const Buffer*> all{&kept->work};
  if (clears || correlated != nullptr) all.push_back(&kept->sums);
  if (correlated != nullptr) all.push_back(correlated);
  return all;
}

const BlockWork& FrameJob::reader_of(int zone) const {
  return *std::ranges::find_if(block->turns[0],
                               [&](const BlockWork& work) { return work.data->zone == zone; });
}

template <class... Stream>
void FrameJob::run_zone(int zone, const DeviceBuffers& buffers, Stream... stream) const {
  // The overloads with a stream are the GPU's.
  using cpu::copy_fields, cpu::filter_work, cpu::weigh_targets;
  using cuda::copy_fields, cuda::filter_work, cuda::weigh_targets;
  const auto& [shapes, form] = kept->zones[zone];
  const BlockPhase& data = block->zones[zone][recorded];
  const Update update = data.in_task(buffers, step);
  const auto copy_newer = [&](const WideArrays& shape, float* to, float times) {
    KeptInputs inputs;
    const Update reading = reader_of(zone).in_task(buffers, step, inputs);
    const Surroundings<2> from(reading.inputs != nullptr ? reading.inputs[0]
                                                         : WholeInput{reading.input});
    copy_fields(update, {from, with_margin(update.layout, shape), shape, to, times}, stream...);
  };
  if (taken != nullptr)
    return copy_newer(shapes.frame, shapes.frame.values.in(buffers[taken]), factor);

  Correlation arrays{shapes, nullptr, shapes.work.values.in(buffers[&kept->work])};
  if (correlated != nullptr) {
    arrays.frame_values = shapes.frame.values.in(buffers[correlated]);
    arrays.sum_values = shapes.sums.values.in(buffers[&kept->sums]);
    arrays.span = span;
    if constexpr (sizeof...(stream) > 0) {
      form.cuda(update, arrays, stream...);
    } else {
      form.cpu(update, arrays);
    }
  }
  if (correlated != nullptr && form.target_sums >= 0) {
    float* sums = arrays.sum_values + form.target_sums * shapes.sums.stride;
    Update before = update;
    --before.step;
    weigh_targets(before, {arrays.in_frame(0, 0, 0), shapes.frame.plane, shapes.sums, sums, 1},
                  stream...);
    weigh_targets(
        data.holder->in_task(buffers, forward_step),
        {update.state + update.written, update.layout.column(1, 0), shapes.sums, sums, factor},
        stream...);
  }
  if (!prepares) return;
  const Surroundings<2> older(WholeInput{{update.state + update.written}});
  copy_fields(update, {older, update.layout.all(), shapes.work, arrays.work_values, 1}, stream...);
  if (shapes.has(FrameArrays::at_step)) {
    copy_newer(shapes.work,
               arrays.work_values + shapes.work_array(FrameArrays::at_step) * shapes.work.stride,
               1);
  }
  if (shapes.has(FrameArrays::filtered)) filter_work(update, arrays, filter, stream...);
}

void FrameJob::run(const DeviceBuffers& buffers, Team& /*team*/) const {
  const cpu::FlushSubnormals flush;
  for (const Buffer* buffer : {&kept->work, &kept->sums}) {
    if (clears) std::fill_n(buffers[buffer] - Buffer::kMargin, buffer->floats(), 0.0F);
  }
  for (int zone = 0; zone < std::ssize(kept->zones); ++zone) run_zone(zone, buffers);
}

#if STARQUAKE_CUDA
void FrameJob::run(const DeviceBuffers& buffers, cuda::Stream stream) const {
  for (const Buffer* buffer : {&kept->work, &kept->sums}) {
    if (clears) cuda::clear(buffers[buffer] - Buffer::kMargin, buffer->floats(), stream);
  }
  for (int zone = 0; zone < std::ssize(kept->zones); ++zone) run_zone(zone, buffers, stream);
}
#endif

void FrameCodelet::submit(const FrameJob& job, const Hints& hints) {
  Accesses accesses;
  const std::array<int, 2> size = job.block->block().size;
  for (int zone = 0; zone < std::ssize(job.kept->zones); ++zone) {
    const BlockPhase& data = job.block->zones[zone][job.recorded];
    for (const Buffer* buffer : {&data.state, &data.constants, &data.holder->constants})
      accesses.add(buffer, STARPU_R);
    if (job.kept->zones[zone].form.before > 0 && (job.taken != nullptr || job.prepares))
      job.reader_of(zone).add_neighbours(job.step, {0, size[0], 0, size[1]}, accesses);
  }
  for (const Buffer* buffer : job.buffers()) {
    accesses.add(buffer, buffer == job.correlated            ? STARPU_R
                         : buffer == job.taken || job.clears ? STARPU_W
                                                             : STARPU_RW);
  }
  submit_job(
      job,
      hash_of(job.kept->sum_floats, job.taken != nullptr, job.correlated != nullptr, job.prepares),
      /*columns=*/0, accesses, hints);
}

}  // namespace starquake
