#include "codelets/equations/elastic/solid_cell.hpp"

#include <algorithm>

namespace starquake {
namespace {

/// The losses, each times factor(1 / Q) for its own Q. Those between normal stresses mix Qs with
/// Qp, whose part is the same in all six.
template <class Factor>
Moduli weighted_losses(const SolidCell& cell, const Factor& factor) {
  const double of_shear = factor(cell.shear_loss);
  const double of_volume = (factor(cell.pressure_loss) - of_shear) * cell.losses.along[2];
  Moduli weighted;
  for (int n = 0; n < 3; ++n) {
    weighted.along[n] = of_shear * cell.losses.along[n] + of_volume;
    weighted.between[n] = of_shear * cell.losses.between[n] + of_volume;
    weighted.shear[n] = factor(cell.losses.shear[n] / cell.moduli.shear[n]) * cell.losses.shear[n];
  }
  return weighted;
}

}  // namespace

void SolidCell::bound_losses() {
  constexpr double kMost = (1 + 1e-9) / Attenuation::kLeastQ;
  const auto rigidity = [](const Moduli& c, int n) {
    return c.along[(n + 1) % 3] + c.along[(n + 2) % 3] - 2 * c.between[n];
  };
  double most = kMost;
  for (int n = 0; n < 3; ++n) {
    most = std::max(
        {most, losses.along[n] / moduli.along[n], rigidity(losses, n) / rigidity(moduli, n)});
    losses.shear[n] = std::min(losses.shear[n], kMost * moduli.shear[n]);
  }
  for (int n = 0; n < 3; ++n) {
    losses.along[n] *= kMost / most;
    losses.between[n] *= kMost / most;
  }
}

SolidCell SolidCell::unrelaxed(const Attenuation& attenuation) const {
  SolidCell cell = *this;
  cell.losses =
      weighted_losses(*this, [&](double loss) { return 1 + loss * attenuation.stiffening(loss); });
  const Moduli gains =
      weighted_losses(*this, [&](double loss) { return attenuation.stiffening(loss); });
  for (int n = 0; n < 3; ++n) {
    cell.moduli.along[n] += gains.along[n];
    cell.moduli.between[n] += gains.between[n];
    cell.moduli.shear[n] += gains.shear[n];
  }
  return cell;
}

}  // namespace starquake
