#include "support/numerics/least_squares.hpp"

// Vectors would make the order of the sums depend on the processor.
#define EIGEN_DONT_VECTORIZE
#include <Eigen/QR>

namespace starquake {

LeastSquares least_squares(const std::vector<double>& a, const std::vector<double>& b) {
  if (b.empty()) return {};
  const auto rows = std::ssize(b);
  Eigen::ColPivHouseholderQR<Eigen::MatrixXd> qr(
      Eigen::MatrixXd::Map(a.data(), std::ssize(a) / rows, rows).transpose());
  qr.setThreshold(1e-9);  // of the largest pivot, below which a column counts as dependent
  const Eigen::VectorXd values = Eigen::VectorXd::Map(b.data(), rows);
  const Eigen::VectorXd solution = qr.solve(values);
  const Eigen::VectorXd rotated = qr.householderQ().adjoint() * values;
  return {{solution.begin(), solution.end()},
          rotated.tail(rows - qr.rank()).squaredNorm(),
          static_cast<int>(qr.rank())};
}

}  // namespace starquake
