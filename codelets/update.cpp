#include "codelets/update.hpp"

#include <algorithm>
#include <bit>
#include <optional>

#include "support/numerics/hash.hpp"

namespace starquake {
namespace {

const char* suffix(Part part) {
  return part == Part::fused ? "_fused" : part == Part::rim ? "_rim" : "";
}

/// The four leading bits. A wavefront's tasks come in too many sizes to model each one.
std::int64_t size_class(std::int64_t columns) {
  const int bits = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(columns)));
  const int dropped = std::max(0, bits - 4);
  return columns >> dropped << dropped;
}

/// A vector store may write a neighbouring plane's values again, so no two members of the team
/// take adjacent planes at once.
void sweep_together(const cpu::Pass& pass, int tile_width, Team& team) {
  if (pass.columns.empty()) return;
  const std::int64_t planes = pass.columns.i1 - pass.columns.i0;
  const std::int64_t pieces = std::min<std::int64_t>(2 * std::int64_t{team.size()}, planes);
  for (const int piece : {2 * team.rank(), 2 * team.rank() + 1}) {
    if (piece < pieces) {
      cpu::Pass own = pass;
      own.columns.i0 = pass.columns.i0 + static_cast<int>(planes * piece / pieces);
      own.columns.i1 = pass.columns.i0 + static_cast<int>(planes * (piece + 1) / pieces);
      cpu::sweep({own}, tile_width);
    }
    team.meet();
  }
}

#if STARQUAKE_CUDA
/// The second phase's sources must wait until the first has read their planes, so the pass breaks
/// there.
void queue_step(cuda::StepKernel step, const cpu::Pass& first, const cpu::Pass& second,
                cuda::Stream stream) {
  cuda::inject_sources(first.update, first.columns, stream);
  Rect leading = first.columns;
  Rect trailing = second.columns;
  const Layout& layout = second.update.layout;
  if (layout.sources.act_in(second.update.step)) {
    Rect early = leading;
    Rect unaffected = trailing;
    early.i1 = std::min(leading.i1, layout.sources.end_plane + layout.halo);
    unaffected.i1 = std::min(trailing.i1, layout.sources.first_plane);
    step(first.update, early, second.update, unaffected, stream);
    cuda::inject_sources(second.update, second.columns, stream);
    leading.i0 = std::max(leading.i0, early.i1);
    trailing.i0 = std::max(trailing.i0, unaffected.i1);
  }
  step(first.update, leading, second.update, trailing, stream);
}

void queue_recording(const cpu::Pass& pass, cuda::Stream stream) {
  if (pass.readings != nullptr) cuda::read_probes(pass.update, pass.columns, pass.readings, stream);
  cuda::follow_motion(pass.update, pass.columns, stream);
  if (pass.views == nullptr) return;
  for (const ViewPart& view : *pass.views)
    cuda::expose(pass.update, pass.columns, view, pass.frame, stream);
}
#endif

}  // namespace

template <class Body>
void UpdateJob::for_each_pass(const DeviceBuffers& buffers, const Body& body) const {
  float* record = buffers[record_slot];
  for_each_rect(visit, bindings[visit.phase].data().block, [&](int n, const Rect& columns) {
    const int steps = (visit.phase + n) / phases;
    const int phase = (visit.phase + n) % phases;
    const BlockPhase& data = bindings[phase].data();
    const std::size_t probes = phase == 0 ? data.layout.probe_count : 0;
    cpu::Pass pass{data.phase->cpu, bindings[phase].resolve(buffers, visit.step + steps), columns,
                   probes > 0 ? record + recording.readings_at + steps * probes : nullptr,
                   data.phase->cpu_planes};
    if (exposure.frame != nullptr && data.phase->input == 0 && pass.update.step == exposure.step) {
      pass.views = exposure.views;
      pass.frame = buffers[frame_slot];
    }
    body(*data.phase, pass);
  });
}

void UpdateJob::run(const DeviceBuffers& buffers, Team& team) const {
  std::vector<cpu::Pass> passes;
  for_each_pass(buffers, [&](const Phase&, const cpu::Pass& pass) { passes.push_back(pass); });
  // A probe of several columns has to wait for them all.
  float* late_readings = probes_by_column ? nullptr : std::exchange(passes[0].readings, nullptr);

  if (team.size() > 1) {
    for (const cpu::Pass& pass : passes) sweep_together(pass, tile_width, team);
  } else if (visit.part == Part::fused) {
    cpu::sweep(passes, tile_width);
  } else {
    for (const cpu::Pass& pass : passes) cpu::sweep({pass}, tile_width);
  }
  if (team.rank() != 0) return;
  if (late_readings != nullptr) cpu::read_probes(passes[0].update, late_readings);
  if (recording.measures)
    cpu::measure(bindings[0].resolve(buffers, 0), Offset<Measures>().in(buffers[record_slot]));
}

#if STARQUAKE_CUDA
void UpdateJob::run(const DeviceBuffers& buffers, cuda::Stream stream) const {
  const BlockPhase* last = visit.part == Part::fused ? &bindings[phases - 1].data() : nullptr;
  const cuda::StepKernel step =
      last != nullptr && last->layout.tile_flag_count > 0 ? last->phase->cuda_step : nullptr;
  std::optional<cpu::Pass> leading;
  for_each_pass(buffers, [&](const Phase& phase, const cpu::Pass& pass) {
    if (step == nullptr) {
      cuda::inject_sources(pass.update, pass.columns, stream);
      phase.cuda(pass.update, pass.columns, stream);
    } else if (!leading) {
      leading = pass;
      return;
    } else {
      queue_step(step, *leading, pass, stream);
      queue_recording(*leading, stream);
      leading.reset();
    }
    queue_recording(pass, stream);
  });
  if (recording.measures) {
    cuda::measure(bindings[0].resolve(buffers, 0), Offset<Measures>().in(buffers[record_slot]),
                  stream);
  }
}
#endif

UpdateCodelet::UpdateCodelet(Runtime& runtime, Pending& pending, const Phase& phase, Part part,
                             const Options& options)
    : Codelet(runtime, pending, phase.name + suffix(part), phase.variant, options.parallel),
      options_(options) {}

void UpdateCodelet::submit(const Visit& visit, std::span<const BlockPhase> block,
                           const Recording& recording, const Exposure& exposure,
                           const Hints& hints) {
  Accesses accesses;
  UpdateJob job{.visit = visit,
                .tile_width = options_.tile_width,
                .probes_by_column = options_.probes_by_column,
                .phases = static_cast<int>(block.size()),
                .recording = recording,
                .exposure = exposure};
  const BlockPhase& own = block[visit.phase];
  job.bindings.at(visit.phase) =
      Binding(own, visit.step, accesses, visit.window, options_.packs_faces);
  if (visit.part == Part::fused) {
    for (int phase = 1; phase < job.phases; ++phase) {
      job.bindings.at(phase) =
          Binding(block[phase], visit.step, accesses, Rect{}, /*with_faces=*/false);
    }
  } else if (recording.measures && visit.phase != 0) {
    job.bindings[0] = Binding(block[0], visit.step, accesses, /*with_faces=*/false);
  }
  job.record_slot =
      recording.buffer != nullptr ? accesses.add(*recording.buffer, STARPU_RW) : Accesses::kNone;
  job.frame_slot =
      exposure.frame != nullptr ? accesses.add(*exposure.frame, STARPU_RW) : Accesses::kNone;

  const std::int64_t columns = columns_in(visit, own.block);
  submit_job(job, hash_of(size_class(columns), own.layout.nz, own.layout.state_floats), columns,
             accesses, hints);
}

}  // namespace starquake
