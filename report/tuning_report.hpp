#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "studies/tuning/short_runs.hpp"
#include "support/text/json_file.hpp"

namespace starquake {

/// What `tune` has found.
struct TuningReport {
  const TuningSpace& space;
  const Search& search;
  const ShortRuns& runs;
  const Tuned& tuned;
  const Problem& problem;
  std::string problem_class;
  std::optional<std::filesystem::path> file;  // where it was saved

  [[nodiscard]] std::string text() const;
  [[nodiscard]] Json json() const;
};

}  // namespace starquake
