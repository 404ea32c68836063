#include "app/progress.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>

#include "app/console.hpp"
#include "support/system/environment.hpp"
#include "support/text/sizes.hpp"

namespace starquake {
namespace {

bool is_on_terminal() {
  return isatty(STDERR_FILENO) == 1 && environment_variable("TERM") != "dumb";
}

/// Fits the terminal, since a line that wraps cannot be redrawn.
std::string with_bar(double share, const std::string& status) {
  constexpr int kStatusWidth = 66;
  winsize window{};
  const int columns =
      ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0 ? window.ws_col : 80;
  const int width = std::min(40, columns - kStatusWidth - 4);
  std::string line = status;
  if (width >= 5) {
    line = fmt::format("[{:.<{}}] {}", std::string(static_cast<int>(share * width), '#'), width,
                       status);
  }
  return "\r" + line.substr(0, columns - 1) + "\033[K";
}

}  // namespace

ProgressMeter::ProgressMeter(const RunSetup& setup, const char* unit)
    : unit_(unit),
      points_(setup.points),
      first_step_(setup.first_step),
      steps_(setup.steps),
      on_terminal_(is_on_terminal()) {}

ProgressMeter::~ProgressMeter() {
  if (bar_is_drawn_) note("\n");
}

void ProgressMeter::show(const Status& progress) {
  using std::chrono::milliseconds;
  const Clock::time_point now = Clock::now();
  if (progress.steps_done <= first_step_) {
    start_ = now;
    return;
  }
  const double share = progress.steps_done / steps_;
  const int tenths = static_cast<int>(10 * share);
  if (tenths == tenths_shown_ && now - last_shown_ < milliseconds(on_terminal_ ? 100 : 60'000)) {
    return;
  }
  tenths_shown_ = tenths;
  last_shown_ = now;

  const double seconds = std::chrono::duration<double>(now - start_).count();
  const double steps_per_second = (progress.steps_done - first_step_) / seconds;
  const std::string status = fmt::format(
      "{:3}%  {} updates/s, {} left, peak {}", static_cast<int>(100 * share),
      format_count(points_ * steps_per_second),
      format_duration((steps_ - progress.steps_done) / steps_per_second),
      progress.peak ? fmt::format("{:.2g}{}{}", *progress.peak, *unit_ == 0 ? "" : " ", unit_)
                    : "to come");
  bar_is_drawn_ = on_terminal_;
  note(on_terminal_ ? with_bar(share, status)
                    : fmt::format("step {:.0f} of {} {}\n", progress.steps_done, steps_, status));
}

void note_beside_progress(const std::string& line) {
  note((is_on_terminal() ? "\r\033[K" : "") + line);
}

}  // namespace starquake
