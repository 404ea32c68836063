#include "formats/observations/segy_records.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "formats/seismograms/recorded_trace.hpp"
#include "formats/stations/segy_geometry.hpp"

namespace starquake {
namespace {

constexpr int kOtherQuantity = -1;
constexpr int kUnlabelled = -2;

/// Finds the points that lie within a distance of another along x and y.
class NearPoints {
 public:
  NearPoints(std::vector<Vec3> points, double reach) : points_(std::move(points)), reach_(reach) {
    for (std::size_t n = 0; n < points_.size(); ++n) by_x_.emplace(points_[n][0], n);
  }

  /// The nearest that accept(n) takes, and of those that are as near the first.
  template <class Accept>
  [[nodiscard]] std::optional<std::size_t> find(const Vec3& to, const Accept& accept) const {
    constexpr double kRounding = 0.01;  // m
    std::vector<std::pair<double, std::size_t>> near;
    for (auto at = by_x_.lower_bound(to[0] - reach_);
         at != by_x_.end() && at->first <= to[0] + reach_; ++at) {
      const auto [x, y, z] = points_[at->second];
      if (std::abs(y - to[1]) <= reach_)
        near.emplace_back(std::hypot(x - to[0], y - to[1], z - to[2]), at->second);
    }
    std::optional<std::size_t> found;
    const double most = near.empty() ? 0 : std::ranges::min(near).first + kRounding;
    for (const auto& [distance, n] : near) {
      if (distance <= most && accept(n)) found = std::min(found.value_or(n), n);
    }
    return found;
  }

