#include "codelets/kernels/cpu/cpu.hpp"

#include <hwy/targets.h>

#include <algorithm>
#include <bit>
#include <span>
#include <utility>

#include "codelets/kernels/ground_motion.hpp"
#include "codelets/kernels/pointwise.hpp"
#include "support/numerics/cloned.hpp"
#include "support/text/sizes.hpp"

#if defined(__x86_64__)
#include <xmmintrin.h>

#include <memory>

#include "codelets/kernels/resampling.hpp"
#endif

namespace starquake::cpu {
namespace {

#if defined(__x86_64__)
constexpr std::uint64_t kFlushFlags = 0x8040;  // flush to zero, denormals are zero
std::uint64_t control_word() { return _mm_getcsr(); }
void set_control_word(std::uint64_t word) { _mm_setcsr(static_cast<unsigned>(word)); }
#elif defined(__aarch64__)
constexpr std::uint64_t kFlushFlags = 1U << 24U;  // FPCR.FZ
std::uint64_t control_word() {
  std::uint64_t word = 0;
  asm volatile("mrs %0, fpcr" : "=r"(word));
  return word;
}
void set_control_word(std::uint64_t word) { asm volatile("msr fpcr, %0" : : "r"(word)); }
#else
#error "starquake knows how to flush subnormal numbers only on x86-64 and aarch64"
#endif

/// The columns (i, j0) to (i, j1 - 1).
struct Row {
  int i;
  int j0;
  int j1;
};

/// The items in a row, of `count` that are sorted by column.
template <class Item>
std::span<const Item> in_row(const Item* items, int count, const Row& row) {
  const auto from = [&](int j) {
    return std::partition_point(items, items + count, [&](const Item& item) {
      return std::pair(item.i, item.j) < std::pair(row.i, j);
    });
  };
  return {from(row.j0), from(row.j1)};
}

/// Along a fault each target has a series of its own, which no hardware prefetcher can follow.
STARQUAKE_INLINE void prefetch_amplitude(const Update& update, const SourceTarget& target) {
  if (update.step < target.first_step || update.step >= target.end_step) return;
  const SourceLayout& sources = update.layout.sources;
  const SourceTerm& term = sources.terms.in(update.constants)[target.first_term];
  const SourceSeries& series = sources.series.in(update.constants)[term.series];
  const int age = std::min(std::max(0, update.step - series.first_step), series.steps);
  __builtin_prefetch(sources.amplitudes.in(update.constants) + series.first_amplitude + age);
}

STARQUAKE_CLONED("fma")
void inject_row(const Update& update, const Row& row) {
  constexpr std::size_t kAhead = 32;
  const SourceLayout& sources = update.layout.sources;
  const auto targets = in_row(sources.targets.in(update.constants), sources.target_count, row);
  for (std::size_t n = 0; n < targets.size() + kAhead; ++n) {
    if (n < targets.size()) prefetch_amplitude(update, targets[n]);
    if (n >= kAhead) inject(update, targets[n - kAhead]);
  }
}

STARQUAKE_CLONED("fma")
void read_row(const Update& update, const Row& row, float* readings) {
  const Probe* probes = update.layout.probes.in(update.constants);
  for (const Probe& probe : in_row(probes, update.layout.probe_count, row)) {
    float sum = 0;
    for (int a = 0; a < probe.count[0]; ++a) {
      for (int b = 0; b < probe.count[1]; ++b) sum += probe_column(update, probe, a, b);
    }
    readings[&probe - probes] = sum;
  }
}

/// The part of `row` inside `rect`; j0 >= j1 if there is none.
Row clip(const Row& row, const Rect& rect) {
  if (row.i < rect.i0 || row.i >= rect.i1) return {0, 0, 0};
  return {row.i, std::max(row.j0, rect.j0), std::min(row.j1, rect.j1)};
}

void pack_row(const Update& update, const Row& row) {
  const Layout& layout = update.layout;
  for (int side = 0; side < kSides; ++side) {
    if (update.faces[side] == nullptr) continue;
    const Row part = clip(row, layout.face(side));
    for (int field = 0; field < layout.fields.components(); ++field) {
      for (int j = part.j0; j < part.j1; ++j) {
        std::copy_n(update.face_source(field, row.i, j), layout.pitch,
                    update.face_slot(side, row.i, j) + field * layout.face_stride(side));
      }
    }
  }
}

STARQUAKE_CLONED("fma")
void follow_row(const Update& update, const Row& row) {
  for (int j = row.j0; j < row.j1; ++j) follow_motion(update, row.i, j);
}

void resample_row(const Pass& pass, const ViewPart& view, const Row& row) {
  const Rect nodes =
      Rect{row.i, row.i + 1, row.j0, row.j1}.refined(view.ratio).within(view.columns);
  if (nodes.empty()) return;
  const ResampledInput velocity(pass.update.inputs[0]);
  for (int i = nodes.i0; i < nodes.i1; ++i) {
    for (int j = nodes.j0; j < nodes.j1; ++j) {
      for (int level = 0; level < view.levels; ++level)
        resample_node(pass.update, velocity, view, i, j, level, pass.frame);
    }
  }
}

void expose_row(const Pass& pass, const Row& row) {
  for (const ViewPart& view : *pass.views) {
    if (view.ratio > 0) {
      resample_row(pass, view, row);
      continue;
    }
    const Row part = clip(row, view.columns);
    for (int j = part.j0; j < part.j1; ++j) {
      for (int level = 0; level < view.levels; ++level)
        expose_node(pass.update, view, row.i, j, level, pass.frame);
    }
  }
}

void prepare_row(const Pass& pass, const Row& row) {
  if (pass.update.layout.sources.act_in(pass.update.step)) inject_row(pass.update, row);
  const Row followed = clip(row, pass.update.layout.followed(pass.update.step));
  for (int j = followed.j0; j < followed.j1; j += 2) {  // two to a cache line
    __builtin_prefetch(pass.update.state + pass.update.layout.motion_column(row.i, j), 1, 2);
  }
}

void finish_row(const Pass& pass, const Row& row) {
  pack_row(pass.update, row);
  if (pass.readings != nullptr) read_row(pass.update, row, pass.readings);
  const Row followed = clip(row, pass.update.layout.followed(pass.update.step));
  if (followed.j0 < followed.j1) follow_row(pass.update, followed);
  if (pass.views != nullptr) expose_row(pass, row);
}

void advance(const Pass& pass, const Rect& rows, std::vector<float>& kept) {
  if (rows.empty()) return;
  for (int i = rows.i0; i < rows.i1; ++i) prepare_row(pass, {i, rows.j0, rows.j1});
  Sweep sweep{pass.columns, kept};
  pass.kernel(pass.update, rows, sweep);
  for (int i = rows.i0; i < rows.i1; ++i) finish_row(pass, {i, rows.j0, rows.j1});
}

/// Adds a column's squares to those of its levels, and returns the bits of its largest size.
STARQUAKE_CLONED("avx2")
std::int32_t take_in_column(const float* __restrict values, const float* __restrict inertias,
                            double weight, std::span<double> levels) {
  std::int32_t largest = 0;
  for (std::size_t k = 0; k < levels.size(); ++k) {
    const std::uint32_t size = std::bit_cast<std::uint32_t>(values[k]) & kMagnitudeBits;
    largest = std::max(largest, static_cast<std::int32_t>(size));
    levels[k] += weight * inertias[k] * values[k] * values[k];
  }
  return largest;
}

STARQUAKE_CLONED("avx2")
void find_inertias(const Update& update, int i, int j, std::span<float> inertias) {
  const Layout& layout = update.layout;
  const float* stored = update.medium + layout.medium.at(i, j, first_measured(update));
  if (layout.medium.inertia == Inertia::proportional)
    std::copy_n(stored, inertias.size(), inertias.data());
  if (layout.medium.inertia != Inertia::inverse) return;
  for (std::size_t k = 0; k < inertias.size(); ++k) inertias[k] = 1 / stored[k];
}

/// The columns that the first phase must cross for all phases to cover theirs.
Rect leading_columns(const std::vector<Pass>& passes, int lag) {
  Rect all;
  for (const Pass& pass : passes)
    all = all.joined(pass.columns.coarsened(pass.fineness).trailing(-pass.later * lag));
  return all;
}

}  // namespace

float* Sweep::room(std::size_t floats) const {
  constexpr std::size_t kLine = 64;
  std::size_t bytes = floats * sizeof(float) + 3 * kLine;
  if (kept.size() * sizeof(float) < bytes) kept.resize(bytes / sizeof(float));
  void* first = kept.data() + kLine / sizeof(float);
  return static_cast<float*>(std::align(kLine, floats * sizeof(float), first, bytes));
}

void sweep(const std::vector<Pass>& passes, int lag, int tile_width) {
  const FlushSubnormals flush;
  const Rect lead = leading_columns(passes, lag);
  if (lead.empty()) return;
  // Fresh pages for each task would take longer than a small one does.
  thread_local std::vector<std::vector<float>> kept;
  kept.resize(std::max(kept.size(), passes.size()));
  const int width = divide_up(lead.j1 - lead.j0, divide_up(lead.j1 - lead.j0, tile_width));
  for (int j = lead.j0; j < lead.j1; j += width) {
    for (int i = lead.i0; i < lead.i1; i += passes[0].planes) {
      const Rect rows{i, i + passes[0].planes, j, j + width};
      for (std::size_t n = 0; n < passes.size(); ++n) {
        const Pass& pass = passes[n];
        advance(pass, rows.trailing(pass.later * lag).refined(pass.fineness).within(pass.columns),
                kept[n]);
      }
    }
  }
}

void pack_faces(const Update& update) {
  for (int i = 0; i < update.layout.nx; ++i) pack_row(update, {i, 0, update.layout.ny});
}

void read_probes(const Update& update, float* readings) {
  const FlushSubnormals flush;
  for (int i = 0; i < update.layout.nx; ++i) read_row(update, {i, 0, update.layout.ny}, readings);
}

void measure(const Update& update, double weight, Measures* measures) {
  const FlushSubnormals flush;
  const Layout& layout = update.layout;
  std::vector<float> inertias(layout.nz, 1);
  std::vector<std::vector<double>> levels(end_measured(update), std::vector<double>(layout.nz));
  auto largest = std::bit_cast<std::int32_t>(measures->peak);
  for (int i = 0; i < layout.nx; ++i) {
    for (int j = 0; j < layout.ny; ++j) {
      if (layout.medium.arrays > 0 || i + j == 0) find_inertias(update, i, j, inertias);
      for (int field = first_measured(update); field < end_measured(update); ++field) {
        const float* values = measured_column(update, field, i, j);
        const double area = cell_length(update, field, 0, i) * cell_length(update, field, 1, j);
        largest = std::max(largest, take_in_column(values, inertias.data(), area, levels[field]));
      }
    }
  }
  measures->peak = std::bit_cast<float>(largest);
  for (int field = first_measured(update); field < end_measured(update); ++field) {
    for (int k = 0; k < layout.nz; ++k)
      measures->energy += weight * cell_length(update, field, 2, k) * levels[field][k];
  }
}

const char* instruction_set() {
  return hwy::TargetName(hwy::SupportedAndGeneratedTargets().front());
}

FlushSubnormals::FlushSubnormals() : saved_(control_word()) {
  set_control_word(saved_ | kFlushFlags);
}

FlushSubnormals::~FlushSubnormals() { set_control_word(saved_); }

}  // namespace starquake::cpu
