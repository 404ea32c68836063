#include "support/units.hpp"

#include <string>

#include "support/text.hpp"

namespace starquake {
namespace {

struct Unit {
  Dimension dimension;
  double factor;
  std::string_view spellings;  // as plain() leaves them
};

constexpr double kFoot = 0.3048;

constexpr Unit kUnits[] = {
    {Dimension::none, 1, "1 none dimensionless"},
    {Dimension::length, 1, "m meter meters metre metres"},
    {Dimension::length, 1e3, "km kilometer kilometers kilometre kilometres"},
    {Dimension::length, kFoot, "ft feet foot"},
    {Dimension::speed, 1, "ms ms1 msec mps meterssecond metersecond meterspersecond"},
    {Dimension::speed, 1e3, "kms kms1 kmsec kmps kilometerssecond kilometerspersecond"},
    {Dimension::speed, kFoot, "fts fts1 ftsec"},
    {Dimension::density, 1, "kgm3"},
    {Dimension::density, 1e3, "gcm3 gcc gmcc gmcm3 mgm3 tm3 kgdm3"},
    {Dimension::angle, 1,
     "° deg degree degrees degreen degreesn degreee degreese degreenorth "
     "degreesnorth degreeeast degreeseast"},
    {Dimension::time, 1, "s sec second seconds"},
    {Dimension::time, 1e-3, "ms msec"},
};

std::string plain(std::string_view unit) {
  std::string text = lower_case(unit);
  constexpr std::string_view kCubed = "³";
  if (text.ends_with(kCubed)) text.replace(text.size() - kCubed.size(), kCubed.size(), "3");
  std::erase_if(text, [](char letter) {
    return std::string_view(" ./^*_-()[]").find(letter) != std::string_view::npos;
  });
  return text;
}

}  // namespace

std::optional<double> unit_factor(std::string_view unit, Dimension dimension) {
  const std::string text = plain(unit);
  if (text.empty()) return 1;
  for (const Unit& known : kUnits) {
    if (known.dimension == dimension && contains(split(known.spellings, ' '), text))
      return known.factor;
  }
  return std::nullopt;
}

}  // namespace starquake
