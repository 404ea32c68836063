#pragma once

// A scalar rule as a cuda::RectKernel. Each thread keeps its neighbours along x in registers, and
// finds the others in shared memory.

#include <cuda_pipeline.h>

#include "codelets/kernels/cuda/quad.cuh"
#include "codelets/kernels/cuda/scalar_tiling.hpp"

#include "codelets/kernels/scalar-inl.hpp"

namespace starquake::cuda {

/// As measured on an H100.
template <class Rule>
struct March {
  static constexpr bool kIsWide = Rule::kReach > 1;
  /// The planes ahead at which the streams from memory are called into the L2 cache.
  static constexpr int kPlanesAhead = kIsWide ? 1 : 2;
  /// The thread blocks on a multiprocessor. With more, registers would spill.
  static constexpr int kResident = kIsWide ? 2 : 4;
  static constexpr int kBorder = (Rule::kReach + 3) / 4;  // quads beyond a tile, along z
};

/// Distances in bytes. If the threads worked them out, that would take as long as the stencil.
struct MarchSteps {
  std::ptrdiff_t plane;
  std::ptrdiff_t to_front;  // from a written quad to the last that the next plane reads
  std::ptrdiff_t medium_plane;
  std::ptrdiff_t medium_array;
  std::ptrdiff_t memory_plane[3]{};
  std::ptrdiff_t memory_field[3]{};
  bool packs;

  /// The update's input must be its own state.
  MarchSteps(const Update& update, int reach)
      : plane(kBytes * update.layout.column(1, 0)),
        to_front(kBytes * (update.input.state - update.state - update.written) +
                 (reach + 1) * plane),
        medium_plane(kBytes * update.layout.medium.plane),
        medium_array(kBytes * update.layout.medium.stride),
        packs(std::any_of(update.faces, update.faces + kSides,
                          [](const float* face) { return face != nullptr; })) {
    const Layout& layout = update.layout;
    for (int axis = 0; axis < 3; ++axis) {
      const AxisLayout& own = layout.axes[axis];
      memory_field[axis] = kBytes * (axis < 2 ? layout.memory_stride(axis) : own.absorbing);
      memory_plane[axis] = kMemoryFields * memory_field[axis] * (axis < 2 ? 1 : layout.ny);
    }
  }

 private:
  static constexpr std::ptrdiff_t kBytes = sizeof(float);
};

template <class Float>
STARQUAKE_KERNEL Float* moved(Float* address, std::ptrdiff_t bytes) {
  using Byte = std::conditional_t<std::is_const_v<Float>, const char, char>;
  return reinterpret_cast<Float*>(reinterpret_cast<Byte*>(address) + bytes);
}

/// A thread's memory variables. Those of the next plane arrive in shared memory during the barrier,
/// and take no registers.
class StagedMemory {
 public:
  STARQUAKE_KERNEL StagedMemory(const Update& update, const MarchSteps& steps, int i, int j, int k,
                                float4* stage)
      : along_x_(update.layout.axes[0]),
        steps_(steps),
        stage_(stage),
        absorbs_{update.layout.axes[1].absorbs(j), update.layout.axes[2].absorbs(k)} {
    STARQUAKE_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const int first = axis > 0 || along_x_.absorbs(i) ? i : along_x_.high;
      next_[axis] = afresh(update.state + update.layout.memory_at(axis, first, j, k, 0));
    }
  }

  [[nodiscard]] STARQUAKE_KERNEL bool absorbs(int axis, int i) const {
    return axis == 0 ? along_x_.absorbs(i) : absorbs_[axis - 1];
  }
  /// For a march's planes in turn, up to its end.
  STARQUAKE_KERNEL void ask_for(int i, int end) const {
    STARQUAKE_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      if (!absorbs(axis, i)) continue;
      STARQUAKE_UNROLL
      for (int field = 0; field < kMemoryFields; ++field) {
        __pipeline_memcpy_async(staged(axis, field), home(axis, field), sizeof(float4));
        if (i + 1 < end && absorbs(axis, i + 1))
          Quad::announce(moved(home(axis, field), steps_.memory_plane[axis]));
      }
    }
  }
  [[nodiscard]] STARQUAKE_KERNEL Quad recall(int axis, int field) const {
    if (field == 0) __pipeline_wait_prior(1);
    return {*staged(axis, field)};
  }
  /// The padding stays zero by itself.
  STARQUAKE_KERNEL void remember(int axis, const Quad (&values)[kMemoryFields]) {
    STARQUAKE_UNROLL
    for (int field = 0; field < kMemoryFields; ++field) values[field].stream(home(axis, field));
    next_[axis] = afresh(moved(next_[axis], steps_.memory_plane[axis]));
  }

 private:
  [[nodiscard]] STARQUAKE_KERNEL float* home(int axis, int field) const {
    return moved(next_[axis], field * steps_.memory_field[axis]);
  }
  [[nodiscard]] STARQUAKE_KERNEL float4* staged(int axis, int field) const {
    return stage_ + std::ptrdiff_t{axis * kMemoryFields + field} * kMarchThreads;
  }

  const AxisLayout& along_x_;
  const MarchSteps& steps_;
  float4* stage_;
  bool absorbs_[2];  // along y and z
  float* next_[3]{};
};

