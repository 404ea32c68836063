#pragma once

#include "codelets/equations/elastic/kernels/kernels.hpp"
#include "codelets/kernels/surroundings.hpp"

namespace starquake::elastic {

/// A phase that stores so many fields, as far as a step reaches.
template <int kStored>
class SurroundingsOf {
 public:
  static constexpr int kFields = kStored;

  explicit SurroundingsOf(const WholeInput& input) : columns_(input) {}

  [[nodiscard]] STARQUAKE_INLINE FieldColumn inside(const Layout& layout, int i, int j) const {
    return columns_.inside(layout, kFields, i, j);
  }
  [[nodiscard]] STARQUAKE_INLINE FieldColumn at(const Update& update, int i, int j) const {
    return columns_.at(update, update.layout, kFields, i, j);
  }

 private:
  starquake::Surroundings<kStepReach> columns_;
};

/// A solid's velocity, or its stresses' rates.
using Surroundings = SurroundingsOf<6>;

}  // namespace starquake::elastic
