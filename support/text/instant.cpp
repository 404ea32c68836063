#include "support/text/instant.hpp"

#include <fmt/format.h>

#include <cmath>
#include <regex>

#include "support/text/text.hpp"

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

std::optional<Instant> parse_instant(std::string_view text) {
  static const std::regex form(
      R"((\d{4})[-/](\d\d?)[-/](\d\d?)(?:[T ]+(\d\d?):(\d\d)(?::(\d\d?(?:[.,]\d*)?))?)?)"
      R"( ?(?:Z|UTC|([-+])(\d\d):?(\d\d)?)?)");
  constexpr std::size_t kLongest = 64;
  text = trim(text);
  std::cmatch parts;
  if (text.size() > kLongest || !std::regex_match(text.begin(), text.end(), parts, form))
    return std::nullopt;
  const auto whole = [&](int n) {
    return static_cast<int>(parse_integer(parts.str(n)).value_or(0));
  };
  const std::optional<Instant> local = instant_of({whole(1), whole(2), whole(3), whole(4), whole(5),
                                                   parse_typed_number(parts.str(6)).value_or(0)});
  if (!local) return std::nullopt;
  return after(*local, (parts[7] == "-" ? 60.0 : -60.0) * (60 * whole(8) + whole(9)));
}

std::string format_instant(Instant instant) {
  const CalendarTime time = calendar_time(instant);
  return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:09.6f}Z", time.year, time.month, time.day,
                     time.hour, time.minute, time.second);
}

}  // namespace starquake
