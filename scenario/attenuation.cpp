#include "scenario/attenuation.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace starquake {
namespace {

using std::numbers::pi;
using Triple = std::array<double, 3>;

constexpr int kTableSteps = 1024;
/// The losses at which the polynomials equal the least-squares weights.
constexpr Triple kFittedLosses{1.0 / 200, 1.0 / 20, 1.0 / 7};

double determinant(const std::array<Triple, 3>& m) {
  return m[0][0] * (m[1][1] * m[2][2] - m[1][2] * m[2][1]) -
         m[0][1] * (m[1][0] * m[2][2] - m[1][2] * m[2][0]) +
         m[0][2] * (m[1][0] * m[2][1] - m[1][1] * m[2][0]);
}

Triple solve_linear(const std::array<Triple, 3>& matrix, const Triple& right) {
  Triple solution{};
  for (int column = 0; column < 3; ++column) {
    std::array<Triple, 3> replaced = matrix;
    for (int row = 0; row < 3; ++row) replaced[row][column] = right[row];
    solution[column] = determinant(replaced) / determinant(matrix);
  }
  return solution;
}

/// Y_l / loss, so that Im M = loss Re M over the band (Emmerich and Korn, 1987).
Triple fit_weights(const Triple& rates, double loss) {
  constexpr int kSamples = 60;
  std::array<Triple, 3> normal{};
  Triple right{};
  for (int n = 0; n <= kSamples; ++n) {
    const double w = rates[0] * std::pow(Attenuation::kBandRatio, 1.0 * n / kSamples);
    Triple row{};
    for (int l = 0; l < 3; ++l)
      row[l] = rates[l] * (w + rates[l] * loss) / (rates[l] * rates[l] + w * w);
    for (int a = 0; a < 3; ++a) {
      right[a] += row[a];
      for (int b = 0; b < 3; ++b) normal[a][b] += row[a] * row[b];
    }
  }
  return solve_linear(normal, right);
}

}  // namespace

Attenuation::Attenuation(double reference_frequency, double max_frequency)
    : reference_frequency_(reference_frequency) {
  const double centre = max_frequency / std::sqrt(kBandRatio);
  rates_ = {2 * pi * max_frequency / kBandRatio, 2 * pi * centre, 2 * pi * max_frequency};

  std::array<Triple, 3> powers{};
  std::array<Triple, kMechanisms> fitted{};  // [mechanism][loss]
  for (int n = 0; n < 3; ++n) {
    powers[n] = {1, kFittedLosses[n], kFittedLosses[n] * kFittedLosses[n]};
    const Triple weights = fit_weights(rates_, kFittedLosses[n]);
    for (int l = 0; l < kMechanisms; ++l) fitted[l][n] = weights[l];
  }
  for (int l = 0; l < kMechanisms; ++l) polynomials_[l] = solve_linear(powers, fitted[l]);

  // Kjartansson's law carries a speed to the band's centre, where the phase speed is matched.
  speed_factors_.push_back(1);
  for (int n = 1; n <= kTableSteps + 1; ++n) {
    const double q = kLeastQ * kTableSteps / n;
    speed_factors_.push_back(std::pow(centre / reference_frequency, std::atan(1 / q) / pi) *
                             (1.0 / std::sqrt(response(q, centre))).real());
  }
}

double Attenuation::weight(int mechanism, double q) const {
  const Triple& c = polynomials_[mechanism];
  return (c[0] + (c[1] + c[2] / q) / q) / q;
}

std::complex<double> Attenuation::response(double q, double frequency) const {
  std::complex<double> ratio = 1;
  for (int l = 0; l < kMechanisms; ++l) {
    ratio -= weight(l, q) * rates_[l] / std::complex(rates_[l], 2 * pi * frequency);
  }
  return ratio;
}

double Attenuation::speed_factor(double q) const {
  const double position = kTableSteps * std::min(1.0, kLeastQ / q);
  const auto below = static_cast<std::size_t>(position);
  return speed_factors_[below] + (position - static_cast<double>(below)) *
                                     (speed_factors_[below + 1] - speed_factors_[below]);
}

Material Attenuation::unrelaxed(Material material) const {
  material.vp *= speed_factor(material.qp);
  material.vs *= speed_factor(material.qs);
  return material;
}

Material Attenuation::relaxed(const Material& material, int mechanism) const {
  Material result = unrelaxed(material);
  result.vp *= std::sqrt(1 - weight(mechanism, material.qp));
  result.vs *= std::sqrt(1 - weight(mechanism, material.qs));
  return result;
}

}  // namespace starquake
