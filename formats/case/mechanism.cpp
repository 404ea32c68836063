#include "formats/case/mechanism.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "formats/case/physics.hpp"
#include "formats/sources/time_function_file.hpp"

namespace starquake {
namespace {

TimeFunction read_shape(const TimeFunctionKeys& keys) {
  const Names shapes{"gaussian", "ricker", "triangle", "brune", "samples"};
  const std::string_view shape = choice(keys.shape, shapes);
  const std::array<const Entry*, 5> parameters{&keys.sigma, &keys.frequency, &keys.duration,
                                               &keys.corner_frequency, &keys.file};
  for (std::size_t n = 0; n < shapes.size(); ++n) {
    if (shapes[n] != shape) exclude(fmt::format("shape = \"{}\"", shape), *parameters[n]);
  }
  if (shape == "samples") {
    return (keys.file.held ? read_time_function(*open_dataset(keys.file))
                           : read_time_function_file(file_of(keys.file)))
        .delayed(keys.delay.value_or(0));
  }
  const auto build = [&](const Number& key, auto make, auto default_delay) {
    const double value = positive(key);
    const double delay = keys.delay.value_or(default_delay(value));
    if (delay < 0) keys.delay.refuse(fmt::format("= {:g} s must not be negative", delay));
    TimeFunction function = make(value, delay);
    if (!std::isfinite(function.peak() + function.end() + function.bandwidth()))
      key.refuse(fmt::format("= {:g} is out of range", value));
    return function;
  };
  const auto at_once = [](double) { return 0.0; };
  if (shape == "gaussian")
    return build(keys.sigma, TimeFunction::gaussian, [](double sigma) { return 5 * sigma; });
  if (shape == "ricker")
    return build(keys.frequency, TimeFunction::ricker, [](double hertz) { return 1.5 / hertz; });
  if (shape == "triangle") return build(keys.duration, TimeFunction::triangle, at_once);
  return build(keys.corner_frequency, TimeFunction::brune, at_once);
}

MomentTensor read_moment_tensor(const MomentTensorKeys& m) {
  if (count_given(m.rr, m.tt, m.pp, m.rt, m.rp, m.tp) == 0)
    return {m.xx.value, m.yy.value, m.zz.value, m.xy.value, m.xz.value, m.yz.value};
  exclude("rr, tt, pp, rt, rp and tp", m.xx, m.yy, m.zz, m.xy, m.xz, m.yz);
  return from_spherical({m.rr.value, m.tt.value, m.pp.value, m.rt.value, m.rp.value, m.tp.value});
}

bool has_fault_plane(const SourceKeys& keys) {
  return count_given(keys.strike, keys.dip, keys.rake, keys.moment, keys.magnitude) > 0;
}

MomentTensor read_double_couple(const SourceKeys& keys) {
  const double strike = *keys.strike;
  const double dip = *keys.dip;
  const double rake = *keys.rake;
  if (dip < 0 || dip > 90) keys.dip.refuse(fmt::format("= {:g} must be 0 to 90 degrees", dip));
  if (count_given(keys.moment, keys.magnitude) != 1)
    keys.refuse("needs either moment or magnitude, and not both");
  if (keys.moment) return double_couple(strike, dip, rake, positive(keys.moment));
  if (std::abs(*keys.magnitude) > 15) {
    keys.magnitude.refuse(
        fmt::format("= {:g} is no moment magnitude. For a moment in N m, use the key 'moment'.",
                    *keys.magnitude));
  }
  return double_couple(strike, dip, rake, moment_of_magnitude(*keys.magnitude));
}

}  // namespace

Source timed_source(const SourceKeys& keys) {
  const TimeFunctionKeys& function = keys.time_function;
  function.require();
  const TimeFunction g = read_shape(function);
  const bool has_unit_peak = function.unit && choice(function.unit, {"peak"}) == "peak";
  return {.time_function = has_unit_peak ? g.with_unit_peak() : g,
          .place = function.place,
          .may_precede_zero = function.file.is_given};
}

bool has_mechanism(const SourceKeys& keys) {
  return keys.moment_tensor || keys.force || keys.pressure || has_fault_plane(keys);
}

void require_kind_of_source(const SourceKeys& keys, const Scenario& scenario) {
  const bool takes_pressure = scenario.physics->waves->has_pressure_sources;
  const auto is_other = [&](const Physics& physics) {
    return physics.waves->has_pressure_sources != takes_pressure;
  };
  if (!takes_pressure) {
    if (keys.pressure && !scenario.domain.has_water())
      keys.pressure.refuse(needs_physics(is_other) + ", or a sea over the solid");
    return;
  }
  for (const Entry* key :
       std::initializer_list<const Entry*>{&keys.moment_tensor, &keys.force, &keys.strike,
                                           &keys.dip, &keys.rake, &keys.moment, &keys.magnitude}) {
    if (*key) key->refuse(needs_physics(is_other) + ". In a fluid, use pressure.");
  }
  if (!keys.pressure)
    keys.pressure.refuse("is missing: it gives the source its strength, as in pressure = 1");
}

Source read_unplaced_source(const SourceKeys& keys) {
  exclude("a source that has no file", keys.event);
  if (count_given(keys.moment_tensor, keys.force, has_fault_plane(keys), keys.pressure) != 1) {
    keys.refuse(
        "needs exactly one of: moment_tensor; force; strike, dip and rake with a moment or "
        "magnitude; in water, pressure");
  }
  Source source = timed_source(keys);
  source.pressure = keys.pressure.value;
  source.force = keys.force.value;
  source.moment =
      has_fault_plane(keys) ? read_double_couple(keys) : read_moment_tensor(keys.moment_tensor);
  return source;
}

Source placed(Source source, const Vec3& position, const Frame& frame, bool is_geographic) {
  source.position = position;
  if (!is_geographic) return source;
  const double azimuth = frame.azimuth_at({position[0], position[1]});
  const auto [x, y] = to_north_east({source.force[0], source.force[1]}, -azimuth);
  source.force = {x, y, source.force[2]};
  source.moment = source.moment.turned_to(azimuth);
  return source;
}

void refuse_depth_in_km(const Source& source, const Domain& domain, const Place& place) {
  constexpr double kStressDrop = 3e6;  // Pa
  constexpr double kCrust = 50;        // km
  const auto [x, y, depth] = source.position;
  if (depth <= 0 || depth > std::max(kCrust, domain.end(2) / 1e3)) return;
  MomentTensor shear = source.moment;  // an explosion may well be shallow
  shear.add({.xx = 1, .yy = 1, .zz = 1}, -(shear.xx + shear.yy + shear.zz) / 3);
  const double radius = std::cbrt(7 * shear.scalar_moment() / (16 * kStressDrop));
  if (radius < 4 * depth) return;
  throw InputError(
      place, fmt::format("a depth of {0:g} m looks like km: an earthquake of this moment is some "
                         "{1:.2g} m across. Give it in m, as {2:g}. If it is meant, use position = "
                         "[{3:.1f}, {4:.1f}, {0:g}].",
                         depth, 2 * radius, 1e3 * depth, x, y));
}

}  // namespace starquake