/// A march's part of the edge tables. A load from memory would queue behind those of the next
/// plane.
class SharedEdges {
 public:
  /// All threads call it, and a barrier must follow.
  STARQUAKE_KERNEL void fill(const Update& update, int axis, int first, int size) {
    const AxisLayout& own = update.layout.axes[axis];
    const int row = static_cast<int>(threadIdx.x) / kSpan;
    const int index = first + static_cast<int>(threadIdx.x) % kSpan;
    values_[axis][row][index % kSpan] =
        index < size ? own.table.in(update.constants)[row * own.row_length + index] : 0;
  }
  [[nodiscard]] STARQUAKE_KERNEL Quad at(int axis, int row, int index) const {
    const float* entry = &values_[axis][row][index & (kSpan - 1)];
    return axis == 2 ? Quad::load(entry) : Quad::splat(*entry);
  }

 private:
  static constexpr int kRows = 4;
  static constexpr int kSpan = kMarchThreads / kRows;
  static_assert(kSpan >= ScalarTiling::kMostPlanes && kSpan >= 4 * ScalarTiling::kMostQuads &&
                kSpan >= kMarchThreads / ScalarTiling::kFewestQuads);

  alignas(float4) float values_[3][kRows][kSpan];
};

/// The quad of a tile's border that a thread brings into shared memory, plane after plane.
template <class Rule>
class BorderFeed {
 public:
  STARQUAKE_KERNEL BorderFeed(const Update& update, const ScalarTiling& tiling, int rows, int i0,
                              int j0, int k0, float4* planes) {
    constexpr int kReach = Rule::kReach;
    constexpr int kBorder = March<Rule>::kBorder;
    const int thread = static_cast<int>(threadIdx.x);
    int row = thread / tiling.quads - kReach;
    int quad = thread % tiling.quads;
    if (row >= kReach) {
      const int at_ends = thread - 2 * kReach * tiling.quads;
      row = at_ends / (2 * kBorder);
      quad = at_ends % (2 * kBorder) - kBorder;
      if (quad >= 0) quad += tiling.quads;
      if (row >= rows) return;
    } else if (row >= 0) {
      row += rows;
    }
    slot_ = (row + kReach) * tiling.width + quad + kBorder;
    const int k = k0 + Quad::kCount * quad;
    const ScalarLine line = scalar_line(update, 1, j0 + row);
    if (k < 0 || k >= update.layout.nz || line.first == nullptr) {
      planes[slot_] = planes[tiling.size + slot_] = Quad::splat(0).raw;
      return;
    }
    from_ = line.first + i0 * line.step + k;
    step_ = static_cast<int>(line.step / Quad::kCount) * (line.sign < 0 ? -1 : 1);
  }

  STARQUAKE_KERNEL void ask_for_next(float4* plane) {
    if (step_ == 0) return;
    __pipeline_memcpy_async(plane + slot_, from_, sizeof(float4));
    from_ = afresh(from_ + std::ptrdiff_t{Quad::kCount} * abs(afresh(step_)));
  }
  STARQUAKE_KERNEL void receive(float4* plane) const {
    __pipeline_wait_prior(1);
    if (step_ < 0) plane[slot_] = (Quad::splat(-1) * Quad{plane[slot_]}).raw;
  }

 private:
  int slot_ = 0;
  const float* from_ = nullptr;
  int step_ = 0;  // in quads. It is negative for a mirror image, and 0 for none
};

/// A thread's quad, for scalar-inl.hpp.
template <class Rule, bool kMayAbsorb>
struct MarchPoint {
  using Vector = Quad;
  static constexpr bool kAbsorbs = kMayAbsorb;
  static constexpr int kReach = Rule::kReach;

  const Layout& layout;
  const SharedEdges& edges;
  StagedMemory& memory;
  const Quad (&along_x)[2 * kReach + 1];
  const float4* shared;
  int width;
  int index[3];
  Quad replaced;
  Quad media[Rule::kMedia + 1];
  mutable float levels[2 * kReach + Quad::kCount];  // from kReach above its first

