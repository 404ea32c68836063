#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "scenario/zoning.hpp"
#include "store/results/survey_results.hpp"
#include "support/error.hpp"

namespace starquake {

/// A survey's finished shots. The file has a line of JSON for the case and then one for each shot,
/// so that a kill can tear only the last.
struct Manifest {
  struct Entry {
    std::size_t index = 0;
    std::string name;
    std::uint64_t fingerprint = 0;  // of its scenario
    std::uint64_t record = 0;       // a hash of its bytes in the SEG-Y file
    ShotOutcome outcome;
  };

  std::map<std::string, std::uint64_t> case_parts;
  // What the program chose, where the case left that to it. It depends on the shots, and more of
  // those may follow.
  std::optional<double> time_step;
  std::optional<int> absorbing_cells;
  Zoning zoning;
  bool is_of_older_scheme = false;  // format 1, which tells neither
  std::vector<Entry> entries;
};

std::string format_manifest(const Manifest& manifest);
/// The line to append for one more shot.
std::string format_manifest_entry(const Manifest::Entry& entry);

/// A damaged entry is left out, with a warning. Throws InputError if the first line is damaged, or
/// of a later format.
Manifest read_manifest(const std::filesystem::path& path, Warnings& warnings);

}  // namespace starquake
