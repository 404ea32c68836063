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

}  // namespace starquake
