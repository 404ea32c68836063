#include "formats/sources/cmt_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "formats/common/location.hpp"

namespace starquake {
namespace {

/// Each key as the catalogue writes it, and then as it may be spelt without blanks and capitals.
constexpr std::array<std::string_view, 12> kKeys{"event name/eventname",
                                                 "time shift/timeshift",
                                                 "half duration/halfduration/hdur/hdurorf0",
                                                 "latitude/latorutm",
                                                 "longitude/longorutm",
                                                 "depth/depth(km)",
                                                 "Mrr/mrr",
                                                 "Mtt/mtt",
                                                 "Mpp/mpp",
                                                 "Mrt/mrt",
                                                 "Mrp/mrp",
                                                 "Mtp/mtp"};

std::optional<std::string_view> key_of(std::string_view line) {
  if (line.find(':') == std::string_view::npos) return std::nullopt;
  std::string name = lower_case(trim(line.substr(0, line.find(':'))));
  std::erase_if(name, [](char letter) {
    return is_blank(letter) || letter == ';' || letter == '_' || letter == '"';
  });
  for (const std::string_view key : kKeys) {
    if (const Names spellings = split(key, '/'); contains(spellings, name))
      return spellings.front();
  }
  return std::nullopt;
}

/// A catalogue's code, which may touch the year, and then the date and the time.
std::optional<Instant> origin_in(Names words) {
  words.front().remove_prefix(
      std::min(words.front().find_first_of("0123456789"), words.front().size()));
  if (words.front().size() < 4) words.erase(words.begin());
  std::array<double, 6> parts{};
  for (std::size_t n = 0; n < parts.size(); ++n) {
    const std::optional<double> value =
        n < words.size() ? parse_typed_number(words[n]) : std::nullopt;
    if (!value || std::abs(*value) > 1e4 || (n < 5 && *value != std::floor(*value)))
      return std::nullopt;
    parts[n] = *value;
  }
  const auto whole = [&](int n) { return static_cast<int>(parts[n]); };
  return instant_of({whole(0), whole(1), whole(2), whole(3), whole(4), parts[5]});
}

/// The lines of one event.
struct Record {
  struct Line {
    std::string text;
    Place place;
  };

  Place header;
  std::optional<Instant> origin;
  std::map<std::string_view, Line> entries;

  [[nodiscard]] const Line& entry(std::string_view key) const {
    if (!entries.contains(key))
      throw InputError(header, fmt::format("this event has no line '{}:'", key));
    return entries.at(key);
  }

  [[nodiscard]] double number(std::string_view key, double least, double most) const {
    const auto& [text, place] = entry(key);
    return number_at(place, key, text, least, most);
  }

  [[nodiscard]] Event event() const {
    if (!origin)
      throw InputError(header,
                       "an event must begin with a line such as 'PDE 2009 4 6 1 32 39.0', with a "
                       "date and time that exist");
    const auto any = [&](std::string_view key) { return number(key, -1e40, 1e40); };
    const auto moment = [&](std::string_view key) { return kDyneCentimetre * any(key); };
    return {entry("event name").text,
            *origin,
            number("time shift", -kLongestTime, kLongestTime),
            number("half duration", 0, kLongestTime),
            checked_location(any("latitude"), any("longitude"), entry("latitude").place),
            1e3 * any("depth"),
            from_spherical({moment("Mrr"), moment("Mtt"), moment("Mpp"), moment("Mrt"),
                            moment("Mrp"), moment("Mtp")}),
            header};
  }
};

std::string value_of(std::string_view line) {
  line = line.substr(line.find(':') + 1);
  std::string value(line.substr(0, line.find(" #")));
  std::replace(value.begin(), value.end(), ';', ' ');
  std::erase(value, '"');
  return std::string(trim(value));
}

}  // namespace

std::vector<Event> read_cmt(TextRows& lines) {
  std::vector<Event> events;
  std::optional<Record> record;
  while (lines.next()) {
    const std::optional<std::string_view> key = key_of(lines.line());
    if (key) {
      if (!record) record = {lines.place()};
      if (!record->entries.try_emplace(*key, Record::Line{value_of(lines.line()), lines.place()})
               .second) {
        lines.refuse(fmt::format(
            "this event has had a line '{}:' already. Is the next one's header missing?", *key));
      }
      continue;
    }
    const std::optional<Instant> origin = origin_in(lines.cells());
    if (record && (record->origin || !record->entries.empty())) {
      if (!origin && record->origin && record->entries.size() < kKeys.size()) {
        lines.refuse(fmt::format("'{:.40}' is no line of a CMTSOLUTION", trim(lines.line())));
      }
      events.push_back(record->event());
    }
    record = {lines.place(), origin};  // a title, unless an event's lines follow
  }
  if (record && (record->origin || !record->entries.empty())) events.push_back(record->event());
  if (events.empty())
    throw InputError({lines.place().file}, "this is no CMTSOLUTION, NDK, QuakeML or SRF file");
  return events;
}

}  // namespace starquake
