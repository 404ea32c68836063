#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "scenario/key.hpp"

namespace starquake {

/// Named arrays with dimensions and attributes, as NetCDF has them, in a file or in memory.
/// Everything throws InputError.
class Dataset {
 public:
  using Sizes = std::vector<std::size_t>;

  Dataset() = default;
  Dataset(const Dataset&) = delete;
  Dataset& operator=(const Dataset&) = delete;
  virtual ~Dataset() = default;

  [[nodiscard]] virtual const std::string& name() const = 0;
  /// Their names, by number.
  [[nodiscard]] virtual std::vector<std::string> variables() const = 0;
  /// Throws if there is none.
  [[nodiscard]] virtual int variable(const std::string& name) const = 0;
  [[nodiscard]] virtual std::vector<int> dimensions_of(int variable) const = 0;
  [[nodiscard]] virtual std::string dimension_name(int dimension) const = 0;
  [[nodiscard]] virtual std::size_t dimension_size(int dimension) const = 0;
  [[nodiscard]] Sizes shape_of(int variable) const;
  /// Empty if there is no such attribute.
  [[nodiscard]] virtual std::string text(int variable, const char* attribute) const = 0;
  [[nodiscard]] virtual std::vector<double> numbers(int variable, const char* attribute) const = 0;
  virtual void read(int variable, const Sizes& first, const Sizes& count, double* values) const = 0;
  /// Whether its axes x and y are the case's own, and not those of a map.
  [[nodiscard]] virtual bool is_local() const { return false; }

  // The rest is about how a file stores its values.

  /// Whether an attribute holds fractions and its variable only whole numbers.
  [[nodiscard]] virtual bool is_finer_than_variable(int /*variable*/,
                                                    const char* /*attribute*/) const {
    return false;
  }
  /// The value that the library gives where nothing was written.
  [[nodiscard]] virtual std::optional<double> default_fill(int /*variable*/) const { return {}; }
  /// What to add to a negative value of an integer variable that is marked _Unsigned; otherwise 0.
  [[nodiscard]] virtual double unsigned_wrap(int /*variable*/) const { return 0; }
  /// Of the pieces in which a variable is stored and compressed; 1 if it is in none.
  [[nodiscard]] virtual Sizes chunk_sizes(int variable) const;
  /// Keeps that much of a compressed variable unpacked.
  virtual void cache_chunks(int /*variable*/, std::size_t /*bytes*/) const {}
  /// A classic file that was cut short reads as zeros, so this refuses one.
  virtual void check_length() const {}
};

/// What a key holds, or else the NetCDF file that it names.
std::shared_ptr<const Dataset> open_dataset(const Text& key);

}  // namespace starquake
