#include "formats/stations/station_sites.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <string_view>

namespace starquake {
namespace {

bool lie_together(const std::vector<Station>& rows) {
  return std::ranges::all_of(rows,
                             [&](const Station& row) { return row.position == rows[0].position; });
}

/// By SEED's instrument code: seismometers, accelerometers and geophones.
bool records_motion(const Station& row) {
  return row.channel.size() == 3 && std::string_view("HLNP").find(row.channel[1]) < 4;
}

/// 0 within its epoch, which leaves out its end.
double seconds_from_epoch(const Station& row, Instant date) {
  if (row.start && date < *row.start) return seconds_between(date, *row.start);
  return row.end && date >= *row.end ? 1 + seconds_between(*row.end, date) : 0;
}

/// Keeps the rows of each date or, where the station was closed, those nearest to it.
void keep_epochs(std::vector<Station>& rows, const std::vector<Instant>& dates) {
  if (dates.empty()) return;
  std::vector<double> least(dates.size(), HUGE_VAL);
  for (const Station& row : rows) {
    for (std::size_t n = 0; n < dates.size(); ++n)
      least[n] = std::min(least[n], seconds_from_epoch(row, dates[n]));
  }
  std::erase_if(rows, [&](const Station& row) {
    for (std::size_t n = 0; n < dates.size(); ++n) {
      if (seconds_from_epoch(row, dates[n]) == least[n]) return false;
    }
    return true;
  });
}

std::vector<std::vector<Station>> by_longer_name(std::vector<Station> rows, bool by_channel) {
  for (Station& row : rows) {
    const std::string location = row.location == "--" ? "" : row.location;
    if (by_channel && !row.channel.empty())
      row.name += (location.empty() ? ".." : ".") + row.channel.substr(0, 2);
    if (!by_channel && !location.empty()) row.name += "." + location;
  }
  return by_station(std::move(rows));
}

[[noreturn]] void refuse_as_moved(const std::vector<Station>& rows, bool has_dates) {
  const Station& other = *std::ranges::find_if(
      rows, [&](const Station& row) { return row.position != rows[0].position; });
  const char* remedy = !other.start && !other.end ? "Keep one, or rename it."
                       : has_dates ? "Their epochs both hold a date of this case, so keep one."
                                   : "Set time.origin, and its epoch is taken.";
  throw InputError(
      other.place,
      fmt::format("'{}' is a duplicate: the receiver on line {} already has that name, "
                  "at another position. {}",
                  other.name, rows[0].place.line, remedy));
}

}  // namespace

std::vector<std::vector<Station>> by_station(std::vector<Station> rows) {
  std::vector<std::vector<Station>> groups;
  std::map<std::string, std::size_t> by_name;
  for (Station& row : rows) {
    const auto [entry, fresh] = by_name.try_emplace(row.name, groups.size());
    if (fresh) groups.emplace_back();
    groups[entry->second].push_back(std::move(row));
  }
  return groups;
}

std::vector<Station> sites_of(std::vector<Station> rows, const std::vector<Instant>& dates) {
  if (std::ranges::any_of(rows, records_motion)) std::erase_if(rows, std::not_fn(records_motion));
  if (lie_together(rows)) return {rows[0]};
  for (const Station& row : rows) {
    if (row.unread_date.empty()) continue;
    throw InputError(row.place, fmt::format("'{}' has several positions, so its dates matter, but "
                                            "'{:.40}' is not written like 2009-04-06T01:32:40",
                                            row.name, row.unread_date));
  }
  keep_epochs(rows, dates);
  if (lie_together(rows)) return {rows[0]};
  std::vector<Station> sensors;
  for (const std::vector<Station>& at_location : by_longer_name(std::move(rows), false)) {
    for (const std::vector<Station>& own : lie_together(at_location)
                                               ? std::vector<std::vector<Station>>{at_location}
                                               : by_longer_name(at_location, true)) {
      if (!lie_together(own)) refuse_as_moved(own, !dates.empty());
      sensors.push_back(own[0]);
    }
  }
  return sensors;
}

}  // namespace starquake
