#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace starquake {

/// In UTC, without leap seconds.
using Instant = std::chrono::sys_time<std::chrono::microseconds>;

struct CalendarTime {
  int year = 1970;
  int month = 1;
  int day = 1;
  int hour = 0;
  int minute = 0;
  double second = 0;  // catalogues also write 60
};

/// Nothing if there is no such date or time.
std::optional<Instant> instant_of(const CalendarTime& time);
CalendarTime calendar_time(Instant instant);
/// From 1.
int day_of_year(Instant instant);

Instant after(Instant instant, double seconds);
double seconds_between(Instant from, Instant to);

/// A date, or a date and a time, as ISO 8601 writes them. Slashes may part the date, and a space
/// may come before the time. Without an offset it is in UTC.
std::optional<Instant> parse_instant(std::string_view text);

/// "2009-04-06T01:32:40.000000Z"
std::string format_instant(Instant instant);

}  // namespace starquake
