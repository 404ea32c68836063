#include "formats/observations/station_traces.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "formats/seismograms/miniseed_seismograms.hpp"
#include "formats/seismograms/sac_file.hpp"
#include "support/system/files.hpp"

namespace starquake {
namespace {

namespace fs = std::filesystem;

bool is_miniseed(const fs::path& file) {
  const MappedFile mapped(file);
  const std::string_view text = mapped.text();
  constexpr std::size_t kHeaderBytes = 48;
  return text.size() > kHeaderBytes &&
         std::string_view("DRQM").find(text[6]) != std::string_view::npos &&
         text.find_first_not_of(std::string_view("0123456789 \0", 12)) == 6;
}

/// The receivers by each code that may stand for them. A code that leaves a part out, and would fit
/// several, stands for none.
class StationIndex {
 public:
  explicit StationIndex(const std::vector<Receiver>& receivers) {
    const std::array written{sac_codes(receivers), seed_codes(receivers)};
    for (std::size_t n = 0; n < receivers.size(); ++n)
      exact_.emplace(code_of(receivers[n].name).text(), n);
    for (const std::vector<StationCode>& codes : written) {
      for (std::size_t n = 0; n < codes.size(); ++n) exact_.emplace(codes[n].text(), n);
    }
    for (std::size_t n = 0; n < receivers.size(); ++n)
      by_station_.emplace(code_of(receivers[n].name).station, n);
    for (const Receiver& receiver : receivers) codes_.push_back(code_of(receiver.name));
  }

  [[nodiscard]] std::optional<std::size_t> find(const StationCode& code) const {
    if (const auto exact = exact_.find(code.text()); exact != exact_.end()) return exact->second;
    const std::string synthetic = code_of("").network;
    std::vector<std::size_t> fitting;
    for (auto [at, end] = by_station_.equal_range(code.station); at != end; ++at) {
      const StationCode& own = codes_[at->second];
      if ((code.network.empty() || own.network == synthetic || own.network == code.network) &&
          (own.location.empty() || own.location == code.location))
        fitting.push_back(at->second);
    }
    return fitting.size() == 1 ? std::optional(fitting[0]) : std::nullopt;
  }

 private:
  std::map<std::string, std::size_t> exact_;
  std::multimap<std::string, std::size_t> by_station_;
  std::vector<StationCode> codes_;
};

/// A sensor's samples at the seismograms' times.
struct Fitted {
  std::string name;
  Vec3 direction{};   // in the grid's axes, if it has one
  int component = 0;  // otherwise
  std::vector<float> samples;
};

class StationReader {
 public:
  StationReader(const fs::path& path, const Scenario& scenario)
      : place_{path.string()},
        scenario_(scenario),
        sensors_(names_of(scenario.output.quantity).sensors),
        index_(scenario.receivers),
        fitter_(scenario) {}

  void take(const RecordedTrace& trace, const fs::path& file) {
    const std::string name = trace.code.text() + "." + trace.channel;
    example_ = name;
    const std::optional<std::size_t> receiver = index_.find(trace.code);
    std::optional<Fitted> sensor =
        receiver ? sensor_of(trace, *receiver, {file.string()}) : std::nullopt;
    if (!receiver || !sensor) return;
    sensor->name = name;
    sensor->samples.assign(scenario_.output_samples, NAN);
    Fitted& own = fitted_[*receiver].try_emplace(name, std::move(*sensor)).first->second;
    const double late =
        seconds_between(epoch_of(scenario_), trace.reference.value_or(epoch_of(scenario_)));
    // Without a date, a SAC file's own reference time is 0.
    fitter_.fit(trace.samples, trace.start + (scenario_.epoch || !is_sac(file) ? late : 0),
                trace.interval, own.samples);
  }

  [[nodiscard]] std::vector<float> values() const {
    if (fitted_.empty()) {
      throw InputError(place_, example_.empty()
                                   ? "there is no SAC or miniSEED file here"
                                   : fmt::format("no trace here is the {} at a receiver. One is "
                                                 "{}, and the first receiver is '{}'.",
                                                 names_of(scenario_.output.quantity).name, example_,
                                                 scenario_.receivers[0].name));
    }
    std::vector<float> all = no_observations(scenario_);
    for (const auto& [receiver, sensors] : fitted_) {
      refuse_twins(sensors);
      for (int c = 0; c < scenario_.output.components(); ++c)
        combine(sensors, c, channel_in(all, scenario_, receiver, c));
    }
    if (std::ranges::all_of(all, [](float value) { return std::isnan(value); })) {
      throw InputError(
          place_,
          fmt::format(
              "no trace covers the {:g} s from {}, which is time 0 by time.origin or the event.",
              scenario_.duration, format_instant(epoch_of(scenario_))));
    }
    return all;
  }

