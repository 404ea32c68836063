#include "scenario/time_function.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "support/numerics/hash.hpp"

namespace starquake {

/// A function of dimensionless time u, taken as zero outside [begin, end].
class TimeFunction::Shape {
 public:
  struct Figures {
    double begin;
    double end;
    double area;
    double bandwidth;       // cycles per unit of u
    double main_frequency;  // likewise; Polyline::find_main_frequency() defines it
    double peak = 1;
    double peak_at = 0;
    std::uint64_t samples_hash = 0;
  };

  virtual ~Shape() = default;

  [[nodiscard]] virtual double value(double u) const = 0;
  [[nodiscard]] virtual double integral(double u) const = 0;
  [[nodiscard]] virtual const Figures& figures() const = 0;
  [[nodiscard]] virtual std::vector<double> sample_places() const { return {}; }
};

namespace {

using std::numbers::e;
using std::numbers::pi;
using std::numbers::sqrt2;
using Shape = TimeFunction::Shape;

struct Formula {
  double (*value)(double u);
  double (*integral)(double u);
  Shape::Figures figures;
};

constexpr double kGaussianArea = sqrt2 / std::numbers::inv_sqrtpi;

constexpr Formula kGaussian{
    .value = [](double u) { return std::exp(-u * u / 2); },
    .integral = [](double u) { return kGaussianArea * std::erfc(-u / sqrt2) / 2; },
    .figures = {.begin = -8,
                .end = 8,
                .area = kGaussianArea,
                .bandwidth = 0.3704,
                .main_frequency = 0.5 / pi}};

constexpr Formula kRicker{
    .value = [](double u) { return (1 - 2 * u * u) * std::exp(-u * u); },
    .integral = [](double u) { return u * std::exp(-u * u); },
    .figures = {.begin = -6, .end = 6, .area = 0, .bandwidth = 0.7209, .main_frequency = 0.251}};

constexpr Formula kTriangle{
    .value = [](double u) { return 1 - std::abs(2 * u - 1); },
    .integral = [](double u) { return u < 0.5 ? u * u : 0.5 - (1 - u) * (1 - u); },
    .figures = {.begin = 0,
                .end = 1,
                .area = 0.5,
                .bandwidth = 3.1128,
                .main_frequency = 0.748,
                .peak_at = 0.5}};

constexpr Formula kBrune{.value = [](double u) { return u * std::exp(1 - u); },
                         .integral = [](double u) { return e * (1 - (1 + u) * std::exp(-u)); },
                         .figures = {.begin = 0,
                                     .end = 36,
                                     .area = e,
                                     .bandwidth = 1.1876,
                                     .main_frequency = 0.13,
                                     .peak_at = 1}};

template <const Formula& kFormula>
std::shared_ptr<const Shape> shape_of() {
  struct Analytic final : Shape {
    [[nodiscard]] double value(double u) const override { return kFormula.value(u); }
    [[nodiscard]] double integral(double u) const override { return kFormula.integral(u); }
    [[nodiscard]] const Figures& figures() const override { return kFormula.figures; }
  };
  static const std::shared_ptr<const Shape> shape = std::make_shared<Analytic>();
  return shape;
}

class Polyline final : public Shape {
 public:
  /// Without times, the values lie at u = 0, 1, 2 and so on.
  Polyline(std::vector<double> times, std::vector<float> values)
      : times_(std::move(times)), values_(std::move(values)), integrals_(values_.size()) {
    figures_ = {.begin = time(0),
                .end = time(values_.size() - 1),
                .peak = 0,
                .samples_hash = hash_floats(0, values_)};
    for (std::size_t n = 1; n < values_.size(); ++n) {
      integrals_[n] = integrals_[n - 1] + gap(n - 1) * (0.5 * values_[n - 1] + 0.5 * values_[n]);
    }
    const auto peak =
        std::ranges::max_element(values_, {}, [](float value) { return std::abs(value); });
    figures_.peak = std::abs(*peak);
    figures_.peak_at = time(peak - values_.begin());
    for (const double at : times_)
      figures_.samples_hash = hash_of(figures_.samples_hash, hash_rounded(at));
    figures_.area = integrals_.back();
    figures_.bandwidth = estimate_bandwidth();
    figures_.main_frequency = find_main_frequency();
  }

  [[nodiscard]] double value(double u) const override {
    const std::size_t n = piece_at(u);
    return values_[n] + (u - time(n)) * slope(n);
  }
  [[nodiscard]] double integral(double u) const override {
    const std::size_t n = piece_at(u);
    const double into = u - time(n);
    return integrals_[n] + into * (values_[n] + into * slope(n) / 2);
  }
  [[nodiscard]] const Figures& figures() const override { return figures_; }
  [[nodiscard]] std::vector<double> sample_places() const override {
    std::vector<double> places(values_.size());
    for (std::size_t n = 0; n < places.size(); ++n) places[n] = time(n);
    return places;
  }

 private:
  [[nodiscard]] double time(std::size_t n) const {
    return times_.empty() ? static_cast<double>(n) : times_[n];
  }
  [[nodiscard]] double gap(std::size_t n) const { return time(n + 1) - time(n); }
  [[nodiscard]] double slope(std::size_t n) const {
    return (1.0 * values_[n + 1] - values_[n]) / gap(n);
  }
  [[nodiscard]] std::size_t piece_at(double u) const {
    if (times_.empty()) return std::min(static_cast<std::size_t>(u), values_.size() - 2);
    return std::upper_bound(times_.begin() + 1, times_.end() - 1, u) - times_.begin() - 1;
  }

