#include "codelets/equations/elastic/kernels/coupling.hpp"

namespace starquake::elastic {
namespace {

template <Passing kPassing>
void take_kernel(const Update& update, const Rect& columns, cpu::Sweep& /*sweep*/) {
  for (int i = columns.i0; i < columns.i1; ++i) {
    for (int j = columns.j0; j < columns.j1; ++j)
      take_ends<kPassing>(update, update.inputs[0].shape, i, j);
  }
}

template <Passing kPassing>
void give_kernel(const Update& update, const Rect& columns, cpu::Sweep& sweep) {
  for (int end = 0; end < 2; ++end) {
    if (!update.layout.is_open[end]) continue;
    const WholeInput& input = input_beyond(update, end);
    const Ends other(input);
    const Crossover across(update, other, input.shape, end);
    const int first = across.first(columns.j0);
    const int count = across.end(columns.j1 - 1) - first;
    EndValues* rows = Offset<EndValues>().in(sweep.room(count * sizeof(EndValues) / sizeof(float)));
    for (int i = columns.i0; i < columns.i1; ++i) {
      for (int n = 0; n < count; ++n) rows[n] = across.along_x(i, first + n);
      for (int j = columns.j0; j < columns.j1; ++j)
        give_end<kPassing>(update, across.sum(1, j, [&](int y) { return rows[y - first]; }), end, i,
                           j);
    }
  }
}

}  // namespace

cpu::RectKernel cpu_coupling(Passing passing) {
  return std::array{take_kernel<Passing::tractions>, give_kernel<Passing::push>,
                    take_kernel<Passing::velocities>,
                    give_kernel<Passing::ghosts>}[static_cast<int>(passing)];
}

}  // namespace starquake::elastic
