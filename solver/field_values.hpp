#pragma once

// The fields by their place in the grid, whatever the blocks. Both wait for the submitted tasks.

#include <cstdint>
#include <functional>
#include <span>

#include "solver/block_store.hpp"

namespace starquake {

/// Called with a zone's column (i, j) of a field, from several threads at once.
using ColumnVisitor = std::function<void(Field field, int i, int j, std::span<const float> column)>;

void visit_columns(const BlockStore& store, const ColumnVisitor& visit, int zone);

/// A hash of every field's bits by global position, with -0 counted as 0. Those of all ranks add up
/// to the grid's.
std::uint64_t checksum_of(const BlockStore& store);

}  // namespace starquake
