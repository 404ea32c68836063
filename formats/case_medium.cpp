#include "formats/case_medium.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "formats/case_model.hpp"
#include "scenario/material_rules.hpp"

namespace starquake {
namespace {

std::optional<double> read_q(const TomlTable& table, std::string_view key) {
  if (!table.has(key)) return std::nullopt;
  const double q = table.number(key);
  if (q < Attenuation::kLeastQ)
    table.refuse(key, fmt::format("= {:g} must be at least {:g}", q, Attenuation::kLeastQ));
  return q;
}

MaterialRules read_q_rules(const TomlTable& table) {
  table.allow_only({"enabled", "reference_frequency", "qs_per_vs", "qs", "qp"});
  if (table.has("qs")) table.exclude({"qs_per_vs"}, "qs");
  return {.attenuation = table.has("enabled") ? std::optional(table.flag("enabled")) : std::nullopt,
          .qs_per_vs = table.positive_if_given("qs_per_vs"),
          .qs = read_q(table, "qs"),
          .qp = read_q(table, "qp")};
}

Material read_fluid(const TomlTable& table, const MaterialRules& rules) {
  if (rules.has_density && !table.has("density"))
    table.refuse("density", "is missing. Give it in every layer, or in none.");
  for (const char* unused : {"vs", "qp", "qs"}) {
    if (table.has(unused) && table.number(unused) < 0) table.refuse(unused, "must not be negative");
  }
  return rules.complete(
      {table.positive("vp"), 0, table.positive_if_given("density").value_or(kMissing)});
}

Material read_solid(const TomlTable& table, const MaterialRules& rules) {
  if (table.number("vs") == 0) table.refuse("vs", std::string("= 0 is a fluid, ") + kWaterRemedy);
  const Material material = rules.complete(
      {table.positive("vp"), table.positive("vs"), table.positive("density"),
       read_q(table, "qp").value_or(kMissing), read_q(table, "qs").value_or(kMissing)});
  if (std::isnan(material.qs))
    table.refuse("qs",
                 "is missing. Give it in every layer, or supply it with attenuation.qs or "
                 "attenuation.qs_per_vs.");
  if (material.qs != 0 && material.qs < Attenuation::kLeastQ) {
    table.refuse("vs", fmt::format("= {:g} m/s gives qs = {:g}, and it must be at least {:g}",
                                   material.vs, material.qs, Attenuation::kLeastQ));
  }
  const double vs_limit = material.vp * std::sqrt(0.75);
  if (material.vs >= vs_limit) {
    table.refuse("vs", fmt::format("= {:g} m/s is too high for vp = {:g} m/s: the bulk modulus is "
                                   "positive only below {:.6g} m/s",
                                   material.vs, material.vp, vs_limit));
  }
  return material;
}

Material read_material(const TomlTable& table, const MaterialRules& rules, Warnings& warnings) {
  const Material material = rules.fluid ? read_fluid(table, rules) : read_solid(table, rules);
  if (material.vp < 20 || (material.density < 20 && !rules.fluid)) {
    warnings.push_back(table.place().describe(
        fmt::format("vp = {:g} and density = {:g} are read as m/s and kg/m^3, not km/s and g/cm^3.",
                    material.vp, material.density)));
  }
  return material;
}

std::vector<Layer> read_layers(const TomlTable& root, const Domain& domain, MaterialRules rules,
                               Warnings& warnings) {
  const std::vector<TomlTable> tables = root.tables("layer");
  const auto any_has = [&](const char* key) {
    return std::ranges::any_of(tables, [&](const TomlTable& table) { return table.has(key); });
  };
  const bool has_q = any_has("qs") || any_has("qp");
  if (rules.fluid && has_q && rules.attenuation != false) {
    warnings.push_back(root.place("physics").describe(
        "the acoustic equation has no attenuation, so the layers' Q is left out."));
  }
  rules.settle(has_q, any_has("density"));
  std::vector<Layer> layers;
  double previous_top = 0;
  for (const TomlTable& table : tables) {
    table.allow_only({"top", "vp", "vs", "density", "qp", "qs"});
    const double top = table.number("top");
    if (layers.empty() && top != 0) {
      table.refuse("top", fmt::format("= {:g} m must be 0 for the first layer. List the layers in "
                                      "order, from the top down.",
                                      top));
    }
    if (!layers.empty() && top <= previous_top) {
      table.refuse("top", fmt::format("= {:g} m is not below the layer before it, at {:g} m. List "
                                      "the layers in order, from the top down.",
                                      top, previous_top));
    }
    const Material material = read_material(table, rules, warnings);
    if (top <= domain.end(2)) {
      layers.push_back({top, material});
    } else if (previous_top <= domain.end(2)) {
      warnings.push_back(table.place("top").describe(
          fmt::format("the layers from {:g} m down lie below the domain and are left out.", top)));
    }
    previous_top = top;
  }
  if (layers.empty())
    root.refuse("layer", "is missing: a case needs a [model] or at least one [[layer]]");
  return layers;
}

void refuse_wide_densities(const TomlTable& root, const MediumBounds& bounds) {
  if (bounds.density_max <= kMaxDensityRatio * bounds.density_min) return;
  throw InputError(
      root.place(root.has("model") ? "model" : "layer"),
      fmt::format("the density runs from {:g} to {:g} kg/m^3, but the acoustic scheme is stable "
                  "only within a ratio of {:g}. Check the units; for air, use the free surface.",
                  bounds.density_min, bounds.density_max, kMaxDensityRatio));
}

}  // namespace

std::optional<double> read_medium(const TomlTable& root, Scenario& scenario, Warnings& warnings,
                                  const Ranks& ranks) {
  MaterialRules rules;
  double reference_frequency = 1;
  if (root.has("attenuation")) {
    const TomlTable table = root.table("attenuation");
    rules = read_q_rules(table);
    if (table.has("reference_frequency"))
      reference_frequency = table.within("reference_frequency", 1e-6, 1e9);
  }
  rules.fluid = scenario.is_acoustic();
  if (rules.fluid && root.has("attenuation") && rules.attenuation != false)
    root.refuse("attenuation", "needs physics = \"elastic\": the acoustic equation has none");
  if (root.has("model")) {
    root.exclude({"layer"}, "[model]");
    scenario.medium = read_model(root.table("model"), scenario.domain, rules, ranks);
  } else {
    scenario.medium =
        std::make_shared<LayeredMedium>(read_layers(root, scenario.domain, rules, warnings));
  }
  if (rules.fluid) refuse_wide_densities(root, scenario.medium->bounds());
  if (scenario.medium->bounds().q_min > 0) return reference_frequency;
  if (root.has("attenuation") && rules.attenuation != false) {
    warnings.push_back(root.place("attenuation")
                           .describe("the medium has no Q, so the run is elastic. Give it qs, or "
                                     "set attenuation.qs or attenuation.qs_per_vs."));
  }
  return std::nullopt;
}

}  // namespace starquake