 private:
  std::vector<Vec3> points_;
  double reach_;
  std::multimap<double, std::size_t> by_x_;
};

}  // namespace

SegyRecords::SegyRecords(const std::filesystem::path& path, const Survey& survey)
    : survey_(survey), file_(path), place_{path.string()}, traces_(survey.shots.size()) {
  const Scenario overview = survey.overview();
  std::vector<Vec3> sources;
  for (const Source& source : overview.sources) sources.push_back(source.position);
  const NearPoints shots(std::move(sources), overview.domain.spacing / 2);
  std::map<std::pair<int, Vec3>, std::optional<std::size_t>> records;
  std::vector<int> all;
  for (int trace = 0; trace < file_.traces(); ++trace) {
    const SegyReader::Header header = file_.header(trace);
    if (component_of(header) == kOtherQuantity) continue;
    all.push_back(trace);
    if (!is_placed(header) && !has_coordinates_) continue;
    has_coordinates_ = true;
    const Vec3 source = source_in(file_, header, Locator{overview.domain.frame}, place_);
    const auto [record, fresh] = records.try_emplace({header[SEGY_TR_FIELD_RECORD], source});
    if (fresh)
      record->second = shots.find(source, [&](std::size_t shot) { return traces_[shot].empty(); });
    if (const std::optional<std::size_t> shot = record->second) traces_[*shot].push_back(trace);
  }
  if (has_coordinates_) return;
  const std::size_t each = overview.receivers.size() * overview.output.components();
  if (all.size() != each * traces_.size()) {
    file_.refuse(
        fmt::format("its {} traces have no coordinates, in bytes 73 to 88. There must then be one "
                    "for each shot, receiver and component, which makes {}.",
                    all.size(), each * traces_.size()));
  }
  for (std::size_t n = 0; n < all.size(); ++n) traces_[n / each].push_back(all[n]);
}

int SegyRecords::component_of(const SegyReader::Header& header) const {
  constexpr int kPressure = 11;
  constexpr int kInline = 14;
  const int kind = header[SEGY_TR_TRACE_ID];
  const Output& output = survey_.common.output;
  if (is_auxiliary(header)) return kOtherQuantity;
  if (kind < kPressure || kind > kInline + 3) return kUnlabelled;
  if (output.is_strain() || (kind == kPressure) != output.is_pressure()) return kOtherQuantity;
  if (kind > kInline)
    file_.refuse(
        "its components are rotated to each shot, by bytes 29-30. Give those of the sensors.");
  return kind == kPressure ? 0 : kInline - kind;
}

std::vector<std::ptrdiff_t> SegyRecords::channels_of(const Scenario& scenario,
                                                     std::size_t shot) const {
  const std::size_t components = scenario.output.components();
  std::vector<Vec3> positions;
  for (const Receiver& receiver : scenario.receivers) positions.push_back(receiver.position);
  const NearPoints receivers(std::move(positions), scenario.domain.spacing / 2);
  std::vector<bool> is_taken(scenario.receivers.size() * components);
  std::map<std::size_t, std::size_t> unlabelled;  // traces, by receiver
  std::vector<std::ptrdiff_t> channels;
  for (const int trace : traces_[shot]) {
    const SegyReader::Header header = file_.header(trace);
    const int component = component_of(header);
    // One that does not say takes its receiver's next.
    const auto channel_at = [&](std::size_t receiver) {
      std::size_t channel = receiver * components + std::max(0, component);
      while (component < 0 && is_taken[channel] && (channel + 1) % components > 0) ++channel;
      return channel;
    };
    const std::optional<std::size_t> receiver =
        has_coordinates_
            ? receivers.find(group_in(file_, header, Locator{scenario.domain.frame}, place_),
                             [&](std::size_t n) { return !is_taken[channel_at(n)]; })
            : channels.size() / components;
    channels.push_back(receiver ? static_cast<std::ptrdiff_t>(channel_at(*receiver)) : -1);
    if (!receiver) continue;
    is_taken[channels.back()] = true;
    if (component < 0 && !header.is_dead()) ++unlabelled[*receiver];
  }
  for (const auto& [receiver, count] : unlabelled) {
    const auto first = is_taken.begin() + static_cast<std::ptrdiff_t>(receiver * components);
    if (std::count(first, first + static_cast<std::ptrdiff_t>(components), false) == 0) continue;
    file_.refuse(
        fmt::format("the receiver '{}' has {} of its {} components, and bytes 29-30 do not say "
                    "which. They are 14 along x, 13 along y and 12 downward.",
                    scenario.receivers[receiver].name, count, components));
  }
  return channels;
}

std::vector<float> SegyRecords::of(std::size_t shot) const {
  const Scenario scenario = survey_.scenario_of(shot);
  const std::scoped_lock lock(mutex_);
  const std::vector<std::ptrdiff_t> channels = channels_of(scenario, shot);
  if (std::ranges::all_of(channels, [](std::ptrdiff_t channel) { return channel < 0; })) {
    const auto [x, y, z] = scenario.hypocentre().position;
    file_.refuse(fmt::format("it has no trace of the {} {} the shot at x = {:g}, y = {:g} m",
                             names_of(scenario.output.quantity).name,
                             channels.empty() ? "for" : "at a receiver of", x, y));
  }
  std::vector<float> values = no_observations(scenario);
  TimeFitter fitter(scenario);
  std::vector<double> read(file_.samples());
  for (std::size_t n = 0; n < channels.size(); ++n) {
    const SegyReader::Header header = file_.header(traces_[shot][n]);
    if (channels[n] < 0 || header.is_dead()) continue;
    const int microseconds =
        header[SEGY_TR_SAMPLE_INTER] > 0 ? header[SEGY_TR_SAMPLE_INTER] : file_.interval();
    if (microseconds <= 0) file_.refuse("it gives no sample interval");
    file_.read(traces_[shot][n], 0, read);
    const double delay = file_.is_first_revision()
                             ? header[SEGY_TR_DELAY_REC_TIME]
                             : header.scaled(SEGY_TR_DELAY_REC_TIME, SEGY_TR_SCALAR_TRACE_HEADER);
    fitter.fit(std::vector<float>(read.begin(), read.end()), delay / 1e3, microseconds / 1e6,
               channel_in(values, scenario, 0, static_cast<int>(channels[n])));
  }
  return values;
}

}  // namespace starquake
