#include "formats/srf_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "formats/location.hpp"
#include "support/text_lines.hpp"

namespace starquake {
namespace {

constexpr int kPointWords = 8 + 7;
constexpr double kLargest = 1e30;

bool begins_with(const TextLines& lines, std::string_view word) {
  return !lines.words().empty() && lower_case(lines.words().front()) == word;
}

void next_line(TextLines& lines, std::string_view wanted) {
  if (!lines.next()) lines.refuse(fmt::format("the file ends here, before {}", wanted));
}

double bounded(const TextLines& lines, std::size_t word, std::string_view what, double least,
               double most) {
  const double value = lines.number(word, what);
  if (value < least || value > most)
    lines.refuse(fmt::format("{} = {:g} must be from {:g} to {:g}", what, value, least, most));
  return value;
}

void read_slips(TextLines& lines, double interval, Subfault& point) {
  next_line(lines, "a point's rake and slips");
  if (lines.words().size() != 7)
    lines.refuse(
        fmt::format("a point's second line has rake and three pairs of slip and count, but this "
                    "one has {} values",
                    lines.words().size()));
  const Place place = lines.place();
  point.rake = lines.number(0, "rake");
  std::array<double, 3> slips{};
  std::array<int, 3> counts{};
  for (std::size_t n = 0; n < 3; ++n) {
    slips[n] = bounded(lines, 1 + 2 * n, "slip", -kLargest, kLargest) / 100;
    counts[n] = lines.count(2 + 2 * n, "the number of slip rates", 1);
  }

  std::size_t word = lines.words().size();
  for (std::size_t n = 0; n < 3; ++n) {
    // With a zero on both sides, the area is the sum that the format means.
    std::vector<float> rates(counts[n] + 2);
    for (int sample = 1; sample <= counts[n]; ++sample, ++word) {
      if (word == lines.words().size()) {
        next_line(lines, "a point's last slip rate");
        word = 0;
      }
      rates[sample] = static_cast<float>(bounded(lines, word, "slip rate", -kLargest, kLargest));
    }
    if (slips[n] == 0) continue;
    if (interval < 1e-9)
      throw InputError(point.place, fmt::format("dt = {:g} s must be positive", interval));
    const int skipped = rates[1] == 0 && counts[n] > 0 ? 1 : 0;
    rates.erase(rates.begin(), rates.begin() + skipped);
    const TimeFunction rate =
        TimeFunction::sampled(point.start + (skipped - 1) * interval, interval, std::move(rates));
    if (!(std::abs(rate.area()) > 1e-6 * rate.peak() * interval)) {
      throw InputError(place, fmt::format("a slip of {:g} cm has slip rates that add up to nothing",
                                          100 * slips[n]));
    }
    point.slips[n] = {slips[n], rate.scaled(1 / rate.area())};
  }
  if (word != lines.words().size())
    lines.refuse(fmt::format("there are more slip rates than line {} announces", place.line));
}

Subfault read_point(TextLines& lines) {
  // Some files of version 2.0 leave out vs and density, so the line itself decides.
  const std::size_t words = lines.words().size();
  if (words != 8 && words != 10)
    lines.refuse(fmt::format(
        "a point's first line has 8 values, or 10 with vs and density, but this one has {}",
        words));
  Subfault point{.location = checked_location(lines.number(1, "latitude"),
                                              lines.number(0, "longitude"), lines.place()),
                 .depth = 1e3 * lines.number(2, "depth"),
                 .strike = lines.number(3, "strike"),
                 .dip = lines.number(4, "dip"),
                 .area = 1e-4 * bounded(lines, 5, "area", 0, kLargest),
                 .start = bounded(lines, 6, "the start time", -1e8, 1e8),
                 .place = lines.place()};
  if (words == 10) {
    const double vs = lines.number(8, "vs");
    const double density = lines.number(9, "density");
    if (vs > 0 && density > 0) {  // -1 stands for unknown
      if (vs < 1e3 || vs > 2e6 || density > 20)
        lines.refuse(fmt::format(
            "vs = {:g} and density = {:g} do not look like the cm/s and g/cm^3 that are due", vs,
            density));
      point.rigidity = 0.1 * density * vs * vs;
    }
  }
  read_slips(lines, bounded(lines, 7, "dt", 0, 1e6), point);
  return point;
}

}  // namespace

bool is_srf(const std::filesystem::path& path) {
  if (lower_case(path.extension().string()) == ".srf") return true;
  TextLines lines(path);
  return lines.next() && lines.words().size() == 1 && lines.is_number(0);
}

std::vector<Subfault> read_srf(const std::filesystem::path& path, Warnings& warnings) {
  TextLines lines(path);
  do {
    next_line(lines, "the version of the format");
  } while (!lines.is_number(0) && !begins_with(lines, "plane") && !begins_with(lines, "points"));
  const double version = lines.number(0, "the version");
  if (version != 1 && version != 2)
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
      points.push_back(read_point(lines));
    }
  } while (lines.next());
  return points;
}

}  // namespace starquake
