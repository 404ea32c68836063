#include "app/command_line.hpp"

#include <boost/program_options/parsers.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "app/console.hpp"
#include "scenario/scenario.hpp"
#include "support/error.hpp"
#include "support/text/suggest.hpp"
#include "support/text/text.hpp"

namespace starquake {

namespace po = boost::program_options;

CommandLine::CommandLine(std::string usage, std::string about, std::vector<std::string> operands)
    : usage_("Usage: starquake " + std::move(usage)),
      about_(std::move(about)),
      operand_names_(std::move(operands)),
      flags_("Flags", 100) {
  add_switch("help,h", "print this");
  add_switch("json", "print one JSON object, and nothing else, on standard output");
}

void CommandLine::add_switch(const char* name, const char* help) {
  flags_.add_options()(name, help);
}

void CommandLine::add_value(const char* name, const char* value_name, const std::string& help) {
  flags_.add_options()(name, po::value<std::string>()->value_name(value_name), help.c_str());
}

bool CommandLine::parse(const Words& words) {
  try {
    // No abbreviations: a flag added later could make them ambiguous.
    const po::parsed_options parsed =
        po::command_line_parser(words)
            .options(flags_)
            .style(po::command_line_style::default_style ^ po::command_line_style::allow_guessing)
            .run();
    po::store(parsed, values_);
    operands_ = po::collect_unrecognized(parsed.options, po::include_positional);
  } catch (const po::unknown_option& error) {
    refuse_flag(error.get_option_name());
  } catch (const po::error& error) {
    throw InputError(fmt::format("{}\n{}", error.what(), usage_));
  }

  if (has("help")) {
    std::ostringstream flags;
    flags << flags_;
    print(fmt::format("{}\n\n{}\n\n{}", usage_, about_, flags.str()));
    return false;
  }
  const bool open_ended = !operand_names_.empty() && operand_names_.back() == "...";
  if (operands_.size() < operand_names_.size() - (open_ended ? 1 : 0)) {
    throw InputError(fmt::format("{} is missing\n{}", operand_names_[operands_.size()], usage_));
  }
  if (!open_ended && operands_.size() > operand_names_.size()) {
    throw InputError(
        fmt::format("unexpected argument '{}'\n{}", operands_[operand_names_.size()], usage_));
  }
  return true;
}

std::optional<std::string> CommandLine::value(const char* name) const {
  if (!has(name)) return std::nullopt;
  const auto& text = values_[name].as<std::string>();
  if (text.empty() || text.starts_with("--")) {
    throw InputError(fmt::format("--{} needs a value\n{}", name, usage_));
  }
  return text;
}

std::string CommandLine::required(const char* name) const {
  if (const std::optional<std::string> text = value(name)) return *text;
  throw InputError(fmt::format("--{} is missing\n{}", name, usage_));
}

void CommandLine::refuse_flag(const std::string& word) const {
  const std::string flag = word.substr(0, word.find('='));
  std::vector<std::string> names;
  for (const auto& option : flags_.options()) names.push_back("--" + option->long_name());
  throw InputError(
      fmt::format("unknown flag '{}'. {}", flag, suggest(flag, {names.begin(), names.end()})));
}

int whole_number(const std::string& origin, const std::string& text, int least, int most) {
  const std::optional<std::int64_t> value = parse_integer(text);
  if (!value || *value < least || *value > most) {
    throw InputError(
        fmt::format("{} '{}' must be a whole number from {} to {}", origin, text, least, most));
  }
  return static_cast<int>(*value);
}

double positive_number(const std::string& origin, const std::string& text) {
  const std::optional<double> value = parse_number(text);
  if (!(value >= 1e-6 && value <= 1e9)) {
    throw InputError(fmt::format("{} '{}' must be a positive number, up to 1e9", origin, text));
  }
  return *value;
}

std::vector<int> dimensions(const std::string& origin, const std::string& text, std::size_t fewest,
                            std::size_t most, std::string_view form) {
  const std::string lower = lower_case(text);
  std::vector<int> sizes;
  for (const std::string_view part : split(lower, 'x')) {
    const std::int64_t value = parse_integer(part).value_or(0);
    sizes.push_back(value >= 1 && value <= kMaxAxisPoints ? static_cast<int>(value) : 0);
  }
  if (sizes.size() < fewest || sizes.size() > most ||
      std::count(sizes.begin(), sizes.end(), 0) > 0) {
    throw InputError(fmt::format("{} '{}' must be {}, in whole numbers from 1 to {}", origin, text,
                                 form, kMaxAxisPoints));
  }
  return sizes;
}

}  // namespace starquake
