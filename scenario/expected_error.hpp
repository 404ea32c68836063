#pragma once

#include <optional>

#include "scenario/survey.hpp"

namespace starquake {

/// The misfit that the grid's spacing is expected to cause at the worst receiver, as a fraction.
/// There is none without a source and a receiver, nor for the older scheme.
/// docs/seismology/method.md gives the model.
std::optional<double> expected_error(const Scenario& scenario);

/// The largest of any shot.
std::optional<double> expected_error(const Survey& survey);

/// The misfit of a Gaussian pulse along x, for each radian of its main frequency that it travels.
/// `kh` is the wavenumber of that, times the spacing.
double pulse_error(const Physics::Waves& waves, double kh);

/// The widest spacing that keeps a pulse right to 1% whose band ends at a frequency, across a
/// domain with that diagonal. The scenario needs only its medium and boundaries.
double spacing_for(double frequency, double diagonal, const Scenario& scenario);

}  // namespace starquake
