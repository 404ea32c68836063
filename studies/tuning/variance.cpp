#include "studies/tuning/variance.hpp"

#include <boost/math/distributions/fisher_f.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

namespace starquake {
namespace {

using Column = std::vector<double>;

double dot(const Column& a, const Column& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

/// The least-squares fit of a mean, and of a term for each level of each factor.
struct Fit {
  double residual = 0;  // its sum of squares
  int rank = 0;

  Fit(const std::vector<Levels>& factors, Column values) {
    std::vector<Column> basis;
    const auto remove_basis = [&](Column& column) {
      for (const Column& unit : basis) {
        const double along = dot(unit, column);
        for (std::size_t n = 0; n < column.size(); ++n) column[n] -= along * unit[n];
      }
    };
    const auto add = [&](Column column) {
      remove_basis(column);
      const double length = std::sqrt(dot(column, column));
      if (length < 1e-6) return;
      for (double& entry : column) entry /= length;
      basis.push_back(std::move(column));
    };
    add(Column(values.size(), 1));
    for (const Levels& factor : factors) {
      for (const int level : std::set(factor.begin(), factor.end())) {
        Column column;
        for (const int its : factor) column.push_back(its == level ? 1 : 0);
        add(column);
      }
    }
    remove_basis(values);
    residual = dot(values, values);
    rank = static_cast<int>(basis.size());
  }
};

/// What `with` explains beyond `without`, against what the `full` model leaves.
std::optional<Effect> effect_of(const Fit& without, const Fit& with, const Fit& full,
                                const Column& values) {
  const double total = Fit({}, values).residual;
  const double explained = std::max(0.0, without.residual - with.residual);
  Effect effect{.degrees = with.rank - without.rank,
                .residual_degrees = static_cast<int>(values.size()) - full.rank};
  if (effect.degrees < 1 || effect.residual_degrees < 1 || total <= 1e-20 * dot(values, values))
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
  const Fit full({factor}, values);
  return effect_of(Fit({}, values), full, full, values);
}

TwoWayEffects two_way_anova(const Levels& first, const Levels& second,
                            const std::vector<double>& values) {
  Levels cells;
  for (std::size_t n = 0; n < values.size(); ++n)
    cells.push_back(first[n] * (std::ranges::max(second) + 1) + second[n]);
  const Fit additive({first, second}, values);
  const Fit full({cells}, values);
  return {effect_of(Fit({second}, values), additive, full, values),
          effect_of(Fit({first}, values), additive, full, values),
          effect_of(additive, full, full, values)};
}

}  // namespace starquake
