#include "formats/sources/time_function_file.hpp"

#include <fmt/format.h>

#include <cfloat>
#include <cmath>

#include "formats/common/text_table.hpp"
#include "formats/seismograms/sac_file.hpp"

namespace starquake {
namespace {

class GivenSamples {
 public:
  void add(double time, double value, const Place& place) {
    if (!(std::abs(value) <= FLT_MAX && std::abs(time) <= 1e8))
      throw InputError(place, fmt::format("{:g} at {:g} s is out of range", value, time));
    if (!times_.empty() && !(time > times_.back() + 1e-12)) {
      throw InputError(
          place, fmt::format("time = {:g} s must come after the {:g} s of the row before", time,
                             times_.back()));
    }
    times_.push_back(time);
    values_.push_back(static_cast<float>(value));
  }

  TimeFunction function(const std::filesystem::path& path) && {
    if (values_.size() < 2)
      throw InputError({path.string()}, "a time function needs two samples or more");
    TimeFunction g = TimeFunction::sampled(std::move(times_), std::move(values_));
    if (g.peak() == 0) throw InputError({path.string()}, "every sample is 0");
    return g;
  }

 private:
  std::vector<double> times_;
  std::vector<float> values_;
};

void add_table(const std::filesystem::path& path, GivenSamples& samples) {
  const Names times{"time", "t"};
  const auto is_title = [](const TextRows& row, bool has_begun) {
    return !has_begun && !row.is_number(0);
  };
  const TextTable table(path, {times},
                        {{.headings = {"time", "value"}, .least = 2, .is_passed_over = is_title}});
  const TextTable::Column time = table.require(times, Dimension::time);
  const TextTable::Column value =
      table.columns().size() == 2
          ? TextTable::Column{1 - time.index}
          : table.require({"value", "amplitude", "rate", "momentrate", "sliprate", "stf"});
  for (std::size_t row = 0; row < table.rows(); ++row)
    samples.add(table.number(row, time), table.number(row, value), table.place(row));
}

}  // namespace

TimeFunction read_time_function(const Dataset& lists) {
  const std::size_t count = lists.shape_of(lists.variable("value")).at(0);
  std::vector<double> times(count);
  std::vector<double> values(count);
  lists.read(lists.variable("time"), {0}, {count}, times.data());
  lists.read(lists.variable("value"), {0}, {count}, values.data());
  GivenSamples samples;
  for (std::size_t n = 0; n < count; ++n) samples.add(times[n], values[n], {lists.name()});
  return std::move(samples).function(lists.name());
}

TimeFunction read_time_function_file(const std::filesystem::path& path) {
  GivenSamples samples;
  if (is_sac(path) || lower_case(path.extension().string()) == ".sac") {
    const Seismogram trace = read_sac(path);
    const Place place{path.string()};
    for (std::size_t n = 0; n < trace.samples(); ++n)
      samples.add(trace.time(n), trace.channels[0].samples[n], place);
  } else {
    add_table(path, samples);
  }
  return std::move(samples).function(path);
}

}  // namespace starquake
