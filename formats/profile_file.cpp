#include "formats/profile_file.hpp"

#include <fmt/format.h>

#include "formats/properties.hpp"
#include "formats/unit_rule.hpp"
#include "support/text_lines.hpp"
#include "support/text_table.hpp"

namespace starquake {
namespace {

void append(Profile& profile, const Profile::Point& point) {
  if (profile.points.empty() && point.depth != 0) {
    throw InputError(
        point.place,
        fmt::format("the model begins at a depth of {:g} m, and must begin at 0", point.depth));
  }
  if (!profile.points.empty() && point.depth < profile.points.back().depth) {
    throw InputError(
        point.place,
        fmt::format("a depth of {:g} m follows one of {:g} m. List the model from the top down.",
                    point.depth, profile.points.back().depth));
  }
  if (!(point.depth < 1e9))
    throw InputError(point.place,
                     fmt::format("a depth of {:g} m is beyond any planet", point.depth));
  profile.points.push_back(point);
}

/// TauP's formats: rows of depth, vp, vs and perhaps density, Qp and Qs, in km, km/s and g/cm^3.
Profile read_taup(const std::filesystem::path& path, int title_lines) {
  TextLines lines(path);
  Profile profile;
  std::size_t columns = 0;
  while (lines.next()) {
    const std::size_t words = lines.words().size();
    const bool is_title =
        columns == 0 && (lines.numbers() < 3 || (lines.place().line <= title_lines &&
                                                 lines.numbers() < std::ssize(lines.words())));
    if (is_title || lines.numbers() == 0) continue;  // or the name of a discontinuity
    if (columns == 0 && words <= 1 + kProperties.size()) columns = words;
    if (words != columns) {
      lines.refuse(
          columns == 0
              ? fmt::format(
                    "this row has {} values, but there are only depth, vp, vs, density, qp and qs",
                    words)
              : fmt::format("this row has {} values, but those above have {}", words, columns));
    }
    Profile::Point point{1e3 * lines.number(0, "depth"), kNoMaterial, lines.place()};
    for (std::size_t n = 1; n < columns; ++n) {
      const Property& property = kProperties[n - 1];
      point.material.*property.value =
          lines.number(n, property.name()) * (property.dimension == Dimension::none ? 1 : 1e3);
    }
    append(profile, point);
  }
  if (profile.points.empty())
    throw InputError({path.string()}, "there is no row of depth, vp, vs and density");
  return profile;
}

Profile read_layer_table(const std::filesystem::path& path, bool in_km) {
  const Names tops{"top", "depth", "z", "topdepth", "depthtop", "ztop"};
  Names depths = tops;
  depths.emplace_back("thickness");
  const TextTable table(path, {{"vs", "vp"}, depths});
  const bool by_thickness = !table.find(tops, Dimension::length);
  const TextTable::Column depth =
      table.require(by_thickness ? Names{"thickness"} : tops, Dimension::length);
  const std::optional<TextTable::Column> vs = table.find({"vs", "vp"}, Dimension::speed);
  if (!depth.factor && table.rows() > 1 && vs->factor.value_or(in_km ? 1e3 : 1) == 1e3) {
    throw InputError(table.header_place(),
                     fmt::format("the speeds are in km/s, so '{0}' could be in km or m. Head it "
                                 "'{0} (km)' or '{0} (m)'.",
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
    Profile::Point point{top, kNoMaterial, table.place(row)};
    for (const Property& property : kProperties) {
      const std::optional<TextTable::Column> column =
          table.find(property.names(), property.dimension);
      if (!column || table.text(row, *column).empty()) continue;
      point.material.*property.value = UnitRule::assumed(
          property.dimension, in_km && !column->factor)(table.number(row, *column));
    }
    append(profile, point);
    if (by_thickness && row + 1 < table.rows()) top += table.number(row, depth);
  }
  return profile;
}

}  // namespace

Profile read_profile(const std::filesystem::path& path, bool in_km) {
  const std::string extension = lower_case(path.extension().string());
  if (extension == ".nd" || extension == ".tvel")
    return read_taup(path, extension == ".tvel" ? 2 : 0);
  return read_layer_table(path, in_km);
}

}  // namespace starquake
