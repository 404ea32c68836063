#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "formats/common/dataset.hpp"

namespace starquake {

/// An open NetCDF file. Calls from several threads take turns, as the library demands. Failures are
/// InputErrors in a file that is read, and RunErrors in one that is written.
class NetcdfFile : public Dataset {
 public:
  enum class Type : std::uint8_t { single, real, text };
  /// Stands for the file itself, where a variable is asked for.
  static constexpr int kGlobal = -1;

  /// For reading.
  explicit NetcdfFile(const std::filesystem::path& path);
  /// For writing, in a classic format: a kill tears at most the record that is being written. With
  /// an empty path it lies in memory alone.
  NetcdfFile(const std::filesystem::path& path, double largest_variable_bytes);
  ~NetcdfFile() override;

  [[nodiscard]] const std::string& name() const final { return name_; }
  [[nodiscard]] std::vector<std::string> variables() const final;
  [[nodiscard]] int variable(const std::string& name) const final;
  [[nodiscard]] std::vector<int> dimensions_of(int variable) const final;
  [[nodiscard]] std::string dimension_name(int dimension) const final;
  [[nodiscard]] std::size_t dimension_size(int dimension) const final;
  [[nodiscard]] std::vector<std::string> attributes_of(int variable) const;
  [[nodiscard]] std::string text(int variable, const char* attribute) const final;
  [[nodiscard]] std::vector<double> numbers(int variable, const char* attribute) const final;
  [[nodiscard]] bool is_single(int variable) const;
  [[nodiscard]] bool is_finer_than_variable(int variable, const char* attribute) const final;
  [[nodiscard]] std::optional<double> default_fill(int variable) const final;
  [[nodiscard]] double unsigned_wrap(int variable) const final;
  [[nodiscard]] Sizes chunk_sizes(int variable) const final;
  void cache_chunks(int variable, std::size_t bytes) const final;
  void check_length() const final;
  void read(int variable, const Sizes& first, const Sizes& count, double* values) const final;
  void read(int variable, const Sizes& first, const Sizes& count, float* values) const;

  /// A size of 0 is unlimited.
  int add_dimension(const std::string& name, std::size_t size);
  int add_variable(const std::string& name, Type type, const std::vector<int>& dimensions);
  void set(int variable, const char* attribute, const std::string& text);
  void set(int variable, const char* attribute, double number);
  /// Before the first write().
  void end_definitions();
  void write(int variable, const Sizes& first, const Sizes& count, const double* values);
  void write(int variable, const Sizes& first, const Sizes& count, const float* values);
  void write(int variable, const Sizes& first, const Sizes& count, const char* values);
  /// Hands all that was written to the system.
  void flush();

 private:
  template <class Function, class... Arguments>
  void call(Function function, Arguments... arguments) const;
  [[nodiscard]] bool is_hdf() const;
  /// The attribute's type and length, if there is one.
  [[nodiscard]] std::optional<std::pair<int, std::size_t>> look_up(int variable,
                                                                   const char* attribute) const;

  std::string name_;
  bool is_written_;
  int id_ = 0;
};

}  // namespace starquake
