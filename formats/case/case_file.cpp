#include "formats/case/case_file.hpp"

#include <fmt/format.h>

#include <cstddef>

#include "formats/case/toml_keys.hpp"
#include "formats/case/validator.hpp"
#include "support/text/suggest.hpp"
#include "support/text/text.hpp"

namespace starquake {

Survey parse_survey(std::string_view text, const std::string& file, Use use, Warnings& warnings,
                    const Ranks& ranks) {
  return validate(describe_toml(text, file), use, warnings, ranks);
}

Survey read_survey(const std::filesystem::path& path, Use use, Warnings& warnings,
                   const Ranks& ranks) {
  return parse_survey(read_text(path), path.string(), use, warnings, ranks);
}

Scenario parse_case(std::string_view text, const std::string& file, Warnings& warnings,
                    const Ranks& ranks) {
  return parse_survey(text, file, Use::sources, warnings, ranks).scenario_of(0);
}

Scenario read_run(const std::filesystem::path& path, const std::optional<std::string>& shot,
                  Warnings& warnings, const Ranks& ranks) {
  if (!shot) return read_case(path, warnings, ranks);
  return scenario_of_shot(read_survey(path, Use::shot, warnings, ranks), *shot);
}

Scenario scenario_of_shot(const Survey& survey, const std::string& shot) {
  Names names;
  for (const Shot& known : survey.shots) {
    if (known.name == shot) return survey.scenario_of(names.size());
    names.emplace_back(known.name);
  }
  constexpr std::size_t kMostListed = 12;
  throw InputError(
      {survey.common.domain.place.file},
      fmt::format("there is no shot '{}'. {}", shot,
                  names.size() <= kMostListed
                      ? suggest(shot, names)
                      : fmt::format("They run from '{}' to '{}'.", names.front(), names.back())));
}

Scenario read_case(const std::filesystem::path& path, Warnings& warnings, const Ranks& ranks) {
  return parse_case(read_text(path), path.string(), warnings, ranks);
}

}  // namespace starquake
