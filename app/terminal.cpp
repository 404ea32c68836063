#include "app/terminal.hpp"

#include "app/console.hpp"
#include "app/interrupt.hpp"

namespace starquake {
namespace {

const char* unit_of(Physics physics) {
  return physics == Physics::elastic ? " m/s" : physics == Physics::acoustic ? " Pa" : "";
}

}  // namespace

Terminal::Terminal(const Scenario& scenario, const CommandLine& line, const Ranks& ranks)
    : scenario_(scenario),
      line_(line),
      ranks_(ranks),
      quiet_(line.has("quiet") || !ranks.is_first()) {
  catch_interrupts();
}

void Terminal::warn_together(const Warnings& warnings) { starquake::warn(warnings, ranks_); }

void Terminal::warn(const std::string& warning) {
  note_beside_progress("warning: " + warning + "\n");
}

void Terminal::note(std::string_view label, const std::string& text) {
  if (!quiet_) note_beside_progress(labelled(label, text));
}

void Terminal::start(const RunSetup& setup) {
  if (quiet_) return;
  starquake::note(describe(scenario_, setup));
  meter_.emplace(setup, unit_of(scenario_.physics));
}

void Terminal::follow(const Progress& progress) {
  if (meter_) meter_->show(progress);
}

bool Terminal::wants_to_stop() { return is_interrupted(); }

bool Terminal::wants_checkpoint() { return take_checkpoint_request(); }

void Terminal::print_outcome(const std::string& json, const std::string& words) const {
  if (line_.has("json")) return print(json);
  const std::optional<std::string> folder = line_.value("output");
  print(words + (folder ? "The results are in " + *folder + "\n" : ""));
}

}  // namespace starquake
