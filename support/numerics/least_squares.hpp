#pragma once

#include <vector>

namespace starquake {

struct LeastSquares {
  std::vector<double> solution;  // of use only if the columns are independent
  double residual = 0;           // its sum of squares
  int rank = 0;
};

/// The x that brings A x nearest to b, with the same bits on any hardware. A is given row by row,
/// with one row for each entry of b.
LeastSquares least_squares(const std::vector<double>& a, const std::vector<double>& b);

}  // namespace starquake
