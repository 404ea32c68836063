#include "formats/case_mechanism.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string>

#include "formats/case_points.hpp"
#include "formats/time_function_file.hpp"

namespace starquake {
namespace {

TimeFunction read_time_function(const TomlTable& table) {
  if (!table.has("shape")) {  // a misspelt "shape" is better named than reported missing
    table.allow_only(
        {"shape", "sigma", "frequency", "duration", "corner_frequency", "file", "delay", "unit"});
  }
  const std::string shape =
      table.choice("shape", {"gaussian", "ricker", "triangle", "brune", "samples"});
  const auto finish = [&](const TimeFunction& function) {
    const bool unit_peak = table.has("unit") && table.choice("unit", {"peak"}) == "peak";
    return unit_peak ? function.with_unit_peak() : function;
  };
  if (shape == "samples") {
    table.allow_only({"shape", "file", "delay", "unit"});
    return finish(read_time_function_file(table.file("file")).delayed(table.number_or("delay", 0)));
  }
  const auto build = [&](const char* key, auto make, auto default_delay) {
    table.allow_only({"shape", key, "delay", "unit"});
    const double value = table.positive(key);
    const double delay = table.number_or("delay", default_delay(value));
    if (delay < 0) table.refuse("delay", fmt::format("= {:g} s must not be negative", delay));
    const TimeFunction function = make(value, delay);
    if (!std::isfinite(function.peak() + function.end() + function.bandwidth())) {
      table.refuse(key, fmt::format("= {:g} is out of range", value));
    }
    return finish(function);
  };
  const auto at_once = [](double) { return 0.0; };
  if (shape == "gaussian") {
    return build("sigma", TimeFunction::gaussian, [](double sigma) { return 5 * sigma; });
  }
  if (shape == "ricker") {
    return build("frequency", TimeFunction::ricker, [](double hertz) { return 1.5 / hertz; });
  }
  if (shape == "triangle") return build("duration", TimeFunction::triangle, at_once);
  return build("corner_frequency", TimeFunction::brune, at_once);
}

MomentTensor read_moment_tensor(const TomlTable& table) {
  table.allow_only({"xx", "yy", "zz", "xy", "xz", "yz"});
  const auto entry = [&](const char* key) { return table.number_or(key, 0); };
  return {entry("xx"), entry("yy"), entry("zz"), entry("xy"), entry("xz"), entry("yz")};
}

bool has_fault_plane(const TomlTable& table) {
  return table.has("strike") || table.has("dip") || table.has("rake") || table.has("moment") ||
         table.has("magnitude");
}

MomentTensor read_double_couple(const TomlTable& table) {
  const double strike = table.number("strike");
  const double dip = table.number("dip");
  const double rake = table.number("rake");
  if (dip < 0 || dip > 90) table.refuse("dip", fmt::format("= {:g} must be 0 to 90 degrees", dip));
  if (table.has("moment") == table.has("magnitude")) {
    table.refuse("", "needs either moment or magnitude, and not both");
  }
  if (table.has("moment")) return double_couple(strike, dip, rake, table.positive("moment"));
  const double magnitude = table.number("magnitude");
  if (std::abs(magnitude) > 15) {
    table.refuse("magnitude", fmt::format("= {:g} is no moment magnitude. For a moment in N m, "
                                          "use the key 'moment'.",
                                          magnitude));
  }
  return double_couple(strike, dip, rake, moment_of_magnitude(magnitude));
}

}  // namespace

Source timed_source(const TomlTable& table) {
  const TomlTable function = table.table("time_function");
  return {.time_function = read_time_function(function),
          .place = table.place("time_function"),
          .may_precede_zero = function.has("file")};
}

bool has_mechanism(const TomlTable& table) {
  return table.has("moment_tensor") || table.has("force") || table.has("pressure") ||
         has_fault_plane(table);
}

void require_kind_of_source(const TomlTable& table, const Scenario& scenario) {
  if (!scenario.is_acoustic()) {
    if (table.has("pressure")) table.refuse("pressure", "needs physics = \"acoustic\"");
    return;
  }
  for (const char* key :
       {"moment_tensor", "force", "strike", "dip", "rake", "moment", "magnitude"}) {
    if (table.has(key)) table.refuse(key, "needs physics = \"elastic\". In a fluid, use pressure.");
  }
  if (!table.has("pressure"))
    table.refuse("pressure",
                 "is missing: it gives an acoustic source its strength, as in pressure = 1");
}

Source read_unplaced_source(const TomlTable& table) {
  table.exclude({"event"}, "a source that has no file");
  const std::array kinds{table.has("moment_tensor"), table.has("force"), has_fault_plane(table),
                         table.has("pressure")};
  if (std::count(kinds.begin(), kinds.end(), true) != 1) {
    table.refuse("",
                 "needs exactly one of: moment_tensor; force; strike, dip and rake with a "
                 "moment or magnitude");
  }
  Source source = timed_source(table);
  if (table.has("pressure")) {
    source.pressure = table.number("pressure");
  } else if (has_fault_plane(table)) {
    source.moment = read_double_couple(table);
  } else if (table.has("force")) {
    source.force = read_vector(table, "force");
  } else {
    source.moment = read_moment_tensor(table.table("moment_tensor"));
  }
  return source;
}

}  // namespace starquake