 private:
  static constexpr double kAskew = 1e-3;

  /// Nothing if it records something else.
  [[nodiscard]] std::optional<Fitted> sensor_of(const RecordedTrace& trace, std::size_t receiver,
                                                const Place& file) const {
    const std::string& channel = trace.channel;
    const char letter = channel.empty() ? ' ' : channel.back();
    const bool is_pressure =
        letter == 'H' || letter == 'P' || (channel.size() == 3 && channel[1] == 'D');
    if (sensors_ != "NEZ") {
      const std::size_t at = sensors_.find(is_pressure ? 'H' : letter);
      if (at == std::string_view::npos && !(sensors_.size() == 1 && channel.empty()))
        return std::nullopt;
      return Fitted{.component = channel.empty() ? 0 : static_cast<int>(at)};
    }
    if (is_pressure) return std::nullopt;
    const Frame& frame = scenario_.domain.frame;
    const Receiver& at = scenario_.receivers[receiver];
    const std::optional<Orientation> points =
        trace.orientation ? trace.orientation : orientation_of(letter, at, frame);
    if (!points) {
      throw InputError(
          file, fmt::format(
                    "the channel '{}' of {} does not say where it points. Rotate it to N, E and Z.",
                    channel, trace.code.text()));
    }
    const auto [x, y] =
        to_north_east({1, 0}, points->azimuth - frame.azimuth_at({at.position[0], at.position[1]}));
    const auto [level, down] = to_north_east({1, 0}, points->dip);
    return Fitted{.direction = {level * x, level * y, down}};
  }

  void refuse_twins(const std::map<std::string, Fitted>& sensors) const {
    for (auto one = sensors.begin(); one != sensors.end(); ++one) {
      for (auto other = std::next(one); other != sensors.end(); ++other) {
        const Fitted& a = one->second;
        const Fitted& b = other->second;
        const double overlap =
            std::inner_product(a.direction.begin(), a.direction.end(), b.direction.begin(), 0.0);
        if (sensors_ == "NEZ" ? std::abs(overlap) > 20 * kAskew : a.component == b.component) {
          throw InputError(place_,
                           fmt::format("{} and {} record the same component, or are not at right "
                                       "angles. Keep one instrument for each receiver.",
                                       a.name, b.name));
        }
      }
    }
  }

  /// It leaves a component out unless the sensors span it.
  void combine(const std::map<std::string, Fitted>& sensors, int component,
               std::span<float> values) const {
    std::vector<double> sums(values.size());
    double spanned = 0;
    for (const auto& [name, sensor] : sensors) {
      const double share = sensors_ == "NEZ"               ? sensor.direction[component]
                           : sensor.component == component ? 1
                                                           : 0;
      if (std::abs(share) < kAskew * kAskew) continue;
      spanned += share * share;
      for (std::size_t n = 0; n < sums.size(); ++n) sums[n] += share * sensor.samples[n];
    }
    if (std::abs(spanned - 1) < 20 * kAskew &&
        (sensors.size() > 1 || spanned > 1 - kAskew * kAskew))
      std::ranges::transform(sums, values.begin(),
                             [](double sum) { return static_cast<float>(sum); });
  }

  Place place_;
  const Scenario& scenario_;
  std::string_view sensors_;
  StationIndex index_;
  TimeFitter fitter_;
  std::map<std::size_t, std::map<std::string, Fitted>> fitted_;  // by receiver and channel
  std::string example_;
};

}  // namespace

bool holds_traces(const fs::path& file) {
  return is_regular_file(file) && !file.filename().string().starts_with('.') &&
         (is_miniseed(file) || is_sac(file));
}

std::vector<float> observed_at_stations(const fs::path& path, const Scenario& scenario) {
  StationReader reader(path, scenario);
  for (const fs::path& file : is_directory(path) ? list_folder(path) : std::vector{path}) {
    if (!holds_traces(file)) continue;
    for (const RecordedTrace& trace :
         is_miniseed(file) ? read_miniseed(file) : std::vector{read_sac_trace(file)})
      reader.take(trace, file);
  }
  return reader.values();
}

}  // namespace starquake
