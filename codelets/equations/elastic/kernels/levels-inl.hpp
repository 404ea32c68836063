// What a solid's kernels see of a column, as templates over the vector type V, so that every
// instruction set and CUDA round alike: each product that is added goes through fma().
//
// There is no include guard. A back end includes this once per target, after it has defined
// STARQUAKE_TARGET (a namespace), STARQUAKE_KERNEL (function attributes) and STARQUAKE_UNROLL.
//
// V holds V::kCount consecutive levels of a column, at least 4; lanes-inl.hpp lists its operations.

#include "codelets/equations/elastic/kernels/surroundings.hpp"
#include "codelets/equations/elastic/terrain/floor.hpp"

namespace starquake::STARQUAKE_TARGET {

/// What may be near some levels. They pay only for those.
enum Near : std::uint8_t {
  near_ends = 1,   // the first and the last levels
  near_sides = 2,  // a wall, or an absorbing layer in x or y
  near_all = near_ends | near_sides,
  in_curved_solid = 4,  // whose surface is free by its closure alone
  in_water = 8,
};

/// What loops along z read of an update. Any store could be suspected of changing the update
/// itself, so a core would read that again and again.
struct Steady {
  int nz;
  bool free_surface;
  bool has_top_ghost;
  int bottom_rows;  // where those of an open bottom begin; otherwise beyond all levels
  float far[2];     // by elastic::Weight
  // In floats, within the state:
  std::ptrdiff_t field;
  std::ptrdiff_t plane;
  int row;
  std::ptrdiff_t written;
  std::ptrdiff_t newer;
  std::ptrdiff_t word;
  std::ptrdiff_t words[2];  // as the step finds them, and as it leaves them
  WideArrays medium;

  explicit STARQUAKE_KERNEL Steady(const Update& update, int fields)
      : nz(update.layout.nz),
        free_surface(update.layout.free_surface),
        has_top_ghost(update.layout.is_open[0]),
        bottom_rows(nz + (update.layout.is_open[1] ? -elastic::kSurfaceLevels : kMaxLanes)),
        far{update.layout.coefficients.of[elastic::kWeights][0],
            update.layout.coefficients.of[elastic::kWeights][1]},
        field(update.layout.stride),
        plane(fields * field),
        row(update.layout.pitch),
        written(update.written),
        newer(fields / 2 * field - written),
        word(update.layout.inner.stride),
        words{word * update.layout.inner.first_after(update.step),
              word * update.layout.inner.first_after(update.step + 1)},
        medium(static_cast<const WideArrays&>(update.layout.medium)) {}
};

/// The levels from k of column (i, j).
template <class V, int kNear>
struct Levels {
  static constexpr bool kEnds = (kNear & near_ends) != 0;
  static constexpr bool kSides = (kNear & near_sides) != 0;
  static constexpr int kFields =
      (kNear & in_water) != 0 ? elastic::kWaterFields : elastic::Surroundings::kFields;

  const Update& update;
  Steady steady;
  int i;
  int j;
  int k;
  std::ptrdiff_t down = 0;  // how far they lie below those that the pointers are for
                            // Their place in the first array of each kind:
  float* state;
  float* memory;
  const float* material;
  /// Their entries in the edge tables, the length of those rows, and their lanes of Phase::table. A
  /// back end may point these to copies.
  const float* edges[3];
  int edge_rows[3];
  const float* closure;

  STARQUAKE_KERNEL Levels(const Update& of, int x, int y, int z)
      : update(of),
        steady(of, kFields),
        i(x),
        j(y),
        k(z),
        state(of.state + (of.layout.column(x, y, kFields) + z)),
        memory(of.layout.inner.values.in(of.state) + (of.layout.inner.at(x, y, 0) + z)),
        material(of.medium + (of.layout.medium.at(x, y, 0) + z)),
        edges{of.layout.axes[0].table.in(of.constants) + x,
              of.layout.axes[1].table.in(of.constants) + y,
              of.layout.axes[2].table.in(of.constants) + z},
        edge_rows{of.layout.axes[0].row_length, of.layout.axes[1].row_length,
                  of.layout.axes[2].row_length},
        closure(of.layout.table.in(of.constants) + z) {}

  /// Those that lie that many levels further down.
  template <int kOther>
  STARQUAKE_KERNEL Levels(const Levels<V, kOther>& top, std::ptrdiff_t levels)
      : update(top.update),
        steady(top.steady),
        i(top.i),
        j(top.j),
        k(top.k + static_cast<int>(levels)),
        down(levels),
        state(top.state),
        memory(top.memory),
        material(top.material),
        edges{top.edges[0], top.edges[1], top.edges[2]},
        edge_rows{top.edge_rows[0], top.edge_rows[1], top.edge_rows[2]},
        closure(top.closure) {}

  STARQUAKE_KERNEL void move(int planes) {
    i += planes;
    state += planes * steady.plane;
    memory += planes * update.layout.inner.plane;
    material += planes * steady.medium.plane;
    edges[0] += planes;
  }
  [[nodiscard]] STARQUAKE_KERNEL Levels moved(int planes) const {
    Levels there = *this;
    there.move(planes);
    return there;
  }

  /// Lanes from here on lie below the grid.
  [[nodiscard]] STARQUAKE_KERNEL int valid() const { return steady.nz - k; }
  [[nodiscard]] STARQUAKE_KERNEL bool in_top_rows() const {
    return kEnds && k < elastic::kSurfaceLevels;
  }
  [[nodiscard]] STARQUAKE_KERNEL bool in_bottom_rows() const {
    return kEnds && k + V::kCount > steady.bottom_rows;
  }
  [[nodiscard]] STARQUAKE_KERNEL bool at_surface() const {
    return kEnds && (kNear & in_curved_solid) == 0 && k == 0 && steady.free_surface;
  }

