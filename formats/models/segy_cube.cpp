#include "formats/models/segy_cube.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "formats/common/segy_reader.hpp"

namespace starquake {
namespace {

/// A survey's outline may leave this many places of its rectangle empty for each trace.
constexpr double kMostPlacesPerTrace = 16;

/// Where programs put the inline and the crossline. Revision 1 chose the first pair.
constexpr std::array<std::array<int, 2>, 6> kUsualBytes{
    {{189, 193}, {9, 21}, {221, 21}, {5, 21}, {9, 13}, {17, 13}}};

/// Each trace's inline and crossline.
using Numbers = std::array<std::vector<int>, 2>;

bool is_constant(const std::vector<int>& numbers) {
  return std::ranges::adjacent_find(numbers, std::not_equal_to{}) == numbers.end();
}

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

class SegyCube final : public CubeFile {
 public:
  SegyCube(const std::filesystem::path& path, const CubeGeometry& geometry)
      : CubeFile(path),
        file_(path, geometry.big_endian),
        units_(UnitRule::assumed(geometry.dimension, geometry.speed_unit.value_or(file_.unit()))) {
    if (file_.samples() == 0) file_.refuse("its headers give no number of samples");
    for (int trace = 0; trace < file_.traces(); ++trace)
      is_dead_.push_back(file_.header(trace).is_dead());
    if (std::ranges::count(is_dead_, false) == 0) file_.refuse("all of its traces are marked dead");
    find_traces(geometry);
    if (geometry.shape && *geometry.shape != shape_) {
      file_.refuse(fmt::format("its shape is [{}], not [{}]", fmt::join(shape_, ", "),
                               fmt::join(*geometry.shape, ", ")));
    }
    axes = geometry.axes(shape_, geometry.corner ? 0 : first_depth());
  }

  void read(const Index& first, const Index& count, std::span<float> values) const override {
    std::vector<double> samples(count[2]);
    auto value = values.begin();
    for (int i = first[0]; i < first[0] + count[0]; ++i) {
      for (int j = first[1]; j < first[1] + count[1]; ++j) {
        const int trace = trace_at_[std::size_t{1} * i * shape_[1] + j];
        if (trace >= 0) file_.read(trace, first[2], samples);
        for (const double sample : samples) *value++ = trace >= 0 ? units_.as_float(sample) : NAN;
      }
    }
  }

 private:
  /// In a cube of depths, that is what the delay of the recording stands for.
  [[nodiscard]] double first_depth() const {
    std::optional<double> depth;
    for (const int trace : trace_at_) {
      if (trace < 0) continue;
      const SegyReader::Header header = file_.header(trace);
      const double own = file_.is_first_revision()
                             ? header[SEGY_TR_DELAY_REC_TIME]
                             : header.scaled(SEGY_TR_DELAY_REC_TIME, SEGY_TR_SCALAR_TRACE_HEADER);
      if (depth.value_or(own) != own) {
        file_.refuse(
            fmt::format("trace {} begins at {:g} and others at {:g}, by bytes 109-110. If "
                        "all do begin at one depth, give it in corner.",
                        trace + 1, own, *depth));
      }
      depth = own;
    }
    return file_.unit() * depth.value_or(0);
  }

  [[nodiscard]] Numbers numbers_at(const std::array<int, 2>& bytes) const {
    Numbers numbers;
    Numbers wide;
    for (int trace = 0; trace < file_.traces(); ++trace) {
      const SegyReader::Header header = file_.header(trace);
      for (const int axis : {0, 1}) {
        numbers[axis].push_back(header[bytes[axis]]);
        wide[axis].push_back(bytes[axis] <= 237 ? header.number(bytes[axis], 4) : 0);
      }
    }
    // Programs also put 4 bytes where the standard has 2, which then see only the upper half.
    for (const int axis : {0, 1}) {
      if (std::ranges::count(numbers[axis], 0) == file_.traces()) numbers[axis] = wide[axis];
    }
    // A dead trace that has no numbers must not widen the cube.
    const auto live = std::ranges::find(is_dead_, false) - is_dead_.begin();
    for (int trace = 0; trace < file_.traces(); ++trace) {
      if (!is_dead_[trace] || numbers[0][trace] != 0 || numbers[1][trace] != 0) continue;
      for (const int axis : {0, 1}) numbers[axis][trace] = numbers[axis][live];
    }
    return numbers;
  }

