#include "app/terminal.hpp"

#include "app/console.hpp"
#include "app/interrupt.hpp"

namespace starquake {

void Terminal::warn(const std::string& warning) {
  note_beside_progress("warning: " + warning + "\n");
}

void Terminal::note(std::string_view label, const std::string& text) {
  if (!quiet_) note_beside_progress(label.empty() ? text + "\n" : labelled(label, text));
}

void Terminal::start(const Scenario& scenario, const RunSetup& setup) {
  if (!quiet_) meter_.emplace(setup, scenario.physics->unit);
}

void Terminal::follow(const Status& status) {
  if (meter_) meter_->show(status);
}

void Terminal::conclude(const std::string& json, const std::string& summary) {
  print(as_json_ ? json : summary);
}

bool Terminal::wants_to_stop() { return is_interrupted(); }

bool Terminal::wants_checkpoint() { return take_checkpoint_request(); }

}  // namespace starquake