  STARQUAKE_KERNEL void look_down() const {
    STARQUAKE_UNROLL
    for (int n = -kReach; n < kReach + Quad::kCount; ++n) {
      const float4 quad = n >> 2 == 0 ? along_x[kReach].raw : shared[n >> 2];
      const int lane = n & 3;
      levels[kReach + n] = lane == 0 ? quad.x : lane == 1 ? quad.y : lane == 2 ? quad.z : quad.w;
    }
    const Mirrors& mirrors = layout.axes[2].mirrors;
    if (mirrors.at_last && index[2] + Quad::kCount + kReach > mirrors.last + 1) {
      const int last = afresh(mirrors.last - index[2]);
      STARQUAKE_UNROLL
      for (int n = 1; n < kReach + Quad::kCount; ++n) {
        if (n > last && n <= last + kReach)
          levels[kReach + n] = -reinterpret_cast<const float*>(shared)[2 * last - n];
      }
    }
    if (!mirrors.at_first) return;
    STARQUAKE_UNROLL
    for (int top = kReach; top > 0; top -= Quad::kCount) {
      STARQUAKE_UNROLL
      for (int n = 1; n <= top; ++n) {
        if (index[2] == kReach - top) levels[top - n] = -levels[top + n];
      }
    }
  }
  [[nodiscard]] STARQUAKE_KERNEL Quad tap(int axis, int distance) const {
    if (axis == 0) return along_x[kReach + distance];
    if (axis == 1) return {shared[distance * width]};  // NOLINT(*-widening-*): 32 bits are faster
    const float* first = levels + kReach + distance;
    return {{first[0], first[1], first[2], first[3]}};
  }

  [[nodiscard]] STARQUAKE_KERNEL Quad older() const { return replaced; }
  [[nodiscard]] STARQUAKE_KERNEL Quad medium(int array) const { return media[array]; }

  [[nodiscard]] STARQUAKE_KERNEL bool absorbs(int axis) const {
    return memory.absorbs(axis, index[0]);
  }
  [[nodiscard]] STARQUAKE_KERNEL Quad edge(int axis, int row) const {
    return edges.at(axis, row, afresh(index[axis]));
  }
  [[nodiscard]] STARQUAKE_KERNEL Quad recall(int axis, int field) const {
    return memory.recall(axis, field);
  }
  STARQUAKE_KERNEL void remember(int axis, const Quad (&values)[kMemoryFields]) const {
    memory.remember(axis, values);
  }
};

template <int kReach>
STARQUAKE_KERNEL void pack(const Update& update, int i, int j, int k, Quad value) {
  const Layout& layout = update.layout;
  if (Rect{kReach, layout.nx - kReach, kReach, layout.ny - kReach}.holds(i, j)) return;
  STARQUAKE_UNROLL
  for (int side = 0; side < kSides; ++side) {
    if (float* slot = update.face_slot(side, i, j)) value.store(slot + k);
  }
}

