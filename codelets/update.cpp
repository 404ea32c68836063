#include "codelets/update.hpp"

namespace starquake {
namespace {

const char* suffix(Part part) {
  return part == Part::fused ? "_fused" : part == Part::rim ? "_rim" : "";
}

}  // namespace

void UpdateJob::run(const DeviceBuffers& buffers) const {
  const Update update = own.resolve(buffers, step);
  const cpu::RowKernel kernel = own.data().phase->cpu;
  switch (part) {
    case Part::whole: cpu::sweep({kernel, update, update.layout.all()}, tile_width); break;
    case Part::fused:
      cpu::sweep({kernel, update, update.layout.all()},
                 {next.data().phase->cpu, next.resolve(buffers, step), next.data().core()},
                 tile_width);
      break;
    case Part::rim:
      for (const Rect& columns : own.data().rim())
        cpu::sweep({kernel, update, columns}, tile_width);
      break;
  }
  if (float* record = buffers[record_slot]) {
    cpu::read_probes(update, record + recording.readings_at);
    if (recording.peak) cpu::find_peak(update, record);
  }
}

#if STARQUAKE_CUDA
void UpdateJob::run(const DeviceBuffers& buffers, cuda::Stream stream) const {
  const auto advance = [&](const Binding& binding, const Rect& columns) {
    const Update update = binding.resolve(buffers, step);
    cuda::inject_sources(update, columns, stream);
    binding.data().phase->cuda(update, columns, stream);
  };
  if (part == Part::rim) {
    for (const Rect& columns : own.data().rim()) advance(own, columns);
  } else {
    advance(own, own.data().layout.all());
    if (part == Part::fused) advance(next, next.data().core());
  }
  if (float* record = buffers[record_slot]) {
    const Update update = own.resolve(buffers, step);
    cuda::read_probes(update, record + recording.readings_at, stream);
    if (recording.peak) cuda::find_peak(update, record, stream);
  }
}
#endif

UpdateCodelet::UpdateCodelet(Runtime& runtime, const Phase& phase, Part part, const Plan& plan)
    : Codelet(runtime, phase.name + suffix(part), phase.variant),
      part_(part),
      packs_faces_(!plan.halo_tasks),
      tile_width_(plan.tile_width) {}

void UpdateCodelet::submit(const BlockPhase& data, const BlockPhase& next, int step,
                           const Recording& recording) {
  Accesses accesses;
  const UpdateJob job{
      .part = part_,
      .step = step,
      .tile_width = tile_width_,
      .own = Binding(data, accesses, /*with_halo=*/true, packs_faces_),
      .next = part_ == Part::fused
                  ? Binding(next, accesses, /*with_halo=*/false, /*with_faces=*/false)
                  : Binding(),
      .recording = recording,
      .record_slot = recording.buffer != nullptr ? accesses.add(*recording.buffer, STARPU_RW)
                                                 : Accesses::kNone,
      .footprint = data.footprint()};
  submit_job(job, accesses);
}

}  // namespace starquake
