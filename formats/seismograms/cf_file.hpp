#pragma once

#include <array>
#include <string>
#include <vector>

#include "formats/common/netcdf_file.hpp"
#include "scenario/scenario.hpp"

namespace starquake {

/// A NetCDF file of results, after the CF conventions. Its axes are north, east and depth.
class CfFile : public NetcdfFile {
 public:
  /// The scenario must outlive it.
  CfFile(const std::filesystem::path& path, const Scenario& scenario, const std::string& title,
         double largest_variable_bytes);

  /// The dimension of the domain's nodes along x, y or z, with its coordinates.
  int axis(int axis);
  /// Makes the dimension and the variable "time", and returns the first. A size of 0 is unlimited.
  int add_time(std::size_t size);
  /// Makes "time" a scalar with these bounds, for values that sum up a span of seconds.
  void add_time_span(double begin, double end);
  int add_quantity(const std::string& name, Type type, const std::vector<int>& dimensions,
                   const std::string& long_name, const std::string& units);
  /// The same, with values that begin_data() writes.
  int add_values(const std::string& name, const std::vector<int>& dimensions,
                 const std::string& long_name, const std::string& units,
                 std::vector<double> values);
  /// One of the quantity's components.
  int add_component(const std::string& name, const std::vector<int>& dimensions, Quantity quantity,
                    int component);
  /// Ties a variable over north and east to the Earth, where the domain has an origin.
  void place_on_earth(int variable);

  /// Ends the definitions, and writes the coordinates.
  void begin_data();

 private:
  [[nodiscard]] std::string time_units() const;
  void describe_time(int variable);

  const Scenario& scenario_;
  std::array<int, 3> axes_{-1, -1, -1};
  bool has_earth_ = false;
  std::vector<std::pair<int, std::vector<double>>> waiting_;
};

}  // namespace starquake
