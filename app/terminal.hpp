#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "api/computation.hpp"
#include "app/command_line.hpp"
#include "app/progress.hpp"

namespace starquake {

/// The user of `run` or `bench`, who sees the plan and the progress, and may send signals.
class Terminal final : public Listener {
 public:
  /// All three must outlive it.
  Terminal(const Scenario& scenario, const CommandLine& line, const Ranks& ranks);

  void warn_together(const Warnings& warnings) override;
  void warn(const std::string& warning) override;
  void note(std::string_view label, const std::string& text) override;
  void start(const RunSetup& setup) override;
  void follow(const Progress& progress) override;
  void end() override { meter_.reset(); }
  bool wants_to_stop() override;
  bool wants_checkpoint() override;

  /// With --json the one, and otherwise the other and where the results are.
  void print_outcome(const std::string& json, const std::string& words) const;

 private:
  const Scenario& scenario_;
  const CommandLine& line_;
  const Ranks& ranks_;
  bool quiet_;
  std::optional<ProgressMeter> meter_;
};

}  // namespace starquake