  void find_traces(const CubeGeometry& geometry) {
    const auto& [inline_byte, crossline_byte] = geometry.line_bytes;
    Numbers numbers = numbers_at(
        {inline_byte.value_or(kUsualBytes[0][0]), crossline_byte.value_or(kUsualBytes[0][1])});
    const bool has_none = is_constant(numbers[0]) && is_constant(numbers[1]);
    const int traces = file_.traces();
    std::optional<std::string> fault;
    if (!has_none) {
      fault = arrange(numbers);
    } else if (geometry.shape && 1.0 * (*geometry.shape)[0] * (*geometry.shape)[1] == traces) {
      fault = arrange(in_order(geometry));
    } else if (traces == 1) {
      file_.refuse(
          "it holds a single trace, which is no cube. For a model in depth alone, give it "
          "a shape.");
    } else {
      fault = fmt::format(
          "its {} traces have no inline and crossline numbers. Give inline_byte "
          "and crossline_byte, or a shape with that many.",
          traces);
    }
    for (std::size_t n = 1; fault && !inline_byte && !crossline_byte && n < kUsualBytes.size();
         ++n) {
      // Only a full rectangle shows that these are line numbers, and not just counts.
      if (!arrange(numbers_at(kUsualBytes[n])) && std::min(shape_[0], shape_[1]) > 1 &&
          std::ssize(trace_at_) == traces)
        return;
    }
    if (fault) file_.refuse(*fault);
  }

  [[nodiscard]] Numbers in_order(const CubeGeometry& geometry) const {
    const int fast = geometry.fastest_first[geometry.fastest_first[0] == 2 ? 1 : 0];
    Numbers numbers;
    for (int trace = 0; trace < file_.traces(); ++trace) {
      numbers[fast].push_back(trace % (*geometry.shape)[fast]);
      numbers[1 - fast].push_back(trace / (*geometry.shape)[fast]);
    }
    return numbers;
  }

  /// Sets the shape and the place of each trace, or says why these numbers make no cube.
  std::optional<std::string> arrange(const Numbers& numbers) {
    const Lines x(numbers[0]);
    const Lines y(numbers[1]);
    constexpr const char* kAdvice = "Check inline_byte and crossline_byte.";
    if (static_cast<double>(x.count) * static_cast<double>(y.count) >
        std::min(kMostPlacesPerTrace * file_.traces(), 2e9)) {
      return fmt::format("its {} traces do not fill {} inlines by {} crosslines. {}",
                         file_.traces(), x.count, y.count, kAdvice);
    }
    shape_ = {static_cast<int>(x.count), static_cast<int>(y.count), file_.samples()};
    trace_at_.assign(x.count * y.count, -1);
    for (int trace = 0; trace < file_.traces(); ++trace) {
      if (is_dead_[trace]) continue;
      const int along = numbers[0][trace];
      const int across = numbers[1][trace];
      int& slot = trace_at_[x.index_of(along) * y.count + y.index_of(across)];
      if (slot >= 0) {
        return fmt::format(
            "traces {} and {} both lie at inline {}, crossline {}, so this is no cube. {}",
            slot + 1, trace + 1, along, across, kAdvice);
      }
      slot = trace;
    }
    return std::nullopt;
  }

  SegyReader file_;
  UnitRule units_;
  std::vector<bool> is_dead_;
  Index shape_{};
  std::vector<int> trace_at_;  // [x][y]; negative where there is none
};

}  // namespace

std::unique_ptr<CubeFile> open_segy_cube(const std::filesystem::path& path,
                                         const CubeGeometry& geometry) {
  return std::make_unique<SegyCube>(path, geometry);
}

}  // namespace starquake
