#pragma once

#include <string>

#include "report/plan_facts.hpp"
#include "scenario/gradient.hpp"

namespace starquake {

/// report.html, with slices of a gradient. The scenario is a survey's overview.
std::string gradient_page(const Scenario& scenario, const Gradient& gradient, const Facts& facts,
                          const Warnings& warnings);

}  // namespace starquake
