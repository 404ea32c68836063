#include "solver/field_values.hpp"

#include <array>
#include <atomic>
#include <bit>

#include "support/numerics/hash.hpp"

namespace starquake {
namespace {

template <class Body>
void for_each_column(const BlockStore& store, const Body& visit) {
  store.visit_planes([&](std::span<const BlockPhase> block, int i) {
    for (const BlockPhase& data : block) {
      const Block& where = data.block;
      const float* state = data.state.host();
      for (int j = 0; j < where.size[1]; ++j) {
        const float* column = state + data.layout.column(i, j);
        for (const Field field : data.phase->fields) {
          visit(data.zone, field, where.begin[0] + i, where.begin[1] + j,
                std::span(column, data.layout.nz));
          column += data.layout.stride;
        }
      }
    }
  });
}

}  // namespace

void visit_columns(const BlockStore& store, const ColumnVisitor& visit, int zone) {
  for_each_column(store, [&](int own, Field field, int i, int j, std::span<const float> column) {
    if (own == zone) visit(field, i, j, column);
  });
}

std::uint64_t checksum_of(const BlockStore& store) {
  // A sum does not depend on the order of its terms. Threads work on different planes, so these
  // keep them from contending.
  struct alignas(64) Partial {
    std::atomic<std::uint64_t> sum = 0;
  };
  std::array<Partial, 256> partials;
  for_each_column(store, [&](int zone, Field field, int i, int j, std::span<const float> column) {
    std::uint64_t position = hash_of(field, i, j) + zone * kGoldenRatio;
    std::uint64_t sum = 0;
    for (const float value : column) {
      sum += mix(position + (value == 0 ? 0 : std::bit_cast<std::uint32_t>(value)));
      position += std::uint64_t{1} << 32U;
    }
    partials[i % partials.size()].sum += sum;
  });
  std::uint64_t total = 0;
  for (const Partial& partial : partials) total += partial.sum;
  return total;
}

}  // namespace starquake
