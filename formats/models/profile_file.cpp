#include "formats/models/profile_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "formats/common/text_table.hpp"
#include "formats/models/properties.hpp"
#include "formats/models/unit_rule.hpp"

namespace starquake {
namespace {

void append(Profile& profile, const Profile::Point& point) {
  if (!profile.points.empty() && point.depth < profile.points.back().depth) {
    throw InputError(
        point.place,
        fmt::format("a depth of {:g} m follows one of {:g} m. List the model from the top down.",
                    point.depth, profile.points.back().depth));
  }
  if (!(std::abs(point.depth) < 1e9))
    throw InputError(point.place,
                     fmt::format("a depth of {:g} m is beyond any planet", point.depth));
  profile.points.push_back(point);
}

/// The columns of a table that give a material.
class MaterialColumns {
 public:
  MaterialColumns(const TextTable& table, double speed_unit) : table_(table) {
    for (std::size_t p = 0; p < kProperties.size(); ++p) {
      std::optional<TextTable::Column>& column = columns_[p];
      column = table.find(kProperties[p].names(), kProperties[p].dimension);
      if (!column || column->factor) continue;
      units_[p] = UnitRule::assumed(kProperties[p].dimension, speed_unit);
      column->is_small = units_[p].factor > 1 && units_[p].below == HUGE_VAL;
    }
  }

  /// Whether a speed is in another unit than m/s.
  [[nodiscard]] bool has_other_units() const {
    return std::ranges::any_of(std::array{0, 1}, [&](int p) {
      return columns_[p] && columns_[p]->factor.value_or(units_[p].factor) != 1;
    });
  }

  /// A value that is absent would be derived or left out, so no column may hold it unseen.
  void refuse_unknown(Names known, const MaterialRules& rules) const {
    for (const Property& property : kProperties) known = joined(known, property.names());
    const Names harmless = split(
        "bottom base depth to of layer unit n no nr number id index row order age porosity "
        "temperature pressure year",
        ' ');
    for (std::size_t p = 0; p < kProperties.size(); ++p) {
      if (!columns_[p] && kProperties[p].matters(rules))
        table_.refuse_unknown_columns(kProperties[p].name(), kProperties[p].dimension, known,
                                      harmless);
    }
  }

  [[nodiscard]] Material in_row(std::size_t row) const {
    Material material;
    for (std::size_t p = 0; p < kProperties.size(); ++p) {
      material.*kProperties[p].value =
          units_[p](table_.number_if_any(row, columns_[p]).value_or(kMissing));
    }
    return material;
  }

 private:
  const TextTable& table_;
  std::array<std::optional<TextTable::Column>, kProperties.size()> columns_;
  std::array<UnitRule, kProperties.size()> units_;
};

Profile read_taup(const std::filesystem::path& path, int title_lines) {
  const auto is_title_or_name = [&](const TextRows& row, bool has_begun) {
    if (has_begun) return row.numbers() == 0;
    if (row.place().line > title_lines) return row.numbers() < 3;
    return row.numbers() < 3 || !std::ranges::all_of(row.cells(), [](std::string_view cell) {
             return parse_typed_number(cell) || lower_case(cell) == "nan";
           });
  };
  const TextTable table(
      path, {},
      {{.headings = {"depth (km)", "vp (km/s)", "vs (km/s)", "density (g/cm3)", "qp", "qs"},
        .least = 3,
        .is_passed_over = is_title_or_name}});
  const TextTable::Column depth = table.require({"depth"}, Dimension::length);
  const MaterialColumns materials(table, 1);
  Profile profile;
  for (std::size_t row = 0; row < table.rows(); ++row)
    append(profile, {table.number(row, depth), materials.in_row(row), table.place(row)});
  return profile;
}

Profile read_layer_table(const std::filesystem::path& path, double speed_unit,
                         const MaterialRules& rules, const Domain& domain) {
  const Names tops =
      split("top depth z topdepth depthtop ztop depthtotop layertop topoflayer", ' ');
  const Names thicknesses{"thickness", "thick", "thk", "layerthickness", "h", "dz"};
  const Names depths = joined(tops, thicknesses);
  const TextTable table(path, {joined(kProperties[1].names(), kProperties[0].names()), depths});
  const bool by_thickness = !table.find(tops, Dimension::length);
  const TextTable::Column depth =
      table.require(by_thickness ? thicknesses : tops, Dimension::length);
  const MaterialColumns materials(table, speed_unit);
  materials.refuse_unknown(depths, rules);
  if (!depth.factor && table.rows() > 1 && materials.has_other_units()) {
    throw InputError(table.header_place(),
                     fmt::format("the speeds are not in m/s, so '{0}' could be in ft, km or m. "
                                 "Give it a unit, as in '{0} (km)'.",
                                 table.columns()[depth.index]));
  }

  Profile profile;
  double top = 0;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (!by_thickness) top = table.number(row, depth);
    if (row > 0) {
      const Profile::Point above = profile.points.back();
      if (top == above.depth)
        throw InputError(
            table.place(row),
            fmt::format("two layers begin at {:g} m. For gradients, use a .nd file.", top));
      append(profile, {top, above.material, top < above.depth ? table.place(row) : above.place});
    }
    append(profile, {top, materials.in_row(row), table.place(row)});
    if (by_thickness && row + 1 < table.rows()) top += table.number(row, depth);
  }
  if (!depth.factor) refuse_depths_in_km(profile, domain);
  return profile;
}

}  // namespace

Profile read_profile(const std::filesystem::path& path, double speed_unit,
                     const MaterialRules& rules, const Domain& domain) {
  const std::string extension = lower_case(path.extension().string());
  Profile profile = extension == ".nd" || extension == ".tvel"
                        ? read_taup(path, extension == ".tvel" ? 2 : 0)
                        : read_layer_table(path, speed_unit, rules, domain);
  if (const Profile::Point& first = profile.points.at(0);
      first.depth > 0 || (first.depth < 0 && !domain.terrain)) {
    throw InputError(first.place,
                     fmt::format("the model begins at a depth of {:g} m, and must begin at 0{}",
                                 first.depth, domain.terrain ? " or above" : ""));
  }
  return profile;
}

}  // namespace starquake
