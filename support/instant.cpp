#include "support/instant.hpp"

#include <fmt/format.h>

#include <cmath>

namespace starquake {

namespace chrono = std::chrono;

std::optional<Instant> instant_of(const CalendarTime& time) {
  const auto within = [](double value, double least, double end) {
    return value >= least && value < end;
  };
  if (!within(time.year, 1, 10'000) || !within(time.month, 1, 13) || !within(time.day, 1, 32) ||
      !within(time.hour, 0, 24) || !within(time.minute, 0, 60) || !within(time.second, 0, 61)) {
    return std::nullopt;
  }
  const chrono::year_month_day date = chrono::year(time.year) / time.month / time.day;
  if (!date.ok()) return std::nullopt;
  return after(chrono::sys_days(date), 3600.0 * time.hour + 60.0 * time.minute + time.second);
}

CalendarTime calendar_time(Instant instant) {
  const auto midnight = chrono::floor<chrono::days>(instant);
  const chrono::year_month_day date(midnight);
  const chrono::hh_mm_ss clock(instant - midnight);
  return {static_cast<int>(date.year()),
          static_cast<int>(static_cast<unsigned>(date.month())),
          static_cast<int>(static_cast<unsigned>(date.day())),
          static_cast<int>(clock.hours().count()),
          static_cast<int>(clock.minutes().count()),
          chrono::duration<double>(clock.seconds() + clock.subseconds()).count()};
}

int day_of_year(Instant instant) {
  const auto day = chrono::floor<chrono::days>(instant);
  const chrono::sys_days first = chrono::year_month_day(day).year() / 1 / 1;
  return static_cast<int>((day - first).count()) + 1;
}

Instant after(Instant instant, double seconds) {
  return instant + chrono::microseconds(std::llround(seconds * 1e6));
}

double seconds_between(Instant from, Instant to) {
  return chrono::duration<double>(to - from).count();
}

std::string format_instant(Instant instant) {
  const CalendarTime time = calendar_time(instant);
  return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:09.6f}Z", time.year, time.month, time.day,
                     time.hour, time.minute, time.second);
}

}  // namespace starquake
