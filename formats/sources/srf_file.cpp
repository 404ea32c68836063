#include "formats/sources/srf_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "formats/common/location.hpp"
#include "formats/sources/event.hpp"

namespace starquake {
namespace {

constexpr int kPointWords = 8 + 7;
constexpr double kLargest = 1e30;

bool begins_with(const TextRows& lines, std::string_view word) {
  return !lines.cells().empty() && lower_case(lines.cells().front()) == word;
}

void next_line(TextRows& lines, std::string_view wanted) {
  if (!lines.next()) lines.refuse(fmt::format("the file ends here, before {}", wanted));
}

/// One direction's slip in cm, and its rates in cm/s with a zero on both sides. Their area is then
/// the sum that the format means.
struct Component {
  double slip = 0;
  std::vector<float> rates;

  [[nodiscard]] bool has_rates() const {
    return std::ranges::any_of(rates, [](float rate) { return rate != 0; });
  }
};

std::array<Component, 3> read_components(TextRows& lines) {
  const Place place = lines.place();
  std::array<Component, 3> components;
  for (std::size_t n = 0; n < 3; ++n) {
    components[n].slip = number_at(place, "slip", lines.cells()[1 + 2 * n], -kLargest, kLargest);
    components[n].rates.resize(lines.count(2 + 2 * n, "the number of slip rates", 1) + 2);
  }
  std::size_t cell = lines.cells().size();
  for (Component& component : components) {
    for (std::size_t sample = 1; sample + 1 < component.rates.size(); ++sample, ++cell) {
      if (cell == lines.cells().size()) {
        next_line(lines, "a point's last slip rate");
        cell = 0;
      }
      const double rate = lines.number(cell, "slip rate");
      if (std::abs(rate) > kLargest)
        lines.refuse(fmt::format("slip rate = {:g} is too large", rate));
      component.rates[sample] = static_cast<float>(rate);
    }
  }
  if (cell != lines.cells().size())
    lines.refuse(fmt::format("there are more slip rates than line {} announces", place.line));
  return components;
}

std::optional<Subfault::Slip> slip_of(Component component, double start, double interval,
                                      const Place& place) {
  constexpr double kRounding = 0.011;  // cm; files have two decimals
  constexpr double kLeeway = 0.1;      // as where a rate's tail is cut off
  const double slip = component.slip;
  std::vector<float>& rates = component.rates;
  double path = 0;
  for (const float rate : rates) path += interval * std::abs(rate);
  const int skipped = rates[1] == 0 && rates.size() > 2 ? 1 : 0;
  rates.erase(rates.begin(), rates.begin() + skipped);
  const TimeFunction rate =
      TimeFunction::sampled(start + (skipped - 1) * interval, interval, std::move(rates));
  const double net = rate.area();
  const auto agrees = [&](double sum) {
    return std::abs(sum - slip) <= kLeeway * path + kRounding;
  };
  // Some writers give the length of the path where a slip turns back.
  if (!agrees(net) && !agrees(path)) {
    throw InputError(
        place,
        fmt::format("the slip is {:g} cm, but its rates add up to {:.4g} cm, which is {:.3g} "
                    "times that. Slips are due in cm, rates in cm/s and dt in s.",
                    slip, net, slip != 0 ? net / slip : HUGE_VAL));
  }
  if (path == 0) return std::nullopt;
  // Scaling a slip that turns back would scale its swing by the rounding of what remains.
  if (slip * net > 0 && agrees(net) && std::abs(net) > 0.8 * path)
    return Subfault::Slip{slip / 100, rate.scaled(1 / net)};
  return Subfault::Slip{path / 100, rate.scaled(1 / path)};
}

void read_rock(const Names& cells, Subfault& point) {
  // Some files of version 2.0 leave out vs and density, or write -1 for them.
  if (cells.size() < 10 || lower_case(cells[8]) == "nan") return;
  const double vs = number_at(point.place, "vs", cells[8]);
  const double density = number_at(point.place, "density", cells[9]);
  if (vs <= 0 || density <= 0) return;
  if (vs < 1e3 || vs > 2e6 || density < 0.5 || density > 20) {
    throw InputError(
        point.place,
        fmt::format(
            "vs = {:g} and density = {:g} do not look like the cm/s and g/cm^3 that are due", vs,
            density));
  }
  point.vs = vs / 100;
  point.rigidity = 0.1 * density * vs * vs;
}

Subfault read_point(TextRows& lines, SlipRates use) {
  const Names first = lines.cells();
  Subfault point{.place = lines.place()};
  if (first.size() != 8 && first.size() != 10)
    lines.refuse(fmt::format(
        "a point's first line has 8 values, or 10 with vs and density, but this one has {}",
        first.size()));
  next_line(lines, "a point's rake and slips");
  if (lines.cells().size() != 7)
    lines.refuse(
        fmt::format("a point's second line has rake and three pairs of slip and count, but this "
                    "one has {} values",
                    lines.cells().size()));
  const Place second = lines.place();
  const std::string_view rake = lines.cells()[0];
  std::array<Component, 3> components = read_components(lines);
  const auto moves = [&](const Component& one) {
    return one.slip != 0 || (use == SlipRates::used && one.has_rates());
  };
  // Where the rupture never arrives, writers put anything for its time.
  if (std::ranges::none_of(components, moves)) return point;

  const auto number = [&](std::size_t cell, const char* what, double least = -kLargest,
                          double most = kLargest) {
    return number_at(point.place, what, first[cell], least, most);
  };
  point.location = checked_location(number(1, "latitude"), number(0, "longitude"), point.place);
  point.depth = 1e3 * number(2, "depth");
  point.strike = number(3, "strike");
  point.dip = number(4, "dip");
  point.rake = number_at(second, "rake", rake);
  point.area = 1e-4 * number(5, "area", 0);
  point.start = number(6, "the start time", -kLongestTime, kLongestTime);
  read_rock(first, point);
  for (std::size_t n = 0; n < components.size(); ++n) {
    if (!moves(components[n])) continue;
    point.slips[n] =
        use == SlipRates::used
            ? slip_of(std::move(components[n]), point.start, number(7, "dt", 1e-9, 1e6), second)
            : Subfault::Slip{components[n].slip / 100, TimeFunction::triangle(1, point.start)};
  }
  return point;
}

}  // namespace

bool begins_srf_block(const TextRows& lines) {
  return (begins_with(lines, "plane") || begins_with(lines, "points")) && lines.is_number(1);
}

std::vector<Subfault> read_srf(TextRows& lines, SlipRates use, Warnings& warnings) {
  do {
    next_line(lines, "the version of the format");
  } while (!lines.is_number(0) && !begins_srf_block(lines));
  if (const double version = lines.is_number(0) ? lines.number(0, "the version") : 1;
      version != 1 && version != 2)
    lines.refuse(fmt::format("version {:g} of SRF cannot be read; 1.0 and 2.0 can", version));
  while (!begins_with(lines, "points"))
    next_line(lines, "any POINTS");  // the planes only summarise them

  std::vector<Subfault> points;
  do {
    if (!begins_with(lines, "points")) {
      const Place place = lines.place();
      if (lines.next())
        throw InputError(place, "there are more points than the last POINTS announces");
      warnings.push_back(
          place.describe("this last line is no whole point, and is ignored: the points that POINTS "
                         "announces end above it."));
      break;
    }
    const int count = lines.count(1, "POINTS", kPointWords);
    const std::string missing =
        fmt::format("the last of the {} points that line {} announces", count, lines.place().line);
    for (int n = 0; n < count; ++n) {
      next_line(lines, missing);
      if (begins_with(lines, "points")) lines.refuse("this block begins before " + missing);
      points.push_back(read_point(lines, use));
    }
  } while (lines.next());
  return points;
}

}  // namespace starquake
