// A step in two stages as a cpu::RectKernel. A sweep along x keeps the cells of four planes.
// Include it after rows-inl.hpp and the stages.

namespace starquake::STARQUAKE_TARGET {

/// As slide-inl.hpp describes it.
template <class Stages, class LineAt>
struct WholeColumn {
  /// The rows that it holds, and then those that it keeps.
  static constexpr int kRows = 2 * Stages::kCounts.cell_means;
  static constexpr bool kLoadsAhead = false;

  const Update& update;
  int i;
  int j;
  LineAt line_at;
  float* rows;
  float* values;
  std::ptrdiff_t stride;

  template <class Body>
  STARQUAKE_KERNEL void each(const Body& body) const {
    for_each_levels<Stages::kKind>(update, i, j, [&](const auto& levels) STARQUAKE_LAMBDA {
      body(levels, stored(levels, line_at));
    });
  }

  STARQUAKE_KERNEL void hold(int n, const auto& levels, Lanes value) const {
    value.store(rows + n * stride + levels.k);
  }
  [[nodiscard]] STARQUAKE_KERNEL Lanes held(int n, const auto& levels) const {
    return Lanes::load(rows + n * stride + levels.k);
  }
  STARQUAKE_KERNEL void keep(int n, const auto& levels, Lanes mean) const {
    hold(kRows / 2 + n, levels, mean);
  }
  template <class AnyLevels>
  [[nodiscard]] STARQUAKE_KERNEL StoredColumn<Lanes, AnyLevels::kEnds> kept(
      int n, const AnyLevels& levels) const {
    return {rows + (kRows / 2 + n) * stride + levels.k, levels.k, levels.valid()};
  }
  STARQUAKE_KERNEL void put(int n, const auto& levels, Lanes value) const {
    levels.store(value, values + n * stride + levels.k);
  }
  template <class Loaded>
  [[nodiscard]] STARQUAKE_KERNEL Loaded loaded(const auto& levels) const {
    Loaded all;
    all.load(levels);
    return all;
  }

  [[nodiscard]] STARQUAKE_KERNEL const ColumnShape& shape(int di, int dj) const {
    return update.shape_of(i + di, j + dj);
  }
  [[nodiscard]] STARQUAKE_KERNEL float stretch(int axis, bool half) const {
    const AxisLayout& edges = update.layout.axes[axis];
    return edges.table.in(update.constants)[(half ? edges.row_length : 0) + (axis == 0 ? i : j)];
  }
  [[nodiscard]] STARQUAKE_KERNEL Lanes share(const auto& levels, bool half) const {
    return tilt_share(levels, half);
  }
};

/// A column's rows, and the cells of four planes of a tile with the columns beside it.
template <class Stages>
class CellRing {
 public:
  CellRing(const Layout& layout, const Rect& rows, cpu::Sweep& sweep)
      : first_row_(rows.j0 - 1),
        width_(rows.j1 - rows.j0 + 3),
        stride_((divide_up<std::ptrdiff_t>(layout.nz, kMaxLanes) | 1) * kMaxLanes),
        first_(sweep.room((OfInput::kRows + 4 * width_ * kValues) * stride_)) {}

  [[gnu::noinline]] void find_cells(const Update& update, const typename Stages::Input& input,
                                    int i, int j, bool owns) const {
    const OfInput column{update, i, j, {update, input, i, j}, first_, cells(i, j), stride_};
    Stages::begin_cells(column);
    Stages::end_cells(column, owns);
  }

  [[gnu::noinline]] void advance(const Update& update, const typename Stages::Input& input, int i,
                                 int j) const {
    const std::array planes{cells(i - 1, j), cells(i, j), cells(i + 1, j), cells(i + 2, j)};
    const auto line_at = [&planes, stride = stride_](int di, int dj) STARQUAKE_LAMBDA {
      return FieldColumn{planes[1 + di] + dj * (kValues * stride), stride};
    };
    const WholeColumn<Stages, decltype(line_at)> column{update, i,       j,      line_at,
                                                        first_, nullptr, stride_};
    Stages::begin_advance(column);
    Stages::end_advance(column, input);
  }

 private:
  using OfInput = WholeColumn<Stages, Square<-2>>;
  static constexpr int kValues = Stages::kCounts.values;

  [[nodiscard]] float* cells(int i, int j) const {
    return first_ + (OfInput::kRows + ((i & 3) * width_ + j - first_row_) * kValues) * stride_;
  }

  int first_row_;
  std::ptrdiff_t width_;
  std::ptrdiff_t stride_;
  float* first_;
};

/// before(input, i) comes before plane i advances.
template <class Stages, class Before>
STARQUAKE_KERNEL void sweep_stages(const Update& update, const Rect& rows, cpu::Sweep& sweep,
                                   const Before& before) {
  const Layout& layout = update.layout;
  const typename Stages::Input input(update.inputs[0]);
  const CellRing<Stages> ring(layout, rows, sweep);
  for (int i = rows.i0 == sweep.columns.i0 ? rows.i0 - 1 : rows.i0 + 2; i < rows.i1 + 2; ++i) {
    const bool advances = i - 2 >= rows.i0;
    if (advances) before(input, i - 2);
    const bool owns_plane = owns_index(layout, sweep.columns, 0, i);
    for (int j = rows.j0 - 1; j < rows.j1 + 2; ++j) {
      ring.find_cells(update, input, i, j, owns_plane && owns_index(layout, rows, 1, j));
      if (advances && j - 2 >= rows.j0) ring.advance(update, input, i - 2, j - 2);
    }
  }
}

template <elastic::Storage kStorage, int kMechanisms>
void curved_kernel(const Update& update, const Rect& rows, cpu::Sweep& sweep) {
  sweep_stages<CurvedSolid<kStorage, kMechanisms, Lanes>>(
      update, rows, sweep, [&](const elastic::Surroundings& velocity, int i) {
        if (update.layout.absorbs()) filter_row<kStorage>(update, velocity, i, rows.j0, rows.j1);
      });
}

inline void water_kernel(const Update& update, const Rect& rows, cpu::Sweep& sweep) {
  sweep_stages<Water<Lanes>>(update, rows, sweep, [](const auto& /*pressure*/, int /*i*/) {});
}

}  // namespace starquake::STARQUAKE_TARGET