  /// These levels of one of the medium's arrays, in a column nearby.
  [[nodiscard]] STARQUAKE_KERNEL const float* in_medium(int array, int di = 0, int dj = 0) const {
    return V::address(material + steady.medium.apart(di, dj, array), down);
  }
  [[nodiscard]] STARQUAKE_KERNEL V medium(int array, int di = 0, int dj = 0) const {
    return V::load(in_medium(array, di, dj));
  }

  /// A word of the memory variables, as the step finds it or as it leaves it.
  [[nodiscard]] STARQUAKE_KERNEL float* in_memory(int word, bool after) const {
    return V::address(memory + (steady.words[after ? 1 : 0] + word * steady.word), down);
  }

  /// A field of the copy that the step writes.
  [[nodiscard]] STARQUAKE_KERNEL float* in_state(int field) const {
    return V::address(state + (steady.written + field * steady.field), down);
  }
  /// And of the other copy.
  [[nodiscard]] STARQUAKE_KERNEL const float* in_newer(int field) const {
    return V::address(state + (steady.newer + field * steady.field), down);
  }

  [[nodiscard]] STARQUAKE_KERNEL const float* in_edges(int axis, int row) const {
    return V::address(edges[axis] + std::ptrdiff_t{row} * edge_rows[axis], axis == 2 ? down : 0);
  }
  /// 1 / kappa along x or y, at a node or half node that many indices further on.
  [[nodiscard]] STARQUAKE_KERNEL float stretch(int axis, bool half, int shift) const {
    return kSides ? in_edges(axis, elastic::inverse_stretch + (half ? 1 : 0))[shift] : 1;
  }
  /// The value times that, and the same plus a sum.
  [[nodiscard]] STARQUAKE_KERNEL V stretched(V value, int axis, bool half, int shift) const {
    return kSides ? V::splat(stretch(axis, half, shift)) * value : value;
  }
  [[nodiscard]] STARQUAKE_KERNEL V add_stretched(V sum, V value, int axis, bool half,
                                                 int shift) const {
    return kSides ? fma(V::splat(stretch(axis, half, shift)), value, sum) : sum + value;
  }
  /// 1 / kappa along z, where it carries the near weight of the differences.
  [[nodiscard]] STARQUAKE_KERNEL V z_stretch(bool half) const {
    return V::load(in_edges(2, elastic::inverse_stretch + (half ? 1 : 0)));
  }

  [[nodiscard]] STARQUAKE_KERNEL float weight(elastic::Weight which) const {
    return steady.far[which];
  }

  /// The value must be 0 below the grid, if the lanes there are only padding.
  STARQUAKE_KERNEL void store(V value, float* to) const {
    if (kEnds && V::kCount > 4 && valid() < V::kCount) {
      value.store_between(0, valid(), to);
    } else {
      value.store(to);
    }
  }
};

/// The levels of a field that lies in memory, and those above and below them.
template <class V, bool kEnds>
struct StoredColumn {
  const float* here;
  int k;
  int valid;

  [[nodiscard]] STARQUAKE_KERNEL V own() const { return V::load(here); }
  STARQUAKE_KERNEL void announce() const { V::announce(here); }
  /// Zero below the grid, and anything above it.
  template <int kShift>
  [[nodiscard]] STARQUAKE_KERNEL V shifted() const {
    const V values = V::template load_shifted<kShift>(here);
    return kEnds && kShift > 0 ? values.between(0, valid - kShift) : values;
  }
  /// The four values of a difference that lies half a level below, or else above.
  STARQUAKE_KERNEL void find_taps(bool forward, V (&taps)[4]) const {
    taps[0] = forward ? shifted<-1>() : shifted<-2>();
    taps[1] = forward ? own() : shifted<-1>();
    taps[2] = forward ? shifted<1>() : own();
    taps[3] = forward ? shifted<2>() : shifted<1>();
  }
  /// The column's levels from a multiple of 4 on.
  template <int kCount>
  STARQUAKE_KERNEL void find_end(int from, float (&levels)[kCount]) const {
    const auto* first =
        static_cast<const float*>(__builtin_assume_aligned(here - (k - from), 4 * sizeof(float)));
    STARQUAKE_UNROLL
    for (int n = 0; n < kCount; ++n) levels[n] = first[n];
  }
};

/// Fields in memory, around some levels. line_at(di, dj) gives a column nearby.
template <class V, int kNear, class LineAt>
struct StoredFields {
  const Levels<V, kNear>& levels;
  const LineAt& line_at;

  STARQUAKE_KERNEL StoredColumn<V, Levels<V, kNear>::kEnds> operator()(int field, int di,
                                                                       int dj) const {
    const FieldColumn line = line_at(di, dj);
    return {
        V::address(line.first + field * line.stride + (levels.k - static_cast<int>(levels.down)),
                   levels.down),
        levels.k, levels.valid()};
  }
};

template <class V, int kNear, class LineAt>
STARQUAKE_KERNEL StoredFields<V, kNear, LineAt> stored(const Levels<V, kNear>& levels,
                                                       const LineAt& line_at) {
  return {levels, line_at};
}

}  // namespace starquake::STARQUAKE_TARGET
