#include "codelets/update.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "support/numerics/hash.hpp"
#include "support/text/sizes.hpp"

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

template <class Body>
void UpdateJob::for_each_pass(const DeviceBuffers& buffers, KeptInputs& kept,
                              const Body& body) const {
  for_each_rect(visit, block->block(), [&](int later, const Rect& window) {
    const int steps = (visit.turn + later) / turns();
    for (const BlockWork& work : block->turns[(visit.turn + later) % turns()]) {
      const BlockPhase& data = *work.data;
      const Rect columns = data.columns_in(window);
      if (columns.empty()) continue;
      cpu::Pass pass{.kernel = work.cpu,
                     .update = work.in_task(buffers, visit.step + steps, kept),
                     .columns = columns,
                     .planes = data.phase->cpu_planes,
                     .fineness = data.fineness,
                     .later = later};
      if (!work.amends && data.layout.probe_count > 0) {
        pass.readings = buffers[recording.buffer] + recording.readings_at +
                        std::ptrdiff_t{steps} * block->probes + data.first_probe;
      }
      if (!work.amends && exposure.frame != nullptr &&
          &data == &block->zones[data.zone][exposure.phase] && pass.update.step == exposure.step) {
        pass.views = exposure.views + data.zone;
        pass.frame = buffers[exposure.frame];
      }
      body(work, pass);
    }
  });
}

template <class Body>
void UpdateJob::for_each_measured(const DeviceBuffers& buffers, const Body& body) const {
  for (const std::vector<BlockPhase>& zone : block->zones) {
    // The inertia in the medium already grows with the spacing.
    const double ratio = 1.0 * block->zones[0][0].fineness / zone[0].fineness;
    body(zone[recording.phase].in_task(buffers, last_step()), ratio * ratio);
  }
}

void UpdateJob::run(const DeviceBuffers& buffers, Team& team) const {
  KeptInputs kept;
  std::vector<cpu::Pass> all;
  all.reserve(std::max(visit.depth, kSides));
  std::vector<std::pair<std::size_t, float*>> late_readings;
  for_each_pass(buffers, kept, [&](const BlockWork& /*work*/, cpu::Pass& pass) {
    // A probe of several columns has to wait for them all.
    if (!probes_by_column && pass.readings != nullptr)
      late_readings.emplace_back(all.size(), std::exchange(pass.readings, nullptr));
    all.push_back(pass);
  });

  const int tile = divide_up(tile_width, block->zones[0][0].fineness);
  if (team.size() > 1) {
    for (const cpu::Pass& pass : all) sweep_together(pass, tile, team);
  } else if (visit.part == Part::rim) {
    for (const cpu::Pass& pass : all) cpu::sweep({pass}, 0, tile);
  } else {
    cpu::sweep(all, block->block().halo, tile);
  }
  if (team.rank() != 0) return;
  for (const auto& [n, readings] : late_readings) cpu::read_probes(all[n].update, readings);
  if (!recording.measures) return;
  Measures* measures = Offset<Measures>().in(buffers[recording.buffer]);
  *measures = {};
  for_each_measured(buffers, [&](const Update& update, double weight) {
    cpu::measure(update, weight, measures);
  });
}

#if STARQUAKE_CUDA
void UpdateJob::run(const DeviceBuffers& buffers, cuda::Stream stream) const {
  KeptInputs kept;
  for_each_pass(buffers, kept, [&](const BlockWork& work, const cpu::Pass& pass) {
    cuda::inject_sources(pass.update, pass.columns, stream);
    work.cuda(pass.update, pass.columns, stream);
    queue_recording(pass, stream);
  });
  if (!recording.measures) return;
  cuda::clear(buffers[recording.buffer], sizeof(Measures) / sizeof(float), stream);
  for_each_measured(buffers, [&](const Update& update, double weight) {
    cuda::measure(update, weight, Offset<Measures>().in(buffers[recording.buffer]), stream);
  });
}
#endif

UpdateCodelet::UpdateCodelet(Runtime& runtime, Pending& pending, const std::string& name,
                             const std::string& variant, Part part, const Options& options)
    : Codelet(runtime, pending, name + suffix(part), variant, options.parallel),
      options_(options) {}

void UpdateCodelet::submit(const Visit& visit, const BlockData& block, const Recording& recording,
                           const Exposure& exposure, const Hints& hints) {
  Accesses accesses;
  for (const BlockWork& work : block.turns[visit.turn]) {
    work.add_inside(accesses);
    work.add_neighbours(visit.step, visit.window, accesses);
    if (options_.packs_faces && work.completes)
      work.data->add_faces(visit.step, visit.window, accesses);
  }
  if (visit.part == Part::fused) {
    for (const std::vector<BlockWork>& later : block.turns) {
      for (const BlockWork& work : later) work.add_inside(accesses);
    }
  } else if (recording.measures) {
    for (const std::vector<BlockPhase>& zone : block.zones) {
      accesses.add(&zone[recording.phase].state, STARPU_R);
      accesses.add(&zone[recording.phase].constants, STARPU_R);
    }
  }
  accesses.add(recording.buffer, STARPU_RW);
  accesses.add(exposure.frame, STARPU_RW);

  const UpdateJob job{.visit = visit,
                      .tile_width = options_.tile_width,
                      .probes_by_column = options_.probes_by_column,
                      .block = &block,
                      .recording = recording,
                      .exposure = exposure};
  const std::int64_t columns = columns_in(visit, block.block());
  const SizedLayout& own = block.turns[visit.turn][0].data->layout;
  submit_job(job, hash_of(size_class(columns), own.nz, own.state_floats), columns, accesses, hints);
}

}  // namespace starquake
