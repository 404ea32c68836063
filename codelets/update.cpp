#include "codelets/update.hpp"

#include <algorithm>
#include <bit>
#include <utility>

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
      cpu::sweep({own}, 0, tile_width);
    }
    team.meet();
  }
}

#if STARQUAKE_CUDA
void queue_recording(const cpu::Pass& pass, cuda::Stream stream) {
  if (pass.readings != nullptr) cuda::read_probes(pass.update, pass.columns, pass.readings, stream);
  cuda::follow_motion(pass.update, pass.columns, stream);
  if (pass.views == nullptr) return;
  for (const ViewPart& view : *pass.views)
    cuda::expose(pass.update, pass.columns, view, pass.frame, stream);
}
#endif

}  // namespace

std::vector<cpu::Pass> UpdateJob::passes(const DeviceBuffers& buffers, KeptInputs& kept) const {
  std::vector<cpu::Pass> all;
  all.reserve(std::max(visit.depth, kSides));
  for_each_rect(visit, block->block, [&](int n, const Rect& columns) {
    const int steps = (visit.phase + n) / phases;
    const BlockPhase& data = phase(n);
    cpu::Pass& pass =
        all.emplace_back(cpu::Pass{data.phase->cpu, data.in_task(buffers, visit.step + steps),
                                   columns, nullptr, data.phase->cpu_planes});
    if (!columns.empty()) data.find_inputs(buffers, pass.update, kept);
    if (const std::size_t probes = data.layout.probe_count; probes > 0)
      pass.readings = buffers[recording.buffer] + recording.readings_at + steps * probes;
    if (exposure.frame != nullptr && &data == &block[exposure.phase] &&
        pass.update.step == exposure.step) {
      pass.views = exposure.views;
      pass.frame = buffers[exposure.frame];
    }
  });
  return all;
}

void UpdateJob::run(const DeviceBuffers& buffers, Team& team) const {
  KeptInputs kept;
  std::vector<cpu::Pass> all = passes(buffers, kept);
  // A probe of several columns has to wait for them all.
  float* late_readings = probes_by_column ? nullptr : std::exchange(all[0].readings, nullptr);

  if (team.size() > 1) {
    for (const cpu::Pass& pass : all) sweep_together(pass, tile_width, team);
  } else if (visit.part == Part::fused) {
    cpu::sweep(all, block->block.halo, tile_width);
  } else {
    for (const cpu::Pass& pass : all) cpu::sweep({pass}, 0, tile_width);
  }
  if (team.rank() != 0) return;
  if (late_readings != nullptr) cpu::read_probes(all[0].update, late_readings);
  if (recording.measures) {
    cpu::measure(block[recording.phase].in_task(buffers, last_step()),
                 Offset<Measures>().in(buffers[recording.buffer]));
  }
}

#if STARQUAKE_CUDA
void UpdateJob::run(const DeviceBuffers& buffers, cuda::Stream stream) const {
  KeptInputs kept;
  const std::vector<cpu::Pass> all = passes(buffers, kept);
  const bool is_fused = visit.part == Part::fused;
  for (int n = 0; n < std::ssize(all); ++n) {
    cuda::inject_sources(all[n].update, all[n].columns, stream);
    phase(is_fused ? n : 0).phase->cuda(all[n].update, all[n].columns, stream);
    queue_recording(all[n], stream);
  }
  if (recording.measures) {
    cuda::measure(block[recording.phase].in_task(buffers, last_step()),
                  Offset<Measures>().in(buffers[recording.buffer]), stream);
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
  const BlockPhase& own = block[visit.phase];
  own.add_inside(accesses);
  own.add_neighbours(visit.step, visit.window, accesses);
  if (options_.packs_faces) own.add_faces(visit.step, visit.window, accesses);
  if (visit.part == Part::fused) {
    for (const BlockPhase& later : block) later.add_inside(accesses);
  } else if (recording.measures) {
    accesses.add(&block[recording.phase].state, STARPU_R);
    accesses.add(&block[recording.phase].constants, STARPU_R);
  }
  accesses.add(recording.buffer, STARPU_RW);
  accesses.add(exposure.frame, STARPU_RW);

  const UpdateJob job{.visit = visit,
                      .tile_width = options_.tile_width,
                      .probes_by_column = options_.probes_by_column,
                      .block = block.data(),
                      .phases = static_cast<int>(block.size()),
                      .recording = recording,
                      .exposure = exposure};
  const std::int64_t columns = columns_in(visit, own.block);
  submit_job(job, hash_of(size_class(columns), own.layout.nz, own.layout.state_floats), columns,
             accesses, hints);
}

}  // namespace starquake
