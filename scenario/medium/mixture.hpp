#pragma once

#include <cmath>

#include "scenario/medium/medium.hpp"

namespace starquake {

/// Materials in series, as a long wave feels them.
class Mixture {
 public:
  void add(const Material& m, double amount = 1) {
    const double p = amount / m.p_modulus();
    const double s = amount / m.mu();  // infinite in a fluid, whose mean vs is then 0 too
    amount_ += amount;
    density_ += amount * m.density;
    p_compliance_ += p;
    s_compliance_ += s;
    rigidity_ += amount * m.mu();
    if (m.qp == 0) return;
    p_loss_ += p / m.qp;
    s_loss_ += s / m.qs;
  }

  [[nodiscard]] Material mean() const {
    const auto speed = [&](double compliance) {
      return amount_ / std::sqrt(compliance * density_);
    };
    return {speed(p_compliance_), speed(s_compliance_), density_ / amount_,
            p_loss_ > 0 ? p_compliance_ / p_loss_ : 0, s_loss_ > 0 ? s_compliance_ / s_loss_ : 0};
  }
  /// Whether its mean rigidity exceeds that in series by as much as the least jump that a
  /// BendSearch finds would make it.
  [[nodiscard]] bool is_sharp() const {
    return rigidity_ * s_compliance_ > 1.005 * amount_ * amount_;
  }

 private:
  double amount_ = 0;
  double density_ = 0;
  double p_compliance_ = 0;
  double s_compliance_ = 0;
  double rigidity_ = 0;
  double p_loss_ = 0;
  double s_loss_ = 0;
};

}  // namespace starquake
