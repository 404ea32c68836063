#include "studies/tuning/variance.hpp"

#include <boost/math/distributions/fisher_f.hpp>

#include <algorithm>
#include <numeric>
#include <set>

#include "support/numerics/least_squares.hpp"

namespace starquake {
namespace {

using Column = std::vector<double>;

/// Of a mean, and of a term for each level of each factor.
LeastSquares fit_levels(const std::vector<Levels>& factors, const Column& values) {
  std::vector<double> design;
  for (std::size_t n = 0; n < values.size(); ++n) {
    design.push_back(1);
    for (const Levels& factor : factors) {
      for (const int level : std::set(factor.begin(), factor.end()))
        design.push_back(factor[n] == level ? 1 : 0);
    }
  }
  return least_squares(design, values);
}

/// What `with` explains beyond `without`, against what the `full` model leaves.
std::optional<Effect> effect_of(const LeastSquares& without, const LeastSquares& with,
                                const LeastSquares& full, const Column& values) {
  const double total = fit_levels({}, values).residual;
  const double squares = std::inner_product(values.begin(), values.end(), values.begin(), 0.0);
  const double explained = std::max(0.0, without.residual - with.residual);
  Effect effect{.degrees = with.rank - without.rank,
                .residual_degrees = static_cast<int>(values.size()) - full.rank};
  if (effect.degrees < 1 || effect.residual_degrees < 1 || total <= 1e-20 * squares)
    return std::nullopt;
  effect.share = explained / total;
  effect.f = explained / effect.degrees /
             (std::max(full.residual, 1e-12 * total) / effect.residual_degrees);
  effect.p =
      cdf(complement(boost::math::fisher_f(effect.degrees, effect.residual_degrees), effect.f));
  return effect;
}

}  // namespace

std::optional<Effect> one_way_anova(const Levels& factor, const std::vector<double>& values) {
  const LeastSquares full = fit_levels({factor}, values);
  return effect_of(fit_levels({}, values), full, full, values);
}

TwoWayEffects two_way_anova(const Levels& first, const Levels& second,
                            const std::vector<double>& values) {
  Levels cells;
  for (std::size_t n = 0; n < values.size(); ++n)
    cells.push_back(first[n] * (std::ranges::max(second) + 1) + second[n]);
  const LeastSquares additive = fit_levels({first, second}, values);
  const LeastSquares full = fit_levels({cells}, values);
  return {effect_of(fit_levels({second}, values), additive, full, values),
          effect_of(fit_levels({first}, values), additive, full, values),
          effect_of(additive, full, full, values)};
}

}  // namespace starquake
