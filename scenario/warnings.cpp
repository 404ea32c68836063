#include "scenario/warnings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace starquake {
namespace {

bool is_on_surface(const Scenario& scenario, const Vec3& at) {
  return scenario.boundaries.free_surface && std::abs(at[2]) < 1e-6 * scenario.domain.spacing;
}

void doubt_receivers(const Scenario& scenario, Warnings& warnings) {
  const Domain& domain = scenario.domain;
  const auto doubt = [&](const auto& applies, const auto& describe) {
    const auto is_doubted = [&](const Receiver& one) { return applies(one.position); };
    const auto first = std::ranges::find_if(scenario.receivers, is_doubted);
    if (first == scenario.receivers.end()) return;
    warnings.push_back(Place{domain.place.file}.describe(
        describe(*first, std::ranges::count_if(scenario.receivers, is_doubted))));
  };
  doubt(
      [&](const Vec3& at) { return scenario.output.is_pressure() && is_on_surface(scenario, at); },
      [](const Receiver& /*first*/, auto count) {
        return fmt::format(
            "the pressure is always 0 on the free surface, where {} of the receivers lie. Lower "
            "them, or set boundaries.top = \"absorbing\".",
            count);
      });
  doubt(
      [&](const Vec3& at) {
        return at[2] == 0 && !domain.outside_along(at) &&
               domain.burial_of(at) > domain.spacing / 10;
      },
      [&](const Receiver& first, auto count) {
        return fmt::format(
            "z = 0 is sea level, so '{}' lies {:.0f} m under the ground. {} of the receivers are "
            "buried like that. x and y alone put one on the ground.",
            first.name, domain.burial_of(first.position), count);
      });
  doubt(
      [&](const Vec3& at) {
        return scenario.output.has_hydrophones && !domain.outside_along(at) &&
               !domain.is_in_water(at);
      },
      [](const Receiver& first, auto count) {
        return fmt::format(
            "a hydrophone in the ground records zeros, and {} of the receivers lie there, such as "
            "'{}'. x and y alone put one on the seafloor.",
            count, first.name);
      });
  doubt(
      [&](const Vec3& at) {
        return scenario.output.is_strain() && !domain.outside_along(at) && !domain.is_in_solid(at);
      },
      [](const Receiver& first, auto count) {
        return fmt::format(
            "the strain is recorded only in the ground, so {} of the receivers record zeros, such "
            "as '{}'. x and y alone put one on the ground or the seafloor.",
            count, first.name);
      });
}

}  // namespace

bool is_too_sharp(const Source& source, double resolved) {
  const TimeFunction& g = source.time_function;
  return !g.is_smooth() && g.bandwidth() > resolved * (1 - 1e-9);
}

Warnings warnings_about(const Scenario& scenario) {
  Warnings warnings;
  // Each kind of doubt is told once, for the first source that raises it.
  const auto doubt = [&](const auto& applies, const auto& describe) {
    const auto first = std::find_if(scenario.sources.begin(), scenario.sources.end(), applies);
    if (first == scenario.sources.end()) return;
    const auto count = std::count_if(first, scenario.sources.end(), applies);
    warnings.push_back(first->place.describe(describe(*first)) +
                       (count > 1 ? fmt::format(" ({} sources in all)", count) : ""));
  };
  const auto band = [&](const Source& source) {
    return std::min(source.time_function.bandwidth(), scenario.lowpass.value_or(HUGE_VAL));
  };

  const double resolved = scenario.max_frequency();
  doubt(
      [&](const Source& source) {
        return scenario.has_default_lowpass &&
               is_too_sharp(source, scenario.lowpass.value_or(resolved));
      },
      [&](const Source&) {
        return fmt::format(
            "the source has energy above the {:.3g} Hz that the grid resolves, so all sources are "
            "low-pass filtered there. Filter data alike before you compare them. time.lowpass sets "
            "the corner, and false turns the filter off.",
            scenario.lowpass.value_or(resolved));
      });
  doubt([&](const Source& source) { return band(source) > resolved * (1 + 1e-9); },
        [&](const Source& source) {
          return fmt::format(
              "the source has energy up to {:.3g} Hz, above the {:.3g} Hz that the grid resolves, "
              "so its highest frequencies will be wrong. Lengthen the time function, set "
              "time.lowpass = \"auto\", or use a spacing of {:.3g} m.",
              band(source), resolved, scenario.domain.spacing * resolved / band(source));
        });
  const double kept = 0.4 / scenario.output_interval;
  doubt([&](const Source& source) { return std::min(band(source), resolved) > kept; },
        [&](const Source& source) {
          return fmt::format(
              "output.interval = {:g} s filters out a part of this source. Use at most {:.3g} s.",
              scenario.output_interval, 0.4 / std::min(band(source), resolved));
        });
  doubt(
      [](const Source& source) {
        const TimeFunction& g = source.time_function;
        return !source.may_precede_zero &&
               std::abs(g.integral(0)) > 1e-3 * g.peak() / g.bandwidth();
      },
      [](const Source&) {
        return "the time function has begun before t = 0, and that part is cut off. Increase "
               "its delay.";
      });
  doubt([&](const Source& source) { return source.begin() >= scenario.time_at(scenario.steps); },
        [](const Source&) { return "the source starts after the run has ended."; });
  doubt(
      [&](const Source& source) {
        return source.pressure != 0 && is_on_surface(scenario, source.position);
      },
      [](const Source&) {
        return "the source lies on the free surface, where it radiates nothing. Lower it, or set "
               "boundaries.top = \"absorbing\".";
      });
  doubt_receivers(scenario, warnings);

  if (scenario.receivers.empty() && scenario.output.snapshots.views.empty()) {
    warnings.push_back(Place{scenario.domain.place.file}.describe(
        "there is no [[receiver]], so there will be no seismograms."));
  }
  return warnings;
}

}  // namespace starquake
