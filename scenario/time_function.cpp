#include "scenario/time_function.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace starquake {

/// A function of dimensionless time u, taken as zero outside [begin, end].
struct TimeFunction::Shape {
  double (*value)(double u);
  double (*integral)(double u);
  double begin;
  double end;
  double area;
  double bandwidth;  // cycles per unit of u
};

namespace {

using std::numbers::e;
using std::numbers::pi;
using std::numbers::sqrt2;

constexpr double kGaussianArea = sqrt2 / std::numbers::inv_sqrtpi;

constexpr TimeFunction::Shape kGaussian{
    .value = [](double u) { return std::exp(-u * u / 2); },
    .integral = [](double u) { return kGaussianArea * std::erfc(-u / sqrt2) / 2; },
    .begin = -8,
    .end = 8,
    .area = kGaussianArea,
    .bandwidth = 0.3704};

constexpr TimeFunction::Shape kRicker{
    .value = [](double u) { return (1 - 2 * u * u) * std::exp(-u * u); },
    .integral = [](double u) { return u * std::exp(-u * u); },
    .begin = -6,
    .end = 6,
    .area = 0,
    .bandwidth = 0.7209};

constexpr TimeFunction::Shape kTriangle{
    .value = [](double u) { return 1 - std::abs(2 * u - 1); },
    .integral = [](double u) { return u < 0.5 ? u * u : 0.5 - (1 - u) * (1 - u); },
    .begin = 0,
    .end = 1,
    .area = 0.5,
    .bandwidth = 3.1128};

constexpr TimeFunction::Shape kBrune{
    .value = [](double u) { return u * std::exp(1 - u); },
    .integral = [](double u) { return e * (1 - (1 + u) * std::exp(-u)); },
    .begin = 0,
    .end = 36,
    .area = e,
    .bandwidth = 1.1876};

}  // namespace

TimeFunction TimeFunction::gaussian(double sigma, double delay) {
  return {kGaussian, sigma, delay, 1 / (sigma * kGaussian.area)};
}

TimeFunction TimeFunction::ricker(double frequency, double delay) {
  return {kRicker, 1 / (pi * frequency), delay, 1};
}

TimeFunction TimeFunction::triangle(double duration, double delay) {
  return {kTriangle, duration, delay, 1 / (duration * kTriangle.area)};
}

TimeFunction TimeFunction::brune(double corner_frequency, double delay) {
  const double width = 1 / (2 * pi * corner_frequency);
  return {kBrune, width, delay, 1 / (width * kBrune.area)};
}

TimeFunction TimeFunction::with_unit_peak() const { return {*shape_, width_, delay_, 1}; }

double TimeFunction::operator()(double time) const {
  const double u = (time - delay_) / width_;
  return u < shape_->begin || u > shape_->end ? 0 : height_ * shape_->value(u);
}

double TimeFunction::integral(double time) const {
  const double u = std::clamp((time - delay_) / width_, shape_->begin, shape_->end);
  return height_ * width_ * shape_->integral(u);
}

double TimeFunction::area() const { return height_ * width_ * shape_->area; }
double TimeFunction::peak() const { return height_; }
double TimeFunction::begin() const { return delay_ + width_ * shape_->begin; }
double TimeFunction::end() const { return delay_ + width_ * shape_->end; }
double TimeFunction::bandwidth() const { return shape_->bandwidth / width_; }

}  // namespace starquake
