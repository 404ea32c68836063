#include "formats/case/model.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "formats/common/heading.hpp"
#include "formats/common/location.hpp"
#include "formats/common/segy_reader.hpp"
#include "formats/models/netcdf_cube.hpp"
#include "formats/models/profile_file.hpp"
#include "formats/models/properties.hpp"
#include "formats/models/segy_cube.hpp"
#include "scenario/medium/given_values.hpp"
#include "scenario/medium/gridded_sea.hpp"
#include "support/text/suggest.hpp"

namespace starquake {
namespace {

namespace fs = std::filesystem;

constexpr double kMostSurveyedNodes = 1e12;

double speed_unit_of(const ModelKeys& keys) {
  return read_unit(keys.units, Dimension::speed).value_or(1);
}

/// A cube's own key comes before the model's.
template <class Value>
const Key<Value>& either(Key<Value> CubeKeys::*key, const CubeKeys& own, const CubeKeys& model) {
  return own.*key ? own.*key : model.*key;
}

CubeGeometry read_geometry(const CubeKeys& own, const CubeKeys& model, Dimension dimension) {
  const auto key = [&](auto member) -> const auto& { return either(member, own, model); };
  CubeGeometry geometry{.dimension = dimension,
                        .speed_unit = read_unit(key(&CubeKeys::units), Dimension::speed)};
  if (const auto& shape = key(&CubeKeys::shape)) {
    geometry.shape.emplace();
    for (int axis = 0; axis < 3; ++axis)
      (*geometry.shape)[axis] = whole(shape, (*shape)[axis], 1, kMaxAxisPoints);
  }
  if (const auto& corner = key(&CubeKeys::corner)) geometry.corner = *corner;
  const auto& spacing = key(&CubeKeys::spacing);
  const double* even = std::get_if<double>(&*spacing);
  geometry.spacing = even != nullptr ? Vec3{*even, *even, *even} : std::get<Triple>(*spacing);
  if (std::ranges::min(geometry.spacing) <= 0) spacing.refuse("must be positive");
  if (const Text& order = key(&CubeKeys::fastest_axis_first)) {
    const std::string_view axes = choice(order, {"zyx", "zxy", "yzx", "yxz", "xzy", "xyz"});
    for (int n = 0; n < 3; ++n) geometry.fastest_first[n] = axes[n] - 'x';
  }
  if (const Text& order = key(&CubeKeys::byte_order))
    geometry.big_endian = choice(order, {"little", "big"}) == "big";
  for (const int axis : {0, 1}) {
    if (const Number& byte = key(axis == 0 ? &CubeKeys::inline_byte : &CubeKeys::crossline_byte))
      geometry.line_bytes[axis] = whole(byte, 1, 239);
  }
  return geometry;
}

NetcdfHints read_hints(const ModelKeys& keys, const Frame& frame) {
  NetcdfHints hints{.speed_unit = speed_unit_of(keys),
                    .depth_unit = read_unit(keys.depth_units, Dimension::length),
                    .map_unit = read_unit(keys.map_units, Dimension::length),
                    .projection = read_crs(keys.crs, frame)};
  if (keys.x_axis) hints.x_is_east = choice(keys.x_axis, {"east", "north"}) == "east";
  return hints;
}

std::unique_ptr<CubeFile> open_variable(const NetcdfHints& hints, const Text& key,
                                        const std::shared_ptr<const Dataset>& file,
                                        const std::string& variable, Dimension dimension,
                                        const Domain& domain) {
  std::unique_ptr<CubeFile> cube = open_netcdf_cube(file, variable, dimension, hints, domain);
  if (cube->coordinates == CubeFile::Coordinates::geographic && !domain.frame.origin()) {
    key.refuse(
        "is given by latitude and longitude, so the case needs domain.origin = { "
        "latitude = ..., longitude = ... }");
  }
  return cube;
}

bool holds_dataset(const Entry* key) { return key->held && key->held->kind != Held::Kind::array; }

std::unique_ptr<CubeFile> open_cube(const ModelKeys& model, const ModelKeys::Values& values,
                                    Dimension dimension, const Domain& domain) {
  const CubeKeys* table = std::get_if<CubeKeys>(&*values);
  const CubeKeys& own = table != nullptr ? *table : model;
  const Text file = table != nullptr ? table->file : Text{values, std::get<std::string>(*values)};
  if (holds_dataset(&file)) {
    return open_variable(read_hints(model, domain.frame), file, open_dataset(file),
                         file.held->variables.at(0).name, dimension, domain);
  }
  std::unique_ptr<CubeFile> cube;
  if (file.held) {
    cube = open_held_cube(*file.held, read_geometry(own, model, dimension));
  } else {
    const fs::path path = file_of(file);
    if (is_netcdf(path)) file.refuse("is a NetCDF file, which belongs in model.file");
    const CubeGeometry geometry = read_geometry(own, model, dimension);
    if (!is_segy(path) && !geometry.shape)
      own.shape.refuse("is missing: a raw cube needs [nx, ny, nz]");
    cube = is_segy(path) ? open_segy_cube(path, geometry) : open_raw_cube(path, geometry);
  }
  cube->projection = read_crs(either(&CubeKeys::crs, own, model), domain.frame);
  if (cube->projection) cube->coordinates = CubeFile::Coordinates::projected;
  return cube;
}

/// The constants and cubes that the model names one by one.
void add_properties(const ModelKeys& keys, const Domain& domain, GriddedModel& model) {
  for (std::size_t p = 0; p < kProperties.size(); ++p) {
    const Property& property = kProperties[p];
    const ModelKeys::Values& values = *property_keys(keys)[p];
    if (!values) continue;
    if (const double* constant = std::get_if<double>(&*values)) {
      UnitRule units = UnitRule::assumed(property.dimension, speed_unit_of(keys));
      if (units.factor == 1e3) units.below = kUnitDivide;
      model.constants.*property.value = units(*constant);
    } else {
      model.cubes[p] =
          std::make_unique<Cube>(open_cube(keys, values, property.dimension, domain), domain);
    }
  }
}

/// The variable that holds a property, if there is one.
std::optional<std::string> variable_for(const Text& named, const Property& property,
                                        const std::vector<std::string>& variables) {
  if (named) {
    if (named->empty()) return std::nullopt;
    if (std::ranges::count(variables, *named) > 0) return *named;
    named.refuse(fmt::format("= \"{}\" is not in the file. {}", *named,
                             suggest(*named, Names(variables.begin(), variables.end()))));
  }
  for (const std::string_view spelling : property.names()) {
    for (const std::string& variable : variables) {
      if (unit_in_heading(variable, spelling) == "") return variable;
    }
  }
  return std::nullopt;
}

/// Whether a variable that is not used looks as if it held a property.
bool may_hold(const Dataset& file, const std::string& name, const Property& property) {
  const int variable = file.variable(name);
  if (file.dimensions_of(variable).size() < 3) return false;
  const std::string words = lower_case(name + " " + file.text(variable, "long_name"));
  const auto says = [&](std::string_view part) { return words.find(part) != std::string::npos; };
  if (property.dimension == Dimension::none)
    return words.starts_with('q') || says("quality factor") || says("attenuat") || says("damping");
  if (says(property.dimension == Dimension::density ? "dens" : property.name())) return true;
  if (says("vp") || says("vs")) return false;  // the other speed, in some direction, or its error
  const std::string unit = file.text(variable, "units");
  return !trim(unit).empty() && unit_factor(unit, property.dimension);
}

/// What the file lacks would be derived, left out or taken from the background.
void refuse_unused(const ModelKeys& keys, const Dataset& file, const MaterialRules& rules,
                   const std::vector<std::string>& unused, const GriddedModel& model) {
  for (std::size_t p = 0; p < kProperties.size(); ++p) {
    const Property& property = kProperties[p];
    if (model.cubes[p] || *property_keys(keys)[p] || *property_keys(keys.variables)[p] ||
        !property.matters(rules))
      continue;
    for (const std::string& name : unused) {
      if (!may_hold(file, name, property)) continue;
      keys.file.refuse(fmt::format(
          "has no {0}, but its variable '{1}' might hold it. If it does, set model.variables = {{ "
          "{0} = \"{1}\" }}; if not, set {0} = \"\" there.",
          property.name(), name));
    }
  }
}

void add_netcdf(const ModelKeys& keys, const Domain& domain, const MaterialRules& rules,
                GriddedModel& model) {
  const std::shared_ptr<const Dataset> file = open_dataset(keys.file);
  file->check_length();
  const std::vector<std::string> variables = file->variables();
  const NetcdfHints hints = read_hints(keys, domain.frame);
  std::vector<std::string> unused = variables;
  for (std::size_t p = 0; p < kProperties.size(); ++p) {
    const std::optional<std::string> variable =
        variable_for(*property_keys(keys.variables)[p], kProperties[p], variables);
    if (variable) std::erase(unused, *variable);
    if (!variable || *property_keys(keys)[p]) continue;
    model.cubes[p] = std::make_unique<Cube>(
        open_variable(hints, keys.file, file, *variable, kProperties[p].dimension, domain), domain);
  }
  const bool has_vp = model.cubes[0] || keys.vp;
  const bool has_vs = model.cubes[1] || keys.vs;
  if (!(!rules.needs.vs ? has_vp || (has_vs && rules.derive)
                        : has_vs || (model.cubes[0] && model.background))) {
    keys.file.refuse(
        fmt::format("has no {0}, but {1}. Name it, as in model.variables = {{ {0} = \"{0}v\" }}.",
                    rules.needs.vs ? "vs" : "vp", fmt::join(variables, ", ")));
  }
  refuse_unused(keys, *file, rules, unused, model);
}

}  // namespace

Model read_model(const ModelKeys& keys, const Domain& domain, MaterialRules rules,
                 const Ranks& ranks) {
  rules.derive = keys.derive && choice(keys.derive, {"brocher"}) == "brocher";
  rules.min_vs = keys.min_vs.value_or(0);
  if (rules.min_vs != 0 && rules.min_vs < kUnitDivide)
    keys.min_vs.refuse(fmt::format("= {:g} looks like km/s, but m/s are due", rules.min_vs));
  GriddedModel model;
  if (keys.background) {
    if (is_netcdf(file_of(keys.background)))
      keys.background.refuse("must be a .nd or .tvel file, or a CSV of layers");
    model.background = read_profile(file_of(keys.background), /*speed_unit=*/1, rules, domain);
  }
  const Profile* background = model.background ? &*model.background : nullptr;
  const auto layered = [&](Profile profile) {
    const std::optional<Sea> sea = take_sea(profile, rules, domain);
    rules.settle(profile.has_q() || (background != nullptr && background->has_q()),
                 profile.has_density() || (background != nullptr && background->has_density()));
    LayeredMedium::Given given;
    if (!keys.file && background == nullptr)
      given = given_layers({{0, model.constants}}, rules, Samples::Kind::constant);
    return Model{
        std::make_shared<LayeredMedium>(layers_of(profile, background, rules, domain), given), sea};
  };

  const fs::path path = keys.file && !keys.file.held ? file_of(keys.file) : fs::path();
  if (keys.file &&
      (keys.file.held || is_netcdf(path) || lower_case(path.extension().string()) == ".nc")) {
    add_netcdf(keys, domain, rules, model);
  } else {
    constexpr const char* kOther = "a model that is no NetCDF file";
    exclude(kOther, keys.variables);
    if (std::ranges::none_of(property_keys(keys), holds_dataset))
      exclude(kOther, keys.x_axis, keys.depth_units, keys.map_units);
    if (keys.file) {
      exclude("a model that varies with depth alone", keys.vp, keys.vs, keys.density, keys.qp,
              keys.qs, keys.crs, keys.shape, keys.spacing, keys.corner, keys.fastest_axis_first,
              keys.byte_order, keys.inline_byte, keys.crossline_byte);
      return layered(read_profile(path, speed_unit_of(keys), rules, domain));
    }
    if (!keys.vs && (rules.needs.vs || !keys.vp) && background == nullptr)
      keys.refuse(rules.needs.vs ? "needs a file, or vp, vs and density" : "needs a file, or vp");
  }
  add_properties(keys, domain, model);
  if (std::ranges::all_of(model.cubes, [](const auto& cube) { return cube == nullptr; }))
    return layered({{{0, model.constants, keys.place}}});
  rules.settle(model.cubes[3] || model.cubes[4] || model.constants.qs > 0 ||
                   model.constants.qp > 0 || (background != nullptr && background->has_q()),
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
  const auto gridded = std::make_shared<GriddedMedium>(std::move(model), domain, ranks);
  if (!gridded->bounds().lies_under_water) return {gridded};
  return {gridded, sea_in(gridded, domain, keys.place)};
}

}  // namespace starquake
