#include "formats/segy_cube.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>
#include <numeric>

#include "formats/segy_handle.hpp"
#include "support/files.hpp"

namespace starquake {
namespace {

/// A survey's outline may leave this many places of its rectangle empty for each trace.
constexpr double kMostPlacesPerTrace = 16;

/// Evenly stepped numbers that include all those of the traces.
struct Lines {
  explicit Lines(const std::vector<int>& numbers)
      : first(*std::min_element(numbers.begin(), numbers.end())) {
    for (const int number : numbers) step = std::gcd(step, number - first);
    step = std::max<std::int64_t>(step, 1);
    count = index_of(*std::max_element(numbers.begin(), numbers.end())) + 1;
  }

  [[nodiscard]] std::int64_t index_of(int number) const { return (number - first) / step; }

  std::int64_t first;
  std::int64_t step = 0;
  std::int64_t count = 0;
};

template <class Sample>
double sample_at(const std::vector<char>& bytes, std::size_t n) {
  Sample sample{};
  std::memcpy(&sample, &bytes[n * sizeof sample], sizeof sample);
  return sample;
}

class SegyCube final : public CubeFile {
 public:
  SegyCube(const std::filesystem::path& path, const CubeGeometry& geometry) : geometry_(geometry) {
    name = path.string();
    const std::int64_t bytes = RandomAccessFile(path, RandomAccessFile::Mode::read).size();
    file_.reset(segy_open(path.c_str(), "rb"));
    if (!file_) refuse("cannot read it: " + system_error_text());
    read_binary_header();
    int traces = 0;
    if (first_trace_ >= bytes ||
        segy_traces(file_.get(), &traces, first_trace_, trace_bytes_) != SEGY_OK || traces < 1) {
      refuse(fmt::format(
          "its {} bytes do not hold whole traces of the {} samples that its header announces",
          bytes, shape_[2]));
    }
    find_traces(traces);
    if (geometry.shape && *geometry.shape != shape_) {
      refuse(fmt::format("its shape is [{}], not [{}]", fmt::join(shape_, ", "),
                         fmt::join(*geometry.shape, ", ")));
    }
    for (int axis = 0; axis < 3; ++axis) axes[axis] = geometry.coordinates(axis, shape_[axis]);
  }

  void read(const Index& first, const Index& count, std::span<float> values) const override {
    std::vector<char> bytes(trace_bytes_);
    auto value = values.begin();
    for (int i = first[0]; i < first[0] + count[0]; ++i) {
      for (int j = first[1]; j < first[1] + count[1]; ++j) {
        const int trace = trace_at_[std::size_t{1} * i * shape_[1] + j];
        if (trace < 0) {
          value = std::fill_n(value, count[2], NAN);
          continue;
        }
        if (segy_readtrace(file_.get(), trace, bytes.data(), first_trace_, trace_bytes_) !=
            SEGY_OK) {
          refuse(fmt::format("trace {} cannot be read", trace + 1));
        }
        segy_to_native(format_, shape_[2], bytes.data());
        for (int k = first[2]; k < first[2] + count[2]; ++k)
          *value++ = geometry_.units.as_float(sample_(bytes, k));
      }
    }
  }

 private:
  [[noreturn]] void refuse(const std::string& cause) const { throw InputError({name}, cause); }

  void read_binary_header() {
    SegyBinaryHeader header{};
    if (segy_binheader(file_.get(), header.data()) != SEGY_OK)
      refuse("it is too short for a SEG-Y file");
    // A format's code fits in one byte, which tells their order.
    const int order = geometry_.big_endian.value_or((segy_format(header.data()) & 0xFF) != 0)
                          ? SEGY_MSB
                          : SEGY_LSB;
    segy_set_format(file_.get(), order | int{SEGY_IEEE_FLOAT_4_BYTE});
    segy_binheader(file_.get(), header.data());
    format_ = segy_format(header.data());
    switch (format_) {
      case SEGY_IBM_FLOAT_4_BYTE:
      case SEGY_IEEE_FLOAT_4_BYTE: sample_ = sample_at<float>; break;
      case SEGY_SIGNED_INTEGER_4_BYTE: sample_ = sample_at<std::int32_t>; break;
      case SEGY_SIGNED_SHORT_2_BYTE: sample_ = sample_at<std::int16_t>; break;
      default:
        refuse(fmt::format("its samples have format {}; those that can be read are 1, 2, 3 and 5",
                           format_));
    }
    segy_set_format(file_.get(), order | format_);
    shape_[2] = segy_samples(header.data()) & 0xFFFF;
    first_trace_ = segy_trace0(header.data());
    if (shape_[2] == 0) refuse("its binary header gives no number of samples");
    if (first_trace_ < SEGY_TEXT_HEADER_SIZE + SEGY_BINARY_HEADER_SIZE)
      refuse("it does not say how many extended headers it has");
    trace_bytes_ = segy_trsize(format_, shape_[2]);
  }

