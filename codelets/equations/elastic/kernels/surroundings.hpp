#pragma once

#include "codelets/equations/elastic/kernels/kernels.hpp"
#include "codelets/kernels/surroundings.hpp"

namespace starquake::elastic {

/// The velocity or the stresses' rates, as far as a step reaches.
class Surroundings {
 public:
  /// Both store this many fields.
  static constexpr int kFields = 6;

  explicit Surroundings(const WholeInput& input) : columns_(input) {}

  [[nodiscard]] STARQUAKE_INLINE FieldColumn inside(const Layout& layout, int i, int j) const {
    return columns_.inside(layout, kFields, i, j);
  }
  [[nodiscard]] STARQUAKE_INLINE FieldColumn at(const Update& update, int i, int j) const {
    return columns_.at(update, update.layout, kFields, i, j);
  }

 private:
  starquake::Surroundings<kStepReach> columns_;
};

}  // namespace starquake::elastic
