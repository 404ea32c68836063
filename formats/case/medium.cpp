#include "formats/case/medium.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/case/model.hpp"
#include "formats/case/physics.hpp"
#include "formats/case/terrain.hpp"
#include "formats/models/properties.hpp"
#include "scenario/medium/given_values.hpp"
#include "scenario/medium/profile.hpp"
#include "scenario/medium/remapped_medium.hpp"

namespace starquake {
namespace {

std::optional<double> read_q(const Number& key) {
  if (key && *key < Attenuation::kLeastQ)
    key.refuse(fmt::format("= {:g} must be at least {:g}", *key, Attenuation::kLeastQ));
  return key ? std::optional(*key) : std::nullopt;
}

MaterialRules read_q_rules(const AttenuationKeys& keys) {
  if (keys.qs) exclude("qs", keys.qs_per_vs);
  return {.attenuation = keys.enabled ? std::optional(*keys.enabled) : std::nullopt,
          .qs_per_vs = positive_if_given(keys.qs_per_vs),
          .qs = read_q(keys.qs),
          .qp = read_q(keys.qp)};
}

Material read_material(const LayerKeys& layer, const MaterialRules& rules, bool may_be_water) {
  const auto keys = property_keys(layer);
  Material material;
  for (std::size_t p = 0; p < keys.size(); ++p) {
    material.*kProperties[p].value = keys[p]->value_or(kMissing);
    if (!kProperties[p].matters(rules) && keys[p]->value < 0)
      keys[p]->refuse("must not be negative");
  }
  const bool is_water = may_be_water && rules.needs.vs && material.vs == 0;
  material = is_water ? completed_water(material) : rules.complete(material);
  if (is_water ? !fault_of_water(material) : rules.accept(material)) return material;
  const MaterialFault fault = is_water ? *fault_of_water(material) : rules.fault_of(material);
  if (!fault.cause.empty()) keys[fault.value]->refuse(fault.cause);
  if (fault.value == MaterialFault::qs) layer.qs.refuse("is missing. " + fault.remedy);
  keys[fault.value]->refuse("is missing. Give it in every layer.");
}

Model read_layers(const Description& keys, const Scenario& scenario, MaterialRules rules,
                  Warnings& warnings) {
  const Domain& domain = scenario.domain;
  const std::vector<LayerKeys>& all = keys.layer.value;
  if (all.empty())
    keys.layer.refuse("is missing: a case needs a [model] or at least one [[layer]]");
  const bool has_q =
      std::ranges::any_of(all, [](const LayerKeys& one) { return one.qs || one.qp; });
  if (!rules.needs.q && has_q && rules.attenuation != false) {
    warnings.push_back(keys.physics.place.describe(
        fmt::format("the {} equation has no attenuation, so the layers' Q is left out.",
                    scenario.physics->name)));
  }
  rules.settle(has_q,
               std::ranges::any_of(all, [](const LayerKeys& one) { return one.density.is_given; }));
  std::vector<Layer> layers;
  std::vector<Layer> found;  // without the Q that rules supply
  Profile profile;
  double previous_top = 0;
  for (const LayerKeys& layer : all) {
    const double top = *layer.top;
    constexpr const char* kOrder = "List the layers in order, from the top down.";
    if (layers.empty() && (top > 0 || (top < 0 && !domain.terrain))) {
      layer.top.refuse(fmt::format("= {:g} m must be 0{} for the first layer. {}", top,
                                   domain.terrain ? " or less" : "", kOrder));
    }
    if (!layers.empty() && top <= previous_top) {
      layer.top.refuse(fmt::format("= {:g} m is not below the layer before it, at {:g} m. {}", top,
                                   previous_top, kOrder));
    }
    const Material material =
        read_material(layer, rules,
                      /*may_be_water=*/&layer != &all.back() &&
                          (layers.empty() || profile.points.back().material.vs == 0));
    if (!layers.empty()) profile.points.push_back({top, profile.points.back().material});
    profile.points.push_back({top, material, layer.top.place});
    found.push_back({top,
                     {material.vp, material.vs, material.density, layer.qp.value_or(kMissing),
                      layer.qs.value_or(kMissing)}});
    if (top <= domain.end(2)) {
      layers.push_back({top, material});
    } else if (previous_top <= domain.end(2)) {
      warnings.push_back(layer.top.place.describe(
          fmt::format("the layers from {:g} m down lie below the domain and are left out.", top)));
    }
    previous_top = top;
  }
  refuse_depths_in_km(profile, domain);
  const std::optional<Sea> sea = take_sea(profile, rules, domain);
  if (sea) {
    std::erase_if(layers, [](const Layer& layer) { return layer.material.vs == 0; });
    if (layers.empty()) layers.push_back({sea->depth, profile.points[0].material});
  }
  return {std::make_shared<LayeredMedium>(
              std::move(layers), given_layers(std::move(found), rules, Samples::Kind::layers)),
          sea};
}

Model read_any_model(const Description& keys, const Scenario& scenario, const MaterialRules& rules,
                     Warnings& warnings, const Ranks& ranks) {
  if (!keys.model) return read_layers(keys, scenario, rules, warnings);
  exclude("[model]", keys.layer);
  const Domain& domain = scenario.domain;
  const Text& datum = keys.model.depth_from;
  if (!datum || choice(datum, {"sea_level", "surface"}) == "sea_level" || !domain.terrain)
    return read_model(keys.model, domain, rules, ranks);
  const Model model = read_model(keys.model, domain_below_ground(domain), rules, ranks);
  if (model.sea)
    datum.refuse(R"(= "surface" lays the model under the ground, but it has water on top. Leave )"
                 "that out, and give the case an [ocean].");
  const bool is_uniform = model.medium->layers().size() == 1;
  return {is_uniform ? model.medium : draped(model.medium, domain)};
}

}  // namespace

std::optional<double> read_medium(const Description& keys, Scenario& scenario, Warnings& warnings,
                                  const Ranks& ranks) {
  const AttenuationKeys& attenuation = keys.attenuation;
  MaterialRules rules = read_q_rules(attenuation);
  const double reference_frequency =
      attenuation.reference_frequency ? within(attenuation.reference_frequency, 1e-6, 1e9) : 1;
  const bool asks_for_q = attenuation && rules.attenuation != false;
  const Physics& physics = *scenario.physics;
  rules.needs = physics.materials;
  if (!rules.needs.q && asks_for_q) {
    attenuation.refuse(fmt::format(
        "{}: the {} equation has none",
        needs_physics([](const Physics& other) { return other.materials.q; }), physics.name));
  }
  read_topography(keys, scenario, warnings);
  const Model model = read_any_model(keys, scenario, rules, warnings, ranks);
  scenario.medium = model.medium;
  read_water(keys, model.sea, scenario, warnings);
  if (physics.waves->fault_of_medium != nullptr) {
    if (const auto fault = physics.waves->fault_of_medium(scenario.medium->bounds()))
      throw InputError(keys.model ? keys.model.place : keys.layer.place, *fault);
  }
  if (scenario.medium->bounds().q_min > 0) return reference_frequency;
  if (asks_for_q) {
    warnings.push_back(attenuation.place.describe(
        fmt::format("the medium has no Q, so the run is {}. Give it qs, or set attenuation.qs or "
                    "attenuation.qs_per_vs.",
                    physics.name)));
  }
  return std::nullopt;
}

}  // namespace starquake
