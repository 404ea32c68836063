// The CPU's vector type, for one Highway target. Include it after HWY_BEFORE_NAMESPACE().

#include <hwy/highway.h>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#undef STARQUAKE_TARGET
#define STARQUAKE_TARGET HWY_NAMESPACE
#define STARQUAKE_KERNEL inline __attribute__((always_inline))
#define STARQUAKE_LAMBDA __attribute__((always_inline))
#define STARQUAKE_UNROLL _Pragma("GCC unroll 32")

namespace starquake::STARQUAKE_TARGET {

namespace hn = hwy::HWY_NAMESPACE;

struct Lanes {
  using Tag = hn::ScalableTag<float>;
  static constexpr int kCount = hn::MaxLanes(Tag());
  static_assert(kCount >= 4, "columns are padded to whole quads");
  /// The hardware's prefetcher cannot follow a dozen streams from memory, so announce() asks for
  /// each this many floats ahead.
  static constexpr int kAnnounced = 256;

  hn::Vec<Tag> raw;

  /// top + down, in a loop along z. The empty assembly has the compiler work out each stream's
  /// `top` before the loop, where it would otherwise add its parts again for each vector.
  template <class Float>
  static STARQUAKE_KERNEL Float* address(Float* top, std::ptrdiff_t down) {
    asm("" : "+r"(top));
    return top + down;
  }

  static STARQUAKE_KERNEL Lanes splat(float value) { return {hn::Set(Tag(), value)}; }
  static STARQUAKE_KERNEL Lanes load(const float* from) { return {hn::LoadU(Tag(), from)}; }
  /// Says that a stream from memory has come this far. What follows goes to L2: a stencil's own
  /// columns already fill L1.
  static STARQUAKE_KERNEL void announce(const float* from) {
    __builtin_prefetch(from + kAnnounced, /*write=*/0, /*locality=*/2);
  }

  /// Lanes whose bits are first + lane * step.
  static STARQUAKE_KERNEL Lanes with_bits(std::uint32_t first, std::uint32_t step = 0) {
    const hn::RebindToUnsigned<Tag> bits;
    if (step == 0) return {hn::BitCast(Tag(), hn::Set(bits, first))};
    return {hn::BitCast(
        Tag(), hn::Add(hn::Set(bits, first), hn::Mul(hn::Iota(bits, 0), hn::Set(bits, step))))};
  }

  /// With the bits moved up, or down if kShift is negative.
  template <int kShift>
  [[nodiscard]] STARQUAKE_KERNEL Lanes bits_moved() const {
    const auto bits = hn::BitCast(hn::RebindToUnsigned<Tag>(), raw);
    if constexpr (kShift > 0) {
      return {hn::BitCast(Tag(), hn::ShiftLeft<kShift>(bits))};
    } else {
      return {hn::BitCast(Tag(), hn::ShiftRight<-kShift>(bits))};
    }
  }
  /// With the bits moved up, and those that leave at the top coming in below.
  template <int kBy>
  [[nodiscard]] STARQUAKE_KERNEL Lanes turned() const {
    const auto bits = hn::BitCast(hn::RebindToUnsigned<Tag>(), raw);
    return {hn::BitCast(Tag(), hn::RotateRight<32 - kBy>(bits))};
  }
  template <int kShift>
  static STARQUAKE_KERNEL Lanes load_shifted(const float* from) {
#if HWY_TARGET <= HWY_AVX3 && HWY_ARCH_X86
    // Every shifted load would span two cache lines; joining the neighbouring vectors is faster.
    const float* low = kShift < 0 ? from - kCount : from;
    return {{_mm512_castsi512_ps(_mm512_maskz_alignr_epi32(0xFFFF, _mm512_loadu_si512(low + kCount),
                                                           _mm512_loadu_si512(low),
                                                           kShift & (kCount - 1)))}};
#else
    return load(from + kShift);
#endif
  }
  /// The same for a stencil that takes every shift, whose vectors then come from a few loads.
  template <int kShift>
  static STARQUAKE_KERNEL Lanes load_among(const float* from) {
#if HWY_TARGET <= HWY_AVX3 && HWY_ARCH_X86
    return load_shifted<kShift>(from);
#else
    constexpr int kRest = kShift & 3;
    const float* low = from + (kShift - kRest);
    if constexpr (kRest == 0) {
      return load(low);
    } else {
      return {hn::CombineShiftRightBytes<4 * kRest>(Tag(), load(low + 4).raw, load(low).raw)};
    }
#endif
  }
  [[nodiscard]] STARQUAKE_KERNEL Lanes reversed() const { return {hn::Reverse(Tag(), raw)}; }
  STARQUAKE_KERNEL void store(float* to) const { hn::StoreU(raw, Tag(), to); }

