#include "formats/sources/ndk_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <regex>

#include "formats/common/location.hpp"

namespace starquake {
namespace {

constexpr std::size_t kLongestLine = 400;

/// The date and the time on an event's first line.
std::optional<Instant> origin_in(const TextRows& lines) {
  const Names& cells = lines.cells();
  for (std::size_t n = 0; n + 1 < std::min<std::size_t>(cells.size(), 3); ++n) {
    if (const auto origin = parse_instant(fmt::format("{} {}", cells[n], cells[n + 1])))
      return origin;
  }
  return std::nullopt;
}

/// The numbers of a line, which touch where one fills its columns. Each has a fixed number of
/// decimals, and that tells where it ends.
std::vector<double> numbers_in(const TextRows& lines, const std::vector<int>& decimals) {
  std::vector<double> numbers;
  for (std::size_t cell = 0; cell < lines.cells().size(); ++cell) {
    std::string_view rest = lines.cells()[cell];
    if (cell == 0) rest.remove_prefix(rest.find(':') + 1);
    while (!rest.empty() && numbers.size() < decimals.size()) {
      const int own = decimals[numbers.size()];
      const std::size_t length =
          parse_typed_number(rest) && (own > 0 || rest.size() <= 2) ? rest.size()
          : own == 0                                                ? 2
                     : std::min(rest.find_first_of(".,"), rest.size()) + 1 + own;
      numbers.push_back(number_at(lines.place(), "a value", rest.substr(0, length), -1e6, 1e6));
      rest.remove_prefix(std::min(length, rest.size()));
    }
  }
  if (numbers.size() < decimals.size()) {
    lines.refuse(fmt::format("this line has {} numbers, and an NDK file has {} here",
                             numbers.size(), decimals.size()));
  }
  return numbers;
}

Event read_event(TextRows& lines, Instant origin) {
  Event event{.origin = origin, .place = lines.place()};
  const auto next_line = [&] {
    if (!lines.next()) lines.refuse("the file ends here, within an event's five lines");
  };
  next_line();
  event.name = lines.cells()[0].substr(0, lines.cells()[0].find("B:"));
  static const std::regex duration(R"((TRI|BOX)HD[\s;"]*:[\s;"]*([^\s;"]+))", std::regex::icase);
  const std::string_view line = lines.line().substr(0, kLongestLine);
  std::cmatch parts;
  if (!std::regex_search(line.begin(), line.end(), parts, duration))
    lines.refuse("an event's second line must end in a half duration, as in 'TRIHD:  1.8'");
  event.is_boxcar = lower_case(parts.str(1)) == "box";
  event.half_duration =
      number_at(lines.place(), "the half duration", parts.str(2), 0, kLongestTime);

  next_line();
  if (!is_ndk_centroid(lines)) lines.refuse("an event's third line must begin with 'CENTROID:'");
  // Each value is followed by its error.
  const std::vector<double> centroid = numbers_in(lines, {1, 1, 2, 2, 2, 2, 1, 1});
  event.time_shift = centroid[0];
  event.location = checked_location(centroid[2], centroid[4], lines.place());
  event.depth = 1e3 * centroid[6];

  next_line();
  const std::vector<double> m = numbers_in(lines, {0, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3});
  if (m[0] < 0 || m[0] > 35)
    lines.refuse(fmt::format("{:g} is no exponent of a moment in dyne-cm", m[0]));
  event.moment.add(from_spherical({m[1], m[3], m[5], m[7], m[9], m[11]}),
                   kDyneCentimetre * std::pow(10, m[0]));
  next_line();  // the principal axes only repeat the tensor
  if (origin_in(lines)) lines.refuse("this event begins before the last has had its five lines");
  return event;
}

}  // namespace

bool is_ndk_centroid(const TextRows& lines) {
  return lower_case(lines.cells()[0]).starts_with("centroid:");
}

std::vector<Event> read_ndk(TextRows& lines) {
  std::vector<Event> events;
  while (lines.next()) {
    if (const std::optional<Instant> origin = origin_in(lines)) {
      events.push_back(read_event(lines, *origin));
    } else if (!events.empty() || lines.numbers() > 3 || is_ndk_centroid(lines)) {
      lines.refuse(
          "an event must begin with a line such as 'PDE 2009/04/06 01:32:39.0', with a "
          "date and time that exist");
    }
  }
  return events;
}

}  // namespace starquake
