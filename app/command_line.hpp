#pragma once

#include <boost/program_options/options_description.hpp>
#include <boost/program_options/variables_map.hpp>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/commands.hpp"

namespace starquake {

/// One command's flags and operands. Every command has --help and --json.
class CommandLine {
 public:
  /// `operands` are the required words that are not flags, as the usage names them. If the last
  /// name is "...", any number may follow.
  CommandLine(std::string usage, std::string about, std::vector<std::string> operands = {});

  void add_switch(const char* name, const char* help);
  void add_value(const char* name, const char* value_name, const std::string& help);

  /// False if help was asked for, and has been printed. Throws InputError.
  [[nodiscard]] bool parse(const Words& words);

  [[nodiscard]] bool has(const char* name) const { return values_.count(name) > 0; }
  [[nodiscard]] std::optional<std::string> value(const char* name) const;
  [[nodiscard]] std::string required(const char* name) const;
  [[nodiscard]] const std::string& operand(std::size_t index) const { return operands_[index]; }
  [[nodiscard]] const Words& operands() const { return operands_; }

 private:
  [[noreturn]] void refuse_flag(const std::string& word) const;

  std::string usage_;
  std::string about_;
  std::vector<std::string> operand_names_;
  boost::program_options::options_description flags_;
  boost::program_options::variables_map values_;
  Words operands_;
};

// These throw InputError. `origin` is the flag or variable that gave the text.

int whole_number(const std::string& origin, const std::string& text, int least, int most);

double positive_number(const std::string& origin, const std::string& text);

/// Positive whole numbers joined by "x"; `form` shows one in a message.
std::vector<int> dimensions(const std::string& origin, const std::string& text, std::size_t fewest,
                            std::size_t most, std::string_view form);

}  // namespace starquake
