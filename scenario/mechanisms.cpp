#include "scenario/mechanisms.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "scenario/expected_error.hpp"
#include "support/numerics/for_some.hpp"

namespace starquake {
namespace {

// What a chequerboard of two can serve. Its own pattern is 0.2% of the motion at that Q.
constexpr double kLeastQ = 50;
constexpr double kWidestBand = 1.3;
/// The misfit of a pulse under two mechanisms, for each factor e by which Q weakens its frequency.
constexpr double kErrorPerDecay = 0.03;
/// Their misfit in the near field, times Q.
constexpr double kNearError = 0.75;
/// Both are of no account below this, nor below this share of the grid's own error.
constexpr double kNegligible = 0.003;
constexpr double kShareOfGridError = 0.2;
/// Memory variables of 16 bits leave noise in the acceleration. It is at most this, times the
/// square of the cells that an S wave crosses in a source's sigma, over the Q at the source.
constexpr double kNoise = 1.3e-3;
constexpr double kMostNoise = 0.01;

bool would_be_noisy(const Scenario& scenario, const SourceBand& band) {
  constexpr std::size_t kMostSampled = 64;
  bool is_noisy = false;
  for_some(scenario.sources.size(), kMostSampled, [&](std::size_t n) {
    const Material rock = scenario.medium->at(scenario.sources[n].position);
    const double cells = rock.vs / (2 * std::numbers::pi * band.high * scenario.domain.spacing);
    if (kNoise * cells * cells > kMostNoise * std::min(rock.qs, rock.qp)) is_noisy = true;
  });
  return is_noisy;
}

bool two_will_do(const Scenario& scenario, const SourceBand& band) {
  const MediumBounds bounds = scenario.medium->bounds();
  const std::array<int, 3>& nodes = scenario.domain.nodes;
  // The slowest waves cross the whole domain at the lowest Q.
  const double kh = 2 * std::numbers::pi * band.high * scenario.domain.spacing / bounds.vs_min;
  const double radians = kh * std::hypot(nodes[0], nodes[1], nodes[2]);
  const double allowed = std::max(
      kNegligible, kShareOfGridError * radians * pulse_error(*scenario.physics->waves, kh));
  return bounds.q_min >= kLeastQ && band.high <= kWidestBand * band.low &&
         std::hypot(kNearError, kErrorPerDecay * radians / 2) / bounds.q_min <= allowed;
}

}  // namespace

void choose_attenuation(double reference_frequency, Scenario& scenario) {
  const SourceBand band = scenario.source_band();
  scenario.has_wide_relaxation = would_be_noisy(scenario, band);
  const int count = !scenario.has_wide_relaxation && two_will_do(scenario, band) ? 2 : 3;
  scenario.attenuation.emplace(reference_frequency, band,
                               Attenuation::frequencies_for(band, count));
}

// Q makes the fastest waves faster, the more so the higher its mechanisms reach. A step at the
// limit may have room only for those that end where the grid does.
void make_room_for_step(double step, Scenario& scenario) {
  if (!scenario.attenuation || step <= scenario.longest_time_step()) return;
  const double reference_frequency = scenario.attenuation->reference_frequency();
  const SourceBand band = scenario.source_band();
  Attenuation::Frequencies frequencies = Attenuation::frequencies_for(band);
  scenario.attenuation.emplace(reference_frequency, band, frequencies);
  while (step > scenario.longest_time_step() && frequencies.back() > scenario.max_frequency() / 2) {
    for (double& frequency : frequencies) frequency *= 0.9;
    scenario.attenuation.emplace(reference_frequency, band, frequencies);
  }
}

}  // namespace starquake
