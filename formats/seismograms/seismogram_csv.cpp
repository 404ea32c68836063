#include "formats/seismograms/seismogram_csv.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <locale>

#include "formats/common/text_table.hpp"

namespace starquake {
namespace {

void read_times(const TextTable& table, const TextTable::Column& column, Seismogram& seismogram) {
  const std::size_t last = table.rows() - 1;
  seismogram.start = table.number(0, column);
  const double span = table.number(last, column) - seismogram.start;
  seismogram.interval = last == 0 ? 1e-9 : span / static_cast<double>(last);
  for (std::size_t row = 1; row <= last; ++row) {
    const double time = table.number(row, column);
    if (!(std::abs(time - seismogram.time(row)) < 0.05 * seismogram.interval)) {
      throw InputError(table.place(row),
                       fmt::format("time = {:g} s is out of step: times must rise evenly from the "
                                   "first row to the last, with no row missing or repeated",
                                   time));
    }
  }
}

/// Half a unit in the last place above the largest float.
constexpr double kRoundsToInfinity = 0x1.FFFFFFp127;

Channel read_channel(const TextTable& table, std::size_t column) {
  Channel channel{table.columns()[column], {}};
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const double value = table.number(row, {column});
    if (std::abs(value) >= kRoundsToInfinity) {
      throw InputError(table.place(row),
                       fmt::format("{} = {:g} is too large", channel.name, value));
    }
    channel.samples.push_back(static_cast<float>(value));
  }
  return channel;
}

}  // namespace

std::string format_seismogram_csv(const Seismogram& seismogram) {
  std::string text = "time";
  for (const Channel& channel : seismogram.channels) text += "," + channel.name;
  text += '\n';
  const auto out = std::back_inserter(text);
  for (std::size_t n = 0; n < seismogram.samples(); ++n) {
    fmt::format_to(out, "{:.12g}", seismogram.time(n));
    for (const Channel& channel : seismogram.channels) {
      fmt::format_to(out, ",{:.8e}", channel.samples[n] + 0.0F);  // adding 0 turns -0 into 0
    }
    text += '\n';
  }
  return text;
}

std::string format_spectra_csv(const std::vector<double>& periods,
                               const std::vector<Seismogram>& seismograms) {
  std::string text = "receiver,period,rotd50\n";
  for (const Seismogram& one : seismograms) {
    // A row that began with # would be a comment to many readers.
    const std::string name = csv_cell(one.name.starts_with('#') ? "'" + one.name : one.name);
    for (std::size_t n = 0; n < periods.size(); ++n)
      text += fmt::format("{},{},{:.8e}\n", name, periods[n], one.spectrum[n]);
  }
  return text;
}

void read_spectra_csv(const std::filesystem::path& path, const std::vector<double>& periods,
                      std::vector<Seismogram>& seismograms) {
  const TextTable table(path, {{"rotd50"}});
  const TextTable::Column names = table.require({"receiver"});
  const TextTable::Column times = table.require({"period"});
  const std::vector<float> values = read_channel(table, table.require({"rotd50"}).index).samples;
  if (values.size() != seismograms.size() * periods.size())
    throw InputError({path.string()}, "it must have one row for each receiver and period");
  // A table does not keep all of a name's blanks and marks.
  const auto letters = [](std::string name) {
    std::erase_if(name, [](char one) { return !std::isalnum(one, std::locale::classic()); });
    return name;
  };
  for (std::size_t row = 0; row < values.size(); ++row) {
    Seismogram& one = seismograms[row / periods.size()];
    const double period = periods[row % periods.size()];
    if (letters(std::string(table.text(row, names))) != letters(one.name) ||
        std::abs(table.number(row, times) / period - 1) > 1e-6) {
      throw InputError(table.place(row),
                       fmt::format("the row of '{}' at {:g} s is due here, as the run wrote it",
                                   one.name, period));
    }
    one.spectrum.push_back(values[row]);
  }
}

Seismogram read_seismogram_csv(const std::filesystem::path& path) {
  const TextTable table(path, {{"time"}});
  const TextTable::Column time = table.require({"time"}, Dimension::time);
  Seismogram seismogram{.name = path.stem().string()};
  const std::vector<std::string>& names = table.columns();
  for (std::size_t column = 0; column < names.size(); ++column) {
    if (names[column].empty()) continue;
    if (std::count(names.begin(), names.end(), names[column]) > 1) {
      throw InputError({path.string()}, fmt::format("two columns are named '{}'", names[column]));
    }
    if (column == time.index) {
      read_times(table, time, seismogram);
    } else {
      seismogram.channels.push_back(read_channel(table, column));
    }
  }
  if (seismogram.channels.empty()) throw InputError({path.string()}, "it has only a time column");
  return seismogram;
}

}  // namespace starquake