  void find_traces(int traces) {
    std::array<std::vector<int>, 2> numbers;
    for (int trace = 0; trace < traces; ++trace) {
      SegyTraceHeader header{};
      if (segy_traceheader(file_.get(), trace, header.data(), first_trace_, trace_bytes_) !=
          SEGY_OK) {
        refuse(fmt::format("the header of trace {} cannot be read", trace + 1));
      }
      for (const int axis : {0, 1}) {
        const int byte = axis == 0 ? geometry_.inline_byte : geometry_.crossline_byte;
        if (segy_get_field(header.data(), byte, &numbers[axis].emplace_back()) != SEGY_OK) {
          refuse(fmt::format("no field of a trace header begins at byte {}", byte));
        }
      }
    }
    if (Lines(numbers[0]).count == 1 && Lines(numbers[1]).count == 1) number_in_order(numbers);

    const Lines x(numbers[0]);
    const Lines y(numbers[1]);
    if (static_cast<double>(x.count) * static_cast<double>(y.count) >
        std::min(kMostPlacesPerTrace * traces, 2e9)) {
      refuse(
          fmt::format("its {} traces do not fill {} inlines by {} crosslines. Check inline_byte "
                      "and crossline_byte.",
                      traces, x.count, y.count));
    }
    shape_ = {static_cast<int>(x.count), static_cast<int>(y.count), shape_[2]};
    trace_at_.assign(x.count * y.count, -1);
    for (int trace = 0; trace < traces; ++trace) {
      int& slot =
          trace_at_[x.index_of(numbers[0][trace]) * y.count + y.index_of(numbers[1][trace])];
      if (slot >= 0) {
        refuse(
            fmt::format("traces {} and {} both lie at inline {}, crossline {}, so this is no cube. "
                        "Check inline_byte and crossline_byte.",
                        slot + 1, trace + 1, numbers[0][trace], numbers[1][trace]));
      }
      slot = trace;
    }
  }

  void number_in_order(std::array<std::vector<int>, 2>& numbers) const {
    const auto traces = static_cast<int>(numbers[0].size());
    if (traces == 1 && !geometry_.shape)
      refuse(
          "it holds a single trace, which is no cube. For a model in depth alone, give it a "
          "shape.");
    if (!geometry_.shape || 1.0 * (*geometry_.shape)[0] * (*geometry_.shape)[1] != traces) {
      refuse(
          fmt::format("its {} traces have no inline and crossline numbers. Give inline_byte and "
                      "crossline_byte, or a shape with that many.",
                      traces));
    }
    const int fast = geometry_.fastest_first[geometry_.fastest_first[0] == 2 ? 1 : 0];
    for (int trace = 0; trace < traces; ++trace) {
      numbers[fast][trace] = trace % (*geometry_.shape)[fast];
      numbers[1 - fast][trace] = trace / (*geometry_.shape)[fast];
    }
  }

  CubeGeometry geometry_;
  SegyHandle file_;
  int format_ = 0;
  double (*sample_)(const std::vector<char>&, std::size_t) = nullptr;
  long first_trace_ = 0;
  int trace_bytes_ = 0;
  Index shape_{};
  std::vector<int> trace_at_;  // [x][y]; negative where there is none
};

}  // namespace

std::unique_ptr<CubeFile> open_segy_cube(const std::filesystem::path& path,
                                         const CubeGeometry& geometry) {
  return std::make_unique<SegyCube>(path, geometry);
}

}  // namespace starquake
