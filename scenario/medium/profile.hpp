#pragma once

#include <optional>
#include <vector>

#include "scenario/medium/material_rules.hpp"
#include "scenario/medium/sea.hpp"
#include "scenario/scenario.hpp"

namespace starquake {

/// A model that varies with depth alone: linearly between its points, with a jump where two have
/// one depth, and not at all beyond its ends. NaN stands for a missing value.
struct Profile {
  struct Point {
    double depth = 0;
    Material material;
    Place place;
  };

  std::vector<Point> points;  // from the top down

  [[nodiscard]] bool has_q() const;
  [[nodiscard]] bool has_density() const;
  [[nodiscard]] Material at(double depth) const;
  /// The point at or above a depth.
  [[nodiscard]] std::size_t point_above(double depth) const;
};

/// Throws InputError if its layers are of rock and all lie within half a cell of the surface, where
/// they could have no effect, while in km they would divide the domain.
void refuse_depths_in_km(const Profile& profile, const Domain& domain);

/// The domain's part of a profile, with gradients cut into layers much thinner than a cell.
/// `background` may be null. Throws InputError.
std::vector<Layer> layers_of(const Profile& profile, const Profile* background,
                             const MaterialRules& rules, const Domain& domain);

/// Takes the water out of the top of a solid's profile. Throws InputError.
std::optional<Sea> take_sea(Profile& profile, const MaterialRules& rules, const Domain& domain);

/// The rules complete what a model has, and a background, which may be null, supplies the rest.
Material completed(const Material& found, const Profile* background, double depth,
                   const MaterialRules& rules);

}  // namespace starquake
