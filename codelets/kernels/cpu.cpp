#include "codelets/kernels/cpu.hpp"

#include <hwy/targets.h>

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "codelets/kernels/pointwise.hpp"
#include "support/sizes.hpp"

#if defined(__x86_64__)
#include <xmmintrin.h>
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

void inject_column(const Update& update, int i, int j) {
  const SourceLayout& sources = update.layout.sources;
  const SourceTarget* begin = sources.targets.in(update.constants);
  const SourceTarget* end = begin + sources.target_count;
  const std::ptrdiff_t from = update.layout.column(i, j);
  const std::ptrdiff_t to = update.layout.column(i, j + 1);
  if (to <= begin->at || from > end[-1].at) return;
  const auto before = [&](const SourceTarget& target) { return target.at < from; };
  for (const SourceTarget* target = std::partition_point(begin, end, before);
       target != end && target->at < to; ++target) {
    inject(update, *target);
  }
}

void pack_column(const Update& update, int side, int i, int j) {
  if (float* slot = update.face_slot(side, i, j)) {
    std::copy_n(update.face_source(side, i, j), update.layout.fields.in_face * update.layout.pitch,
                slot);
  }
}

void advance(const Pass& pass, int i, int j, const Ahead& ahead) {
  if (pass.update.layout.sources.act_in(pass.update.step)) inject_column(pass.update, i, j);
  pass.kernel(pass.update, i, j, ahead);
  for (int side = 0; side < kSides; ++side) pack_column(pass.update, side, i, j);
}

/// Calls visit(i, j, next_i, next_j) for every column, tile by tile.
template <class Visit>
void for_each_column(const Rect& rect, int tile_width, const Visit& visit) {
  if (rect.empty()) return;
  const int width = divide_up(rect.j1 - rect.j0, divide_up(rect.j1 - rect.j0, tile_width));
  for (int j0 = rect.j0; j0 < rect.j1; j0 += width) {
    const int j1 = std::min(j0 + width, rect.j1);
    for (int i = rect.i0; i < rect.i1; ++i) {
      for (int j = j0; j < j1 - 1; ++j) visit(i, j, i, j + 1);
      visit(i, j1 - 1, i + 1, j0);
    }
  }
}

}  // namespace

void sweep(const Pass& pass, int tile_width) {
  const FlushSubnormals flush;
  const Update& u = pass.update;
  const Layout& l = u.layout;
  for_each_column(pass.columns, tile_width, [&](int i, int j, int ni, int nj) {
    const int inputs = 9 - l.fields.count;
    const float* own = u.state + l.column(ni, nj);
    const float* in = u.input + l.index(ni + 2, nj) * inputs * l.pitch;
    advance(pass, i, j, {ni, nj, inputs == 3 ? in : own, inputs == 3 ? own : in});
  });
}

void sweep(const Pass& first, const Pass& second, int tile_width) {
  const FlushSubnormals flush;
  const Rect& lead = first.columns;
  const Rect both{lead.i0, lead.i1 + kHaloWidth, lead.j0, lead.j1 + kHaloWidth};
  const Layout& l = first.update.layout;
  static const int mode = getenv("PF") ? atoi(getenv("PF")) : 0;
  for_each_column(both, tile_width, [&](int i, int j, int ni, int nj) {
    const float* v = first.update.state + l.column(ni, nj);
    const float* s = second.update.state + second.update.layout.column(ni + 2, nj);
    if (lead.holds(i, j)) advance(first, i, j, {ni, nj, v, mode == 1 ? s : nullptr});
    if (second.columns.holds(i - kHaloWidth, j - kHaloWidth)) {
      advance(second, i - kHaloWidth, j - kHaloWidth, {ni - kHaloWidth, nj - kHaloWidth, v, mode == 0 ? s : nullptr});
    }
  });
}

void pack_faces(const Update& update) {
  const Layout& layout = update.layout;
  for (int side = 0; side < kSides; ++side) {
    const Rect face = layout.face(side);
    for (int i = face.i0; i < face.i1; ++i) {
      for (int j = face.j0; j < face.j1; ++j) pack_column(update, side, i, j);
    }
  }
}

void read_probes(const Update& update, float* readings) {
  const FlushSubnormals flush;
  const Probe* probes = update.layout.probes.in(update.constants);
  for (int n = 0; n < update.layout.probe_count; ++n) {
    float sum = 0;
    for (int a = 0; a < probes[n].count[0]; ++a) {
      for (int b = 0; b < probes[n].count[1]; ++b) sum += probe_column(update, probes[n], a, b);
    }
    readings[n] = sum;
  }
}

void find_peak(const Update& update, float* peak) {
  std::int32_t largest = 0;
  const std::ptrdiff_t count = update.layout.column(update.layout.nx, 0);
  for (std::ptrdiff_t at = 0; at < count; ++at) {
    const std::uint32_t size = std::bit_cast<std::uint32_t>(update.state[at]) & kMagnitudeBits;
    largest = std::max(largest, static_cast<std::int32_t>(size));
  }
  *peak = std::bit_cast<float>(largest);
}

const char* instruction_set() { return hwy::TargetName(hwy::SupportedAndGeneratedTargets().front()); }

FlushSubnormals::FlushSubnormals() : saved_(control_word()) {
  set_control_word(saved_ | kFlushFlags);
}

FlushSubnormals::~FlushSubnormals() { set_control_word(saved_); }

}  // namespace starquake::cpu
