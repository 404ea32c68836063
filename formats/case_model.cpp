#include "formats/case_model.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "formats/netcdf_cube.hpp"
#include "formats/profile_file.hpp"
#include "formats/properties.hpp"
#include "formats/segy_cube.hpp"
#include "scenario/gridded_medium.hpp"
#include "support/suggest.hpp"

namespace starquake {
namespace {

namespace fs = std::filesystem;

constexpr double kMostSurveyedNodes = 1e12;

Names geometry_keys() {
  return {"shape",      "spacing",     "corner",        "fastest_axis_first",
          "byte_order", "inline_byte", "crossline_byte"};
}

Names property_keys() {
  Names keys;
  for (const Property& property : kProperties) keys.push_back(property.name());
  return keys;
}

Names joined(Names first, const Names& more) {
  first.insert(first.end(), more.begin(), more.end());
  return first;
}

bool is_in_km(const TomlTable& table) {
  return table.has("units") && table.choice("units", {"m/s", "km/s"}) == "km/s";
}

/// A cube's own table, if it has one, comes before the model's.
CubeGeometry read_geometry(const TomlTable& own, const TomlTable& model, Dimension dimension) {
  const auto holder = [&](const char* key) -> const TomlTable& {
    return own.has(key) ? own : model;
  };
  const auto has = [&](const char* key) { return holder(key).has(key); };
  const auto triple = [](const auto& values) {
    return std::array{values[0], values[1], values[2]};
  };
  CubeGeometry geometry{.units = UnitRule::assumed(dimension, is_in_km(holder("units")))};
  if (has("shape"))
    geometry.shape = triple(holder("shape").integers("shape", 3, 1, kMaxAxisPoints));
  if (has("corner")) geometry.corner = triple(holder("corner").numbers("corner", 3));
  const TomlTable& spaced = holder("spacing");
  geometry.spacing = triple(spaced.is_list("spacing") ? spaced.numbers("spacing", 3)
                                                      : std::vector(3, spaced.number("spacing")));
  if (*std::min_element(geometry.spacing.begin(), geometry.spacing.end()) <= 0)
    spaced.refuse("spacing", "must be positive");
  if (has("fastest_axis_first")) {
    const std::string order =
        holder("fastest_axis_first")
            .choice("fastest_axis_first", {"zyx", "zxy", "yzx", "yxz", "xzy", "xyz"});
    for (int n = 0; n < 3; ++n) geometry.fastest_first[n] = order[n] - 'x';
  }
  if (has("byte_order"))
    geometry.big_endian = holder("byte_order").choice("byte_order", {"little", "big"}) == "big";
  if (has("inline_byte"))
    geometry.inline_byte = holder("inline_byte").integer("inline_byte", 1, 239);
  if (has("crossline_byte"))
    geometry.crossline_byte = holder("crossline_byte").integer("crossline_byte", 1, 239);
  return geometry;
}

std::unique_ptr<CubeFile> open_cube(const TomlTable& model, const Property& property) {
  const bool has_table = model.is_table(property.name());
  const TomlTable own = has_table ? model.table(property.name()) : model;
  if (has_table) own.allow_only(joined({"file", "units"}, geometry_keys()));
  const std::string_view key = has_table ? "file" : property.name();
  const fs::path path = own.file(key);
  if (is_netcdf(path)) own.refuse(key, "is a NetCDF file, which belongs in model.file");
  const CubeGeometry geometry = read_geometry(own, model, property.dimension);
  if (contains({".sgy", ".segy", ".seg"}, lower_case(path.extension().string())))
    return open_segy_cube(path, geometry);
  if (!geometry.shape) own.refuse("shape", "is missing: a raw cube needs [nx, ny, nz]");
  return open_raw_cube(path, geometry);
}

/// The constants and cubes that the model names one by one.
void add_properties(const TomlTable& table, const Domain& domain, GriddedModel& model) {
  for (std::size_t p = 0; p < kProperties.size(); ++p) {
    const Property& property = kProperties[p];
    if (!table.has(property.name())) continue;
    if (table.is_text(property.name()) || table.is_table(property.name())) {
      model.cubes[p] = std::make_unique<Cube>(open_cube(table, property), domain);
      continue;
    }
    UnitRule units = UnitRule::assumed(property.dimension, is_in_km(table));
    units.below = kUnitDivide;
    model.constants.*property.value = units(table.number(property.name()));
  }
}

/// The variable that holds a property, if there is one.
std::optional<std::string> variable_for(const TomlTable& table, const Property& property,
                                        const std::vector<std::string>& variables) {
  if (table.has("variables") && table.table("variables").has(property.name())) {
    const TomlTable names = table.table("variables");
    std::string name = names.text(property.name());
    if (std::count(variables.begin(), variables.end(), name) > 0) return name;
    names.refuse(property.name(),
                 fmt::format("= \"{}\" is not in the file. {}", name,
                             suggest(name, Names(variables.begin(), variables.end()))));
  }
  for (const std::string_view spelling : property.names()) {
    for (const std::string& variable : variables) {
      if (lower_case(variable) == spelling) return variable;
    }
  }
  return std::nullopt;
}

void add_netcdf(const TomlTable& table, const Domain& domain, const MaterialRules& rules,
                GriddedModel& model) {
  const auto file = std::make_shared<const NetcdfFile>(table.file("file"));
  file->check_length();
  if (table.has("variables")) table.table("variables").allow_only(property_keys());
  NetcdfHints hints{.in_km = is_in_km(table)};
  if (table.has("x_axis")) hints.x_is_east = table.choice("x_axis", {"east", "north"}) == "east";

  const std::vector<std::string> variables = file->variables();
  for (std::size_t p = 0; p < kProperties.size(); ++p) {
    const std::optional<std::string> variable = variable_for(table, kProperties[p], variables);
    if (!variable || table.has(kProperties[p].name())) continue;
    std::unique_ptr<CubeFile> cube =
        open_netcdf_cube(file, *variable, kProperties[p].dimension, hints);
    if (cube->coordinates == CubeFile::Coordinates::geographic && !domain.frame.origin()) {
      table.refuse("file",
                   "is given by latitude and longitude, so the case needs domain.origin = { "
                   "latitude = ..., longitude = ... }");
    }
    model.cubes[p] = std::make_unique<Cube>(std::move(cube), domain);
  }
  const bool has_vp = model.cubes[0] || table.has("vp");
  const bool has_vs = model.cubes[1] || table.has("vs");
  if (rules.fluid ? has_vp || (has_vs && rules.derive)
                  : has_vs || (model.cubes[0] && model.background))
    return;
  table.refuse(
      "file",
      fmt::format("has no {0}, but {1}. Name it, as in model.variables = {{ {0} = \"{0}v\" }}.",
                  rules.fluid ? "vp" : "vs", fmt::join(variables, ", ")));
}

}  // namespace

std::shared_ptr<const Medium> read_model(const TomlTable& table, const Domain& domain,
                                         MaterialRules rules, const Ranks& ranks) {
  table.allow_only(
      joined(joined({"file", "variables", "x_axis", "derive", "background", "min_vs", "units"},
                    property_keys()),
             geometry_keys()));
  rules.derive = table.has("derive") && table.choice("derive", {"brocher"}) == "brocher";
  if (table.has("min_vs")) rules.min_vs = table.number("min_vs");
  if (rules.min_vs != 0 && rules.min_vs < kUnitDivide)
    table.refuse("min_vs", fmt::format("= {:g} looks like km/s, but m/s are due", rules.min_vs));
  GriddedModel model;
  if (table.has("background")) {
    if (is_netcdf(table.file("background")))
      table.refuse("background", "must be a .nd or .tvel file, or a CSV of layers");
    model.background = read_profile(table.file("background"), /*in_km=*/false);
  }
  const Profile* background = model.background ? &*model.background : nullptr;
  const auto layered = [&](const Profile& profile) {
    rules.settle(profile.has_q() || (background != nullptr && background->has_q()),
                 profile.has_density() || (background != nullptr && background->has_density()));
    return std::make_shared<LayeredMedium>(layers_of(profile, background, rules, domain));
  };

  if (table.has("file")) {
    const fs::path path = table.file("file");
    if (!is_netcdf(path) && lower_case(path.extension().string()) != ".nc") {
      table.exclude(joined(joined({"variables", "x_axis"}, property_keys()), geometry_keys()),
                    "a model that varies with depth alone");
      return layered(read_profile(path, is_in_km(table)));
    }
    add_netcdf(table, domain, rules, model);
  } else {
    table.exclude({"variables", "x_axis"}, "a model that is no NetCDF file");
    if (!table.has("vs") && !(rules.fluid && table.has("vp")) && background == nullptr)
      table.refuse("", rules.fluid ? "needs a file, or vp" : "needs a file, or vp, vs and density");
  }
  add_properties(table, domain, model);
  if (std::all_of(model.cubes.begin(), model.cubes.end(),
                  [](const auto& cube) { return cube == nullptr; })) {
    return layered({{{0, model.constants, table.place()}}});
  }
  rules.settle(model.cubes[3] || model.cubes[4] || model.constants.qs > 0 ||
                   (background != nullptr && background->has_q()),
               model.cubes[2] || !std::isnan(model.constants.density) ||
                   (background != nullptr && background->has_density()));
  model.rules = rules;
  if (const double nodes = 1.0 * domain.nodes[0] * domain.nodes[1] * domain.nodes[2];
      nodes > kMostSurveyedNodes) {
    throw InputError(
        domain.place,
        fmt::format("domain.spacing = {:g} m gives {:.3g} nodes; the limit for a 3D model is {:g}",
                    domain.spacing, nodes, kMostSurveyedNodes));
  }
  return std::make_shared<GriddedMedium>(std::move(model), domain, ranks);
}

}  // namespace starquake
