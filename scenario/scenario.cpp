#include "scenario/scenario.hpp"

#include <cmath>

#include "support/numerics/filters.hpp"
#include "support/numerics/lagrange.hpp"

namespace starquake {

std::optional<int> Domain::outside_along(const Vec3& point) const {
  const double rounding = 1e-6 * spacing;
  for (int axis = 0; axis < 3; ++axis) {
    if (!(point[axis] >= corner[axis] - rounding && point[axis] <= end(axis) + rounding))
      return axis;
  }
  return std::nullopt;
}

double Domain::ground_at(const Vec3& point) const {
  return terrain ? terrain->ground.depth_at({point[0], point[1]}) : corner[2];
}

double Domain::surface_at(const Vec3& point) const {
  return has_water() ? std::min(0.0, ground_at(point)) : ground_at(point);
}

bool Domain::is_in_air(const Vec3& point) const {
  return point[2] < surface_at(point) - 1e-6 * spacing;
}

bool Domain::is_in_water(const Vec3& point) const {
  return has_water() && terrain->is_wet({point[0], point[1]}) && !is_in_air(point) &&
         point[2] <= ground_at(point) + 1e-6 * spacing;
}

bool Domain::is_in_solid(const Vec3& point) const {
  return point[2] >= ground_at(point) - 1e-6 * spacing;
}

int Scenario::zone_of(const Source& source) const {
  return source.pressure != 0 ? 0 : zoning.zone_at(source.position[2]);
}

std::optional<int> Scenario::zone_of(const Receiver& receiver) const {
  const Vec3& at = receiver.position;
  if (domain.outside_along(at) || domain.is_in_air(at)) return std::nullopt;
  if (output.has_hydrophones) return domain.is_in_water(at) ? std::optional(0) : std::nullopt;
  if (domain.is_in_solid(at)) return zoning.zone_at(at[2]);
  return output.is_strain() ? std::nullopt : std::optional(0);
}

int Scenario::tail_steps(double steps) {
  return 12 + static_cast<int>(std::ceil(3 * std::cbrt(std::min<double>(steps, kMaxSteps))));
}

double Scenario::onset() const {
  return sources.empty() ? 0 : std::min(0.0, hypocentre().begin() - ringing());
}

double Scenario::ringing() const { return lowpass ? kLowPassRinging / *lowpass : 0; }

void Scenario::set_duration(double seconds) {
  duration = seconds;
  const double lead = -onset() * (1 - 1e-12);
  lead_samples = static_cast<int>(std::ceil(lead / output_interval));
  lead_steps = static_cast<int>(std::ceil(lead / time_step));
  output_samples =
      lead_samples + static_cast<int>(std::floor(duration / output_interval * (1 + 1e-12))) + 1;
  // Step n yields velocities at (n + 1/2) dt, and the last sample needs a centred stencil.
  steps_in_duration = lead_steps + static_cast<int>(std::floor(duration / time_step - 0.5)) +
                      kLagrangePoints / 2 + 1;
  steps = steps_in_duration + tail_steps(steps_in_duration);
}

int Scenario::snapshot_step(int frame) const {
  const double steps_in = frame * output.snapshots.interval / time_step;
  return lead_steps + static_cast<int>(steps_in + (0.5 - physics->snapshot_offset) + 1e-6);
}

double Scenario::snapshot_time(int frame) const {
  return time_at(snapshot_step(frame) + physics->snapshot_offset);
}

double Scenario::slowest_speed() const {
  return std::min(physics->slow_speeds(medium->bounds()).least,
                  domain.has_water() ? domain.terrain->water->bounds().vp_min : HUGE_VAL);
}

double Scenario::max_frequency() const {
  return slowest_speed() / (physics->points_per_wavelength * domain.spacing);
}

SourceBand Scenario::source_band() const {
  // A sharp edge in the spectrum counts like a Gaussian pulse of two thirds its frequency.
  const double highest = std::min(max_frequency(), lowpass.value_or(HUGE_VAL)) / 1.5;
  const TimeFunction gaussian = TimeFunction::gaussian(1, 0);
  SourceBand band{highest, 0};
  for (const Source& source : sources) {
    const TimeFunction& g = source.time_function;
    if (g.main_frequency() == 0) continue;
    band.low = std::min(band.low, g.main_frequency());
    band.high =
        std::max(band.high, g.bandwidth() * gaussian.main_frequency() / gaussian.bandwidth());
  }
  band.high = std::clamp(band.high, band.low, highest);
  return band;
}

double Scenario::moment() const {
  double sum = 0;
  for (auto source = sources.begin(); source != sources.end();) {
    MomentTensor released;
    do {
      released.add(source->moment, source->time_function.area());
    } while (++source != sources.end() && source->joins_previous);
    sum += released.scalar_moment();
  }
  return sum;
}

std::size_t Scenario::source_points() const {
  return still_points + std::count_if(sources.begin(), sources.end(),
                                      [](const Source& source) { return !source.joins_previous; });
}

const Source& Scenario::hypocentre() const {
  return *std::min_element(sources.begin(), sources.end(),
                           [](const Source& a, const Source& b) { return a.begin() < b.begin(); });
}

double default_output_interval(double time_step) {
  const double microseconds = std::floor(time_step * 1e6 * (1 + 1e-12));
  return microseconds >= 1 ? microseconds / 1e6 : time_step;
}

}  // namespace starquake
