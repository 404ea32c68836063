#pragma once

#include <cmath>
#include <vector>

#include "formats/common/dataset.hpp"

namespace starquake {

/// Turns a variable's stored numbers into its values, as CF has it, with NaN for one that is
/// missing.
class Unpacker {
 public:
  Unpacker(const Dataset& file, int variable);

  /// From now on, values outside the variable's valid range are missing too.
  void keep_to_valid_range(const Dataset& file, int variable);
  double operator()(double stored) const;

 private:
  [[nodiscard]] double unwrapped(double stored) const {
    return stored < 0 ? stored + wrap_ : stored;
  }

  double wrap_;
  std::vector<double> holes_;
  double scale_ = 1;
  double offset_ = 0;
  double least_ = -HUGE_VAL;  // of the stored numbers
  double most_ = HUGE_VAL;
};

}  // namespace starquake
