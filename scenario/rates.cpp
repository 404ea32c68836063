#include "scenario/rates.hpp"

#include <algorithm>
#include <cmath>

namespace starquake {
namespace {

double octaves(double a, double b) { return std::abs(std::log2(a / b)); }

template <class Samples>
auto& nearest(Samples& samples, double points) {
  return *std::min_element(samples.begin(), samples.end(), [&](const auto& a, const auto& b) {
    return octaves(a.points, points) < octaves(b.points, points);
  });
}

}  // namespace

double Curve::at(double points) const { return nearest(samples, points).rate; }

void Curve::refresh(const Sample& measured) {
  Sample& known = nearest(samples, measured.points);
  if (octaves(known.points, measured.points) < 1) {
    known.rate = std::sqrt(known.rate * measured.rate);
  } else {
    samples.push_back(measured);
  }
}

double Rates::per_core(int cpus, int cores, double points) const {
  // Cores share the memory's bandwidth, so together they reach no more than all of them do.
  const double shared = all_cores.at(points) / cpus;
  return cpus >= cores && cores > 1 ? shared
                                    : std::min(one_core.at(points), cpus == 1 ? HUGE_VAL : shared);
}

Rates typical_rates(int cores, int gpus) {
  const auto flat = [](double rate) { return Curve{{{1e7, rate}}}; };
  return {.one_core = flat(1.5e8),
          .all_cores = flat(1e8 * cores),
          .gpus = std::vector<GpuRates>(gpus, {flat(1e10), 15e-6, 2e10}),
          .disk_bytes_per_second = 1e9};
}

}  // namespace starquake