template <class Rule, bool kAbsorbs>
__global__ void __launch_bounds__(kMarchThreads, March<Rule>::kResident)
    march(const __grid_constant__ Update update, const __grid_constant__ ScalarTiling tiling,
          const __grid_constant__ MarchSteps steps) {
  constexpr int kReach = Rule::kReach;
  constexpr int kAhead = March<Rule>::kPlanesAhead;
  extern __shared__ float4 planes[];  // two of them, and then the staged memory variables
  __shared__ SharedEdges edges;
  const Layout& layout = update.layout;
  const int thread = static_cast<int>(threadIdx.x);
  const int block = static_cast<int>(blockIdx.x);
  const int tile = block % tiling.tiles;
  const int k0 = tile % tiling.along_z * tiling.quads * Quad::kCount;
  const int j0 = tiling.columns.j0 + tile / tiling.along_z * tiling.rows;
  const int i0 = tiling.first_plane(block / tiling.tiles);
  const int i1 = tiling.first_plane(block / tiling.tiles + 1);
  const int rows = min(tiling.rows, tiling.columns.j1 - j0);

  const int row = thread / tiling.quads;
  const int quad = thread % tiling.quads;
  const int j = j0 + row;
  const int k = k0 + Quad::kCount * quad;
  const int slot = (row + kReach) * tiling.width + quad + March<Rule>::kBorder;
  const bool advances = row < rows && k < layout.nz;
  const auto load_anywhere = [&](int i) {
    const ScalarLine line = scalar_line(update, 0, i);
    if (!advances || line.first == nullptr) return Quad::splat(0);
    return Quad::splat(line.sign) * Quad::load(line.first + afresh(j) * line.step + afresh(k));
  };

  StagedMemory memory(update, steps, i0, j, k, &planes[2 * tiling.size + thread]);
  BorderFeed<Rule> border(update, tiling, rows, i0, j0, k0, planes);
  // The groups of copies take turns, a border's and the memory variables', so each wait skips one.
  const auto plane_of = [&](int i) { return &planes[i % 2 == 0 ? 0 : tiling.size]; };
  border.ask_for_next(plane_of(i0));
  __pipeline_commit();
  if (kAbsorbs && advances) memory.ask_for(i0, i1);
  __pipeline_commit();
  float* out = afresh(update.state + update.written + layout.column(i0, j) + k);
  const float* medium = afresh(update.medium + layout.medium.at(i0, j, 0) + k);
  Quad along_x[2 * kReach + 1]{};
  Quad front{};
  const auto fill_registers = [&](const auto& load) {
    STARQUAKE_UNROLL
    for (int n = 0; n < 2 * kReach; ++n) along_x[n + 1] = load(n - kReach);
    front = load(kReach);
  };
  if (i0 < kReach || i0 + kReach >= layout.nx) {
    fill_registers([&](int ahead) { return load_anywhere(i0 + ahead); });
  } else if (advances) {
    fill_registers([&](int ahead) {
      return Quad::load(moved(out, steps.to_front + (ahead - kReach - 1) * steps.plane));
    });
  }
  if constexpr (kAbsorbs) {
    edges.fill(update, 0, i0, layout.nx);
    edges.fill(update, 1, j0, layout.ny);
    edges.fill(update, 2, k0, layout.nz);
  }

  for (int i = i0; i < i1; ++i, out = afresh(moved(out, steps.plane)),
           medium = afresh(moved(medium, steps.medium_plane))) {
    float4* plane = plane_of(i);
    STARQUAKE_UNROLL
    for (int n = 0; n < 2 * kReach; ++n) along_x[n] = along_x[n + 1];
    along_x[2 * kReach] = front;
    if (row < rows) plane[slot] = along_x[kReach].raw;

    MarchPoint<Rule, kAbsorbs> point{layout,       edges,        memory,   along_x,
                                     plane + slot, tiling.width, {i, j, k}};
    if (advances) {
      if (Rule::kIsWave) point.replaced = Quad::load(out);
      STARQUAKE_UNROLL
      for (int n = 0; n < Rule::kMedia; ++n)
        point.media[n] = Quad::load(moved(medium, n * steps.medium_array));
    }
    if (i + 1 < i1) {
      if (i + 1 + kReach >= layout.nx) {
        front = load_anywhere(afresh(i + 1 + kReach));
      } else if (advances) {
        front = Quad::load(moved(out, steps.to_front));
      }
    }
    if (advances && i + kAhead < i1) {
      if (!March<Rule>::kIsWide && i + 1 + kReach + kAhead < layout.nx)
        Quad::announce(moved(out, steps.to_front + kAhead * steps.plane));
      if (Rule::kIsWave) Quad::announce(moved(out, kAhead * steps.plane));
      STARQUAKE_UNROLL
      for (int n = 0; n < (Rule::kGridded ? Rule::kMedia : 0); ++n)
        Quad::announce(moved(medium, kAhead * steps.medium_plane + n * steps.medium_array));
    }
    border.receive(plane);
    __syncthreads();
    if (i + 1 < i1) border.ask_for_next(plane_of(i + 1));
    __pipeline_commit();

    if (advances) {
      const Quad next = advanced<Rule>(point).between(0, layout.nz - k);
      if (kAbsorbs && i + 1 < i1) memory.ask_for(i + 1, i1);
      next.stream(out);
      if (steps.packs) pack<kReach>(update, i, afresh(j), afresh(k), next);
    }
    __pipeline_commit();
  }
}

template <class Rule>
void scalar_kernel(const Update& update, const Rect& columns, Stream stream) {
  if (columns.empty()) return;
  const ScalarTiling tiling(
      update.layout, columns, Rule::kReach,
      device_attribute(cudaDevAttrMultiProcessorCount) * March<Rule>::kResident);
  const bool absorbs = Rule::kIsWave && update.layout.absorbs();
  const auto kernel = absorbs ? march<Rule, Rule::kIsWave> : march<Rule, false>;
  static_assert(kMostMarchBytes + sizeof(SharedEdges) <= 64 << 10);
  // The limit holds for all streams, so it is the same for any tiling.
  if (absorbs) {
    cudaFuncSetAttribute(reinterpret_cast<const void*>(kernel),
                         cudaFuncAttributeMaxDynamicSharedMemorySize, kMostMarchBytes);
  }
  const int quads = 2 * tiling.size + (absorbs ? kStagedQuads : 0);
  launch_sharing(kernel, tiling.tiles * tiling.marches, kMarchThreads,
                 quads * static_cast<int>(sizeof(float4)), stream, update, tiling,
                 MarchSteps(update, Rule::kReach));
}

}  // namespace starquake::cuda
