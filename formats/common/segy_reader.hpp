#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include "formats/common/segy_handle.hpp"
#include "support/system/files.hpp"

namespace starquake {

/// By its name.
bool is_segy(const std::filesystem::path& path);

/// A SEG-Y file of any revision whose traces are of one length. Everything throws InputError.
class SegyReader {
 public:
  /// A trace's header. Bytes count from 1, as in the standard.
  struct Header {
    SegyTraceHeader bytes{};
    bool big_endian = true;

    /// As wide as the standard's field at that byte, and otherwise 4 bytes.
    [[nodiscard]] int operator[](int byte) const;
    [[nodiscard]] int number(int byte, int width) const;
    /// With the scalar at another byte applied.
    [[nodiscard]] double scaled(int byte, int scalar_byte) const;
    [[nodiscard]] bool is_dead() const;
  };

  /// The byte order is detected unless it is given.
  explicit SegyReader(const std::filesystem::path& path, std::optional<bool> big_endian = {});

  [[nodiscard]] int traces() const { return traces_; }
  [[nodiscard]] int samples() const { return samples_; }
  /// That of its binary header, in microseconds.
  [[nodiscard]] int interval() const { return interval_; }
  /// Of the lengths in it, in m.
  [[nodiscard]] double unit() const { return unit_; }
  /// Whether it is of revision 0, which assigns none of a trace header's bytes from 181 on.
  [[nodiscard]] bool is_first_revision() const { return is_first_revision_; }
  [[nodiscard]] Header header(int trace) const;
  /// Its samples from the `first` on. One thread calls it at a time.
  void read(int trace, int first, std::span<double> values) const;
  [[noreturn]] void refuse(const std::string& cause) const;

 private:
  SegyBinaryHeader read_binary_header(std::optional<bool> big_endian);
  /// Whether whole traces follow so many extended headers.
  bool fits(int extended_headers, int samples);

  std::string name_;
  RandomAccessFile raw_;
  SegyHandle file_;
  bool big_endian_ = true;
  bool is_first_revision_ = false;
  int format_ = 0;
  double unit_ = 1;
  long first_trace_ = 0;
  int samples_ = 0;
  int interval_ = 0;
  int trace_bytes_ = 0;  // without the header
  int traces_ = 0;
};

}  // namespace starquake