  /// The lanes [begin, end). Either may lie outside the vector.
  static STARQUAKE_KERNEL hn::Mask<Tag> mask(int begin, int end) {
    const hn::RebindToSigned<Tag> integers;
    const auto lane = hn::Iota(integers, 0);
    return hn::RebindMask(Tag(), hn::AndNot(hn::Lt(lane, hn::Set(integers, begin)),
                                            hn::Lt(lane, hn::Set(integers, end))));
  }
  /// Zero in the other lanes.
  [[nodiscard]] STARQUAKE_KERNEL Lanes between(int begin, int end) const {
    return {hn::IfThenElseZero(mask(begin, end), raw)};
  }
  /// Leaves the other lanes' values as they are, but may write them again.
  STARQUAKE_KERNEL void store_between(int begin, int end, float* to) const {
#if HWY_TARGET <= HWY_AVX3 && HWY_ARCH_X86
    hn::BlendedStore(raw, mask(begin, end), Tag(), to);
#else  // AMD's masked stores of 256 bits are slow
    hn::StoreU(hn::IfThenElse(mask(begin, end), raw, load(to).raw), Tag(), to);
#endif
  }
};

STARQUAKE_KERNEL Lanes operator+(Lanes a, Lanes b) { return {hn::Add(a.raw, b.raw)}; }
STARQUAKE_KERNEL Lanes operator-(Lanes a, Lanes b) { return {hn::Sub(a.raw, b.raw)}; }
STARQUAKE_KERNEL Lanes operator*(Lanes a, Lanes b) { return {hn::Mul(a.raw, b.raw)}; }

/// Correctly rounded.
STARQUAKE_KERNEL Lanes reciprocal(Lanes a) { return {hn::Div(Lanes::splat(1).raw, a.raw)}; }

/// `from` less half the bits of the size, as a float again.
STARQUAKE_KERNEL Lanes less_half_bits(std::uint32_t from, Lanes a) {
  const hn::RebindToUnsigned<Lanes::Tag> bits;
  const auto half = hn::ShiftRight<1>(hn::BitCast(bits, hn::Abs(a.raw)));
  return {hn::BitCast(Lanes::Tag(), hn::Sub(hn::Set(bits, from), half))};
}

STARQUAKE_KERNEL Lanes operator&(Lanes a, Lanes b) { return {hn::And(a.raw, b.raw)}; }
STARQUAKE_KERNEL Lanes operator|(Lanes a, Lanes b) { return {hn::Or(a.raw, b.raw)}; }
/// The mask's bits of a, and the others of b.
STARQUAKE_KERNEL Lanes bits_from(unsigned mask, Lanes a, Lanes b) {
  const auto ones = Lanes::with_bits(mask).raw;
  return {hn::OrAnd(hn::AndNot(ones, b.raw), ones, a.raw)};
}
STARQUAKE_KERNEL Lanes magnitude(Lanes a) { return {hn::Abs(a.raw)}; }
STARQUAKE_KERNEL Lanes larger(Lanes a, Lanes b) { return {hn::Max(a.raw, b.raw)}; }

/// a b + c with a single rounding, also where the processor has no instruction for it.
#if HWY_NATIVE_FMA
STARQUAKE_KERNEL Lanes fma(Lanes a, Lanes b, Lanes c) { return {hn::MulAdd(a.raw, b.raw, c.raw)}; }
#else
// Inlined, it would double the time that the kernels take to compile.
[[gnu::noinline, gnu::const]] static Lanes fma(Lanes a, Lanes b, Lanes c) {
  float values[3][Lanes::kCount];
  a.store(values[0]);
  b.store(values[1]);
  c.store(values[2]);
  for (int n = 0; n < Lanes::kCount; ++n) {
    values[2][n] = std::fma(values[0][n], values[1][n], values[2][n]);
  }
  return Lanes::load(values[2]);
}
#endif

/// The first `count` lanes of `a`, then those of `b`.
STARQUAKE_KERNEL Lanes first_lanes(int count, Lanes a, Lanes b) {
  return {hn::IfThenElse(Lanes::mask(0, count), a.raw, b.raw)};
}

}  // namespace starquake::STARQUAKE_TARGET