  /// From the mean and the spread of the squared frequency, weighted so as to be right for a
  /// Gaussian. A fault has too many functions for a transform of each.
  [[nodiscard]] double estimate_bandwidth() const {
    double energy = 0;
    double of_slope = 0;
    double of_curvature = 0;
    for (std::size_t n = 0; n + 1 < values_.size(); ++n) {
      const double a = values_[n];
      const double b = values_[n + 1];
      const double bend = slope(n) - (n > 0 ? slope(n - 1) : 0);
      energy += gap(n) * (a * a + a * b + b * b) / 3;
      of_slope += gap(n) * slope(n) * slope(n);
      of_curvature += bend * bend / gap(n);
    }
    if (energy == 0) return 0;
    const double mean = of_slope / energy;
    const double spread = std::sqrt(std::max(0.0, of_curvature / energy - mean * mean));
    // A jump J at an end leaves an energy of J^2 / (2 pi^2 f) above the frequency f.
    const double jumps = std::pow(values_.front(), 2) + std::pow(values_.back(), 2);
    return std::max(std::sqrt(mean + 6.95 * spread) / (2 * pi),
                    jumps / (2 * pi * pi * 1e-3 * energy));
  }

  /// From the energy of g over that of its integral, which counts from the nearer of its two ends.
  [[nodiscard]] double find_main_frequency() const {
    constexpr int kPerPiece = 4;
    constexpr double kForGaussian = 1.0986;
    double energy = 0;
    double of_integral = 0;
    for (std::size_t n = 0; n + 1 < values_.size(); ++n) {
      for (int part = 0; part < kPerPiece; ++part) {
        const double into = gap(n) * (part + 0.5) / kPerPiece;
        const double value = values_[n] + into * slope(n);
        const double so_far = integrals_[n] + into * (values_[n] + value) / 2;
        const double nearer = std::min(std::abs(so_far), std::abs(figures_.area - so_far));
        energy += gap(n) * value * value;
        of_integral += gap(n) * nearer * nearer;
      }
    }
    return of_integral > 0 ? std::sqrt(energy / of_integral) / (2 * pi * kForGaussian) : 0;
  }

  std::vector<double> times_;
  std::vector<float> values_;
  std::vector<double> integrals_;
  Figures figures_{};
};

}  // namespace

TimeFunction TimeFunction::gaussian(double sigma, double delay) {
  return {shape_of<kGaussian>(), sigma, delay, 1 / (sigma * kGaussian.figures.area)};
}

TimeFunction TimeFunction::ricker(double frequency, double delay) {
  return {shape_of<kRicker>(), 1 / (pi * frequency), delay, 1};
}

TimeFunction TimeFunction::triangle(double duration, double delay) {
  return {shape_of<kTriangle>(), duration, delay, 1 / (duration * kTriangle.figures.area)};
}

TimeFunction TimeFunction::brune(double corner_frequency, double delay) {
  const double width = 1 / (2 * pi * corner_frequency);
  return {shape_of<kBrune>(), width, delay, 1 / (width * kBrune.figures.area)};
}

TimeFunction TimeFunction::sampled(double start, double interval, std::vector<float> values) {
  return {std::make_shared<Polyline>(std::vector<double>(), std::move(values)), interval, start, 1};
}

TimeFunction TimeFunction::sampled(std::vector<double> times, std::vector<float> values) {
  return {std::make_shared<Polyline>(std::move(times), std::move(values)), 1, 0, 1};
}

TimeFunction TimeFunction::with_unit_peak() const {
  return {shape_, width_, delay_, 1 / shape_->figures().peak};
}

TimeFunction TimeFunction::scaled(double factor) const {
  return {shape_, width_, delay_, factor * height_};
}

TimeFunction TimeFunction::delayed(double seconds) const {
  return {shape_, width_, delay_ + seconds, height_};
}

std::uint64_t TimeFunction::fingerprint() const {
  return hash_rounded(begin(), end(), peak(), area()) + shape_->figures().samples_hash;
}

double TimeFunction::operator()(double time) const {
  const double u = (time - delay_) / width_;
  return u < shape_->figures().begin || u > shape_->figures().end ? 0 : height_ * shape_->value(u);
}

double TimeFunction::integral(double time) const {
  const Shape::Figures& figures = shape_->figures();
  return height_ * width_ *
         shape_->integral(std::clamp((time - delay_) / width_, figures.begin, figures.end));
}

std::vector<double> TimeFunction::sample_times() const {
  std::vector<double> times = shape_->sample_places();
  for (double& time : times) time = delay_ + width_ * time;
  return times;
}

bool TimeFunction::is_smooth() const {
  return shape_ == shape_of<kGaussian>() || shape_ == shape_of<kRicker>();
}

double TimeFunction::area() const { return height_ * width_ * shape_->figures().area; }
double TimeFunction::peak() const { return std::abs(height_) * shape_->figures().peak; }
double TimeFunction::begin() const { return delay_ + width_ * shape_->figures().begin; }
double TimeFunction::end() const { return delay_ + width_ * shape_->figures().end; }
double TimeFunction::bandwidth() const { return shape_->figures().bandwidth / width_; }
double TimeFunction::main_frequency() const { return shape_->figures().main_frequency / width_; }
double TimeFunction::peak_time() const { return delay_ + width_ * shape_->figures().peak_at; }

}  // namespace starquake
