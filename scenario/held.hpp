#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <variant>
#include <vector>

namespace starquake {

/// Numbers, with the last axis running fastest.
struct HeldArray {
  std::vector<std::size_t> shape;
  std::variant<std::vector<float>, std::vector<double>> values;
};

/// What a program gives a case in place of a file. It never changes.
struct Held {
  enum class Kind : std::uint8_t {
    array,          // its one variable stands for a raw cube
    dataset,        // its variables stand for a NetCDF file's
    local_dataset,  // the same, on the case's own x and y
    xml
  };
  struct Variable {
    std::string name;
    std::vector<std::string> dimensions;
    std::shared_ptr<const HeldArray> array;
    std::map<std::string, std::variant<std::string, std::vector<double>>> attributes;
  };

  Kind kind = Kind::array;
  std::string name;  // for messages
  std::vector<Variable> variables;
  std::string xml;
};

}  // namespace starquake
