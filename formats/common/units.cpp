#include "formats/common/units.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <udunits2.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <memory>
#include <mutex>
#include <string>

#include "support/error.hpp"
#include "support/text/text.hpp"

namespace starquake {
namespace {

struct Shorthand {
  Dimension dimension;
  double factor;
  std::string_view spellings;  // as plain() leaves them
};

/// As people write units in headings, with any case and any marks between the letters.
constexpr Shorthand kShorthands[] = {
    {Dimension::none, 1, "1 none dimensionless"},
    {Dimension::length, 1, "m masl mamsl metersabovesealevel"},
    {Dimension::length, 1e3, "km"},
    {Dimension::length, kFoot, "ft"},
    {Dimension::speed, 1, "ms ms1 msec mps meterssecond metersecond meterspersecond"},
    {Dimension::speed, 1e3, "kms kms1 kmsec kmps kilometerssecond kilometerspersecond"},
    {Dimension::speed, kFoot, "fts fts1 ftsec fps"},
    {Dimension::density, 1, "kgm3"},
    {Dimension::density, 1e3, "gcm3 gcc gmcc gmcm3 mgm3 tm3 kgdm3"},
    {Dimension::angle, 1,
     "° °n °e deg degn dege dd degree degrees degreen degreesn degreee degreese degreenorth "
     "degreesnorth degreeeast degreeseast decimaldegrees"},
    {Dimension::time, 1, "s"},
    {Dimension::time, 1e-3, "ms"},
};

std::string plain(std::string_view unit) {
  std::string text = lower_case(unit);
  constexpr std::string_view kCubed = "³";
  if (text.ends_with(kCubed)) text.replace(text.size() - kCubed.size(), kCubed.size(), "3");
  std::erase_if(text, [](char letter) {
    return std::string_view(" ./^*_-").find(letter) != std::string_view::npos;
  });
  return text;
}

template <class Object, void (*kFree)(Object*)>
using Owned = std::unique_ptr<Object, std::integral_constant<decltype(kFree), kFree>>;

Owned<ut_system, ut_free_system> load_units() {
  ut_set_error_message_handler(ut_ignore);
  // A bundle carries the definitions beside the library.
  Dl_info library{};
  dladdr(reinterpret_cast<void*>(&ut_read_xml), &library);
  const auto carried =
      std::filesystem::path(library.dli_fname).parent_path() / "../share/udunits/udunits2.xml";
  ut_system* system = ut_read_xml(exists(carried) ? carried.c_str() : nullptr);
  if (system == nullptr)
    throw InputError("UDUNITS cannot read its definitions. Set UDUNITS2_XML_PATH to their file.");
  return Owned<ut_system, ut_free_system>(system);
}

std::optional<double> by_udunits(const std::string& text, Dimension dimension) {
  constexpr std::array kTargets{"1", "m", "m/s", "kg/m3", "arc_degree", "s"};
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  static const auto system = load_units();
  using Unit = Owned<ut_unit, ut_free>;
  const Unit from(ut_parse(system.get(), text.c_str(), UT_UTF8));
  const Unit to(ut_parse(system.get(), kTargets[static_cast<int>(dimension)], UT_UTF8));
  const Owned<cv_converter, cv_free> converter(from ? ut_get_converter(from.get(), to.get())
                                                    : nullptr);
  if (!converter) return std::nullopt;
  // It also converts a slowness into a speed, and scales that have an offset.
  const double factor = cv_convert_double(converter.get(), 1);
  if (cv_convert_double(converter.get(), 2) != 2 * factor) return std::nullopt;
  return parse_number(fmt::format("{:.13g}", factor));  // without the rounding of its powers
}

}  // namespace

std::optional<double> unit_factor(std::string_view unit, Dimension dimension) {
  constexpr std::size_t kLongest = 80;
  unit = trim(unit);
  const std::string text = plain(unit);
  if (text.empty()) return 1;
  for (const Shorthand& known : kShorthands) {
    if (known.dimension == dimension && contains(split(known.spellings, ' '), text))
      return known.factor;
  }
  // To UDUNITS a number, or a percentage, is an angle in radians.
  const bool may_be_angle =
      text.find("deg") != std::string::npos || text.starts_with("rad") || text.starts_with("arc");
  if (unit.size() > kLongest || parse_number(unit) ||
      (dimension == Dimension::angle && !may_be_angle))
    return std::nullopt;
  const std::optional<double> factor = by_udunits(std::string(unit), dimension);
  return factor ? factor : by_udunits(lower_case(unit), dimension);
}

std::optional<double> read_unit(const Text& key, Dimension dimension) {
  if (!key) return std::nullopt;
  if (const std::optional<double> factor = unit_factor(*key, dimension)) return factor;
  key.refuse(fmt::format(R"(= "{0}" is unknown. Use a unit such as "m{1}", "km{1}" or "ft{1}".)",
                         *key, dimension == Dimension::speed ? "/s" : ""));
}

bool is_unit(std::string_view text) {
  using enum Dimension;
  return !plain(text).empty() &&
         std::ranges::any_of(std::array{length, speed, density, angle, time},
                             [&](Dimension one) { return unit_factor(text, one).has_value(); });
}

}  // namespace starquake
