#include "scenario/medium/given_values.hpp"

#include <utility>

namespace starquake {

Material before_rules(const Material& found, const Profile* background, double depth,
                      const MaterialRules& rules, const ByMaterial& by) {
  constexpr double kNudge = 1e-6;
  const auto complete = [&](const Material& material) {
    return completed(material, background, depth, rules);
  };
  const Material after = by.by_members(complete(found));
  const bool are_tied = rules.derive || rules.qs_per_vs || found.vs < rules.min_vs;
  Material before;
  for (std::size_t p = 0; p < kSampled; ++p) {
    double Material::*own = kMaterialMembers[p];
    if (!(found.*own > 0)) continue;
    if (!are_tied) {
      before.*own = after.*own;
      continue;
    }
    Material less = found;
    Material more = found;
    less.*own *= 1 - kNudge;
    more.*own *= 1 + kNudge;
    less = complete(less);
    more = complete(more);
    for (double Material::*member : kMaterialMembers)
      before.*own += after.*member * (more.*member - less.*member) / (2 * kNudge * found.*own);
  }
  return before;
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
    return before_rules(found[layer].material, nullptr, 0, rules, by);
  };
  return given;
}

}  // namespace starquake
