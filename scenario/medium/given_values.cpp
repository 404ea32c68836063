#include "scenario/medium/given_values.hpp"

#include <utility>

namespace starquake {
namespace {

/// Where the rules tie one value to another. `after` has the derivatives by what they make.
Material through_ties(const Material& found, const Profile* background, double depth,
                      const MaterialRules& rules, const Material& after) {
  constexpr double kNudge = 1e-6;
  Material before;
  for (std::size_t p = 0; p < kSampled; ++p) {
    double Material::*own = kMaterialMembers[p];
    if (!(found.*own > 0)) continue;
    Material less = found;
    Material more = found;
    less.*own *= 1 - kNudge;
    more.*own *= 1 + kNudge;
    less = completed(less, background, depth, rules);
    more = completed(more, background, depth, rules);
    for (double Material::*member : kMaterialMembers)
      before.*own += after.*member * (more.*member - less.*member) / (2 * kNudge * found.*own);
  }
  return before;
}

}  // namespace

void take_before_rules(std::span<Material> found, const Profile* background,
                       std::span<const double> depths, const MaterialRules& rules,
                       std::span<const ByMaterial> by) {
  std::vector<Material> whole(found.begin(), found.end());
  if (background == nullptr) rules.complete_all(whole);
  for (std::size_t n = 0; n < found.size(); ++n) {
    Material& own = found[n];
    if (background != nullptr) whole[n] = completed(own, background, depths[n], rules);
    const Material after = by[n].by_members(whole[n]);
    own = rules.derive || rules.qs_per_vs || own.vs < rules.min_vs
              ? through_ties(own, background, depths[n], rules, after)
              : Material{own.vp > 0 ? after.vp : 0, own.vs > 0 ? after.vs : 0,
                         own.density > 0 ? after.density : 0};
  }
}

LayeredMedium::Given given_layers(std::vector<Layer> found, const MaterialRules& rules,
                                  Samples::Kind kind) {
  Samples own{kind, {{{0}, {0}, {}}}};
  for (const Layer& layer : found) own.axes[2].push_back(layer.top);
  LayeredMedium::Given given;
  for (std::size_t p = 0; p < kSampled; ++p) {
    const bool is_used = rules.needs.vs || rules.derive || kMaterialMembers[p] != &Material::vs;
    if (is_used && found.back().material.*kMaterialMembers[p] > 0) given.samples[p] = own;
  }
  given.by_values = [found = std::move(found), rules](int layer, const ByMaterial& by) {
    Material values = found[layer].material;
    take_before_rules({&values, 1}, nullptr, {&found[layer].top, 1}, rules, {&by, 1});
    return values;
  };
  return given;
}

}  // namespace starquake
