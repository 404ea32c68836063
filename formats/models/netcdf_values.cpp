#include "formats/models/netcdf_values.hpp"

#include <algorithm>

#include "formats/models/unit_rule.hpp"

namespace starquake {

Unpacker::Unpacker(const Dataset& file, int variable)
    : wrap_(file.unsigned_wrap(variable)), holes_(file.numbers(variable, "_FillValue")) {
  if (const auto fill = file.default_fill(variable); fill && holes_.empty() && wrap_ == 0)
    holes_.push_back(*fill);
  for (const double missing : file.numbers(variable, "missing_value"))
    holes_.insert(holes_.end(), {missing, UnitRule().as_float(missing)});
  for (const double scale : file.numbers(variable, "scale_factor")) scale_ = scale;
  for (const double offset : file.numbers(variable, "add_offset")) offset_ = offset;
}

void Unpacker::keep_to_valid_range(const Dataset& file, int variable) {
  for (const std::string_view attribute : {"valid_range", "valid_min", "valid_max"}) {
    const std::vector<double> limits = file.numbers(variable, attribute.data());
    // The limits of packed whole numbers are packed too, unless they are of the values' own type.
    const bool is_unpacked = file.is_finer_than_variable(variable, attribute.data());
    for (std::size_t n = 0; n < limits.size(); ++n) {
      const double limit = is_unpacked ? (limits[n] - offset_) / scale_ : unwrapped(limits[n]);
      const double rounding = 1e-7 * std::abs(limit);  // a limit may be a double beside floats
      if ((attribute == "valid_max" || n > 0) != (is_unpacked && scale_ < 0)) {
        most_ = limit + rounding;
      } else {
        least_ = limit - rounding;
      }
    }
  }
}

double Unpacker::operator()(double stored) const {
  const double number = unwrapped(stored);
  if (number < least_ || number > most_ || std::ranges::count(holes_, stored) > 0) return kMissing;
  return number * scale_ + offset_;
}

}  // namespace starquake
