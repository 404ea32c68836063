#include "store/results/stored_results.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "formats/case/points.hpp"
#include "formats/common/segy_reader.hpp"
#include "formats/seismograms/miniseed_seismograms.hpp"
#include "formats/seismograms/netcdf_results.hpp"
#include "formats/seismograms/sac_file.hpp"
#include "formats/seismograms/seismogram_csv.hpp"
#include "store/common/result_files.hpp"
#include "store/results/common_json.hpp"
#include "store/results/output_folder.hpp"
#include "store/results/plan_json.hpp"

namespace starquake {
namespace {

namespace fs = std::filesystem;

constexpr const char* kSummary = "a run's summary";

/// Names become paths, which must stay inside the folder.
std::string name_in(const Json& entry) {
  std::string name = entry.at("name");
  if (const std::optional<std::string> fault = fault_of_name(name))
    throw std::invalid_argument("a name " + *fault);
  return name;
}

std::optional<Instant> epoch_in(const Json& entry) {
  return parse_instant(optional_at<std::string>(entry, "origin_time").value_or(""));
}

/// One run.json, and the files beside it.
class RunFiles {
 public:
  RunFiles(fs::path folder, const Json& run) : folder_(std::move(folder)), run_(run) {}

  [[nodiscard]] bool has(const char* name) const {
    return lists(run_, "files", name) && exists(folder_ / name);
  }
  [[nodiscard]] std::shared_ptr<const NetcdfFile> grids(const char* name) const {
    if (!has(name)) return nullptr;
    auto file = std::make_shared<const NetcdfFile>(folder_ / name);
    file->check_length();
    return file;
  }

  /// All but its seismograms. Release 0.1 wrote no origin or hypocentre here.
  [[nodiscard]] Gather layout() const {
    Gather gather{.quantity = quantity_in(run_), .epoch = epoch_in(run_)};
    gather.channel = run_.value("channel", names_of(gather.quantity).channel);
    if (run_.contains("origin")) {
      gather.frame = frame_in(run_.at("origin"));
    } else if (has(kPeakMotionFile) || has(kSnapshotsFile)) {
      gather.frame =
          read_netcdf_frame(folder_ / (has(kPeakMotionFile) ? kPeakMotionFile : kSnapshotsFile));
    }
    for (const Json& entry : run_.at("receivers")) {
      Receiver& receiver =
          gather.receivers.emplace_back(Receiver{name_in(entry), entry.at("position")});
      if (entry.contains("gauge_length"))
        receiver.gauge = {entry.at("gauge_length"), entry.at("direction")};
      gather.sites.push_back({.burial = entry.value("burial", receiver.position[2])});
    }
    gather.locate(optional_at<Vec3>(run_, "hypocentre"));
    return gather;
  }

  /// From the first format that is there. Those in the grid's axes are exact, so they come first.
  [[nodiscard]] bool read_seismograms(Gather& gather) const {
    if (gather.receivers.empty()) return true;
    const auto file_of = [&](std::size_t n, const std::string& ending) {
      return folder_ / kSeismogramFolder / (gather.receivers[n].name + ending);
    };
    const std::string_view sensors = names_of(gather.quantity).sensors;
    const bool has_sac =
        lists(run_, "formats", "sac") && exists(file_of(0, sac_ending(sensors[0])));
    for (std::size_t n = 0; has_sac && n < gather.sites.size(); ++n) {
      if (!gather.sites[n].bearing) read_sac(file_of(n, sac_ending(sensors[0])), &gather.sites[n]);
    }

    if (has(kNetcdfFile)) {
      gather.seismograms = read_netcdf_seismograms(folder_ / kNetcdfFile, gather.quantity);
    } else if (lists(run_, "formats", "csv") && exists(file_of(0, kCsvEnding))) {
      for (std::size_t n = 0; n < gather.receivers.size(); ++n)
        gather.seismograms.push_back(read_seismogram_csv(file_of(n, kCsvEnding)));
    } else if (has(kSegyFile)) {
      read_record(SegyReader(folder_ / kSegyFile), 0, gather);
    } else if (has_sac) {
      std::vector<Seismogram> traces;
      for (std::size_t n = 0; n < gather.receivers.size(); ++n) {
        for (const char sensor : sensors)
          traces.push_back(read_sac(file_of(n, sac_ending(sensor))));
      }
      join_sensors(std::move(traces), gather);
    } else if (has(kMiniseedFile)) {
      std::vector<Seismogram> traces;
      for (RecordedTrace& trace : read_miniseed(folder_ / kMiniseedFile))
        traces.push_back(
            {.interval = trace.interval, .channels = {{"", std::move(trace.samples)}}});
      join_sensors(std::move(traces), gather);
    }
    return !gather.seismograms.empty();
  }

  static void read_record(const SegyReader& file, std::size_t record, Gather& gather) {
    const std::size_t components = names_of(gather.quantity).count;
    const std::size_t traces = components * gather.receivers.size();
    if ((record + 1) * traces > static_cast<std::size_t>(file.traces()))
      file.refuse("it has fewer traces than run.json says");
    auto trace = static_cast<int>(record * traces);
    gather.seismograms.assign(gather.receivers.size(),
                              {.interval = 1e-6 * file.header(trace)[SEGY_TR_SAMPLE_INTER]});
    std::vector<double> values(file.samples());
    for (Seismogram& one : gather.seismograms) {
      for (std::size_t c = 0; c < components; ++c) {
        file.read(trace++, 0, values);
        one.channels.push_back({"", {values.begin(), values.end()}});
      }
    }
  }

  /// Gives the seismograms what run.json has more exactly, and their spectra.
  void complete(Gather& gather) const {
    const QuantityNames names = names_of(gather.quantity);
    if (gather.seismograms.size() != gather.receivers.size())
      throw InputError({folder_.string()},
                       "its files do not have the receivers that run.json lists");
    for (std::size_t n = 0; n < gather.seismograms.size(); ++n) {
      Seismogram& one = gather.seismograms[n];
      one.name = gather.receivers[n].name;
      const auto is_other = [&](const Channel& channel) {
        return channel.samples.size() != gather.seismograms[0].samples();
      };
      if (std::ssize(one.channels) != names.count || std::ranges::any_of(one.channels, is_other))
        throw InputError(
            {folder_.string()},
            fmt::format("the seismogram of '{}' has other components or samples than the run wrote",
                        one.name));
      one.start = run_.at("start_time");
      one.interval = run_.value("output_interval", one.interval);
      for (int c = 0; c < names.count; ++c) one.channels[c].name = names.components[c];
    }
    if (!has(kSpectraFile)) return;
    gather.periods = run_.at("spectra").get<std::vector<double>>();
    read_spectra_csv(folder_ / kSpectraFile, gather.periods, gather.seismograms);
  }

 private:
  static void join_sensors(std::vector<Seismogram> traces, Gather& gather) {
    const QuantityNames names = names_of(gather.quantity);
    const std::size_t count = std::min(gather.sites.size(), traces.size() / names.count);
    for (std::size_t n = 0; n < count; ++n) {
      Seismogram& one = gather.seismograms.emplace_back(std::move(traces[n * names.count]));
      for (int c = 1; c < names.count; ++c) {
        Channel& channel = traces[n * names.count + c].channels[0];
        if (channel.samples.size() == one.samples()) one.channels.push_back(std::move(channel));
      }
      if (names.sensors == "NEZ" && one.channels.size() == 3)
        turn_to_grid(one.channels, gather.sites[n].azimuth);
    }
  }

  fs::path folder_;
  const Json& run_;
};

/// Puts a survey's receivers where one of its shots had them. Only SEG-Y's headers know of a shot's
/// own spread, to a millimetre, and they are of no use without the frame of their map.
void place_for_shot(const Json& survey, std::size_t shot, const SegyReader& file, Gather& gather) {
  constexpr double kRounding = 0.02;  // m
  const Vec3 source = survey.at("shots").at(shot).at("position");
  const auto is_near = [](const Vec3& a, const Vec3& b) {
    return std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]) < kRounding;
  };
  for (std::size_t n = 0; n < gather.receivers.size(); ++n) {
    Vec3& position = gather.receivers[n].position;
    for (int axis = 0; axis < 2 && survey.at("receivers").at(n).value("relative", false); ++axis)
      position[axis] += source[axis];
    const SegyReader::Header header = file.header(
        static_cast<int>((shot * gather.receivers.size() + n) * names_of(gather.quantity).count));
    const auto point = [&](int north, int east, double z) {
      const auto [x, y] = gather.frame.from_map({header.scaled(north, SEGY_TR_SOURCE_GROUP_SCALAR),
                                                 header.scaled(east, SEGY_TR_SOURCE_GROUP_SCALAR)});
      return Vec3{x, y, z};
    };
    const Vec3 group = point(SEGY_TR_GROUP_Y, SEGY_TR_GROUP_X,
                             0 - header.scaled(SEGY_TR_RECV_GROUP_ELEV, SEGY_TR_ELEV_SCALAR));
    if (is_near(point(SEGY_TR_SOURCE_Y, SEGY_TR_SOURCE_X, source[2]), source) &&
        !is_near(group, position))
      position = group;
  }
  gather.locate(source);
}

[[noreturn]] void refuse_lacking(const fs::path& folder) {
  throw InputError({folder.string()}, "the seismograms that run.json lists are missing");
}

}  // namespace

StoredResults::StoredResults(const fs::path& folder) : folder_(absolute(folder)) {
  settle(folder);
  std::error_code error;
  written_ = last_write_time(folder_ / kRunJson, error);
  if (error) {
    throw InputError(
        {folder.string()},
        !is_directory(folder, error) ? "there is no such folder"
        : exists(folder / kManifestFile, error) || exists(folder / kCheckpointFolder, error)
            ? "its work has not finished. Add --resume to the call that began it."
            : "there is no run.json here, so it holds no results");
  }
  summary_ = read_json(folder_ / kRunJson, kJsonFormat, kSummary);
}

std::shared_ptr<const NetcdfFile> StoredResults::gradient() const {
  std::shared_ptr<const NetcdfFile> file = RunFiles(folder_, summary_).grids(kGradientFile);
  if (!file) throw InputError({folder_.string()}, "there is no gradient.nc here");
  return file;
}

std::string StoredResults::report() const {
  return exists(folder_ / kReportFile) ? read_file(folder_ / kReportFile) : "";
}

StoredResults::Part StoredResults::read(std::optional<std::size_t> shot) const try {
  if (std::error_code ignored; last_write_time(folder_ / kRunJson, ignored) != written_)
    throw InputError({folder_.string()}, "these results have been replaced since they were opened");
  if (summary_.contains("misfit"))
    throw InputError({folder_.string()}, "this folder holds a gradient, and no seismograms");
  if (shot) return read_shot(*shot);
  const RunFiles files(folder_, summary_);
  Gather gather = files.layout();
  if (!files.read_seismograms(gather)) refuse_lacking(folder_);
  files.complete(gather);
  return {std::move(gather), files.grids(kPeakMotionFile), files.grids(kSnapshotsFile)};
} catch (const Json::exception& error) {
  refuse_json(folder_ / kRunJson, kSummary, error);
} catch (const std::logic_error& error) {
  refuse_json(folder_ / kRunJson, kSummary, error);
}

StoredResults::Part StoredResults::read_shot(std::size_t shot) const {
  const Json& entry = summary_.at("shots").at(shot);
  if (entry.at("status") != "done")
    throw InputError({folder_.string()}, fmt::format("the shot '{}' has failed", name_in(entry)));
  const fs::path folder = folder_ / kShotsFolder / name_in(entry);
  const bool has_folder = exists(folder / kRunJson);
  const Json own = has_folder ? read_json(folder / kRunJson, kJsonFormat, kSummary) : Json();
  const RunFiles files(has_folder ? folder : folder_, has_folder ? own : summary_);
  Gather gather = files.layout();
  gather.epoch = epoch_in(entry);
  if (has_folder) gather.locate(entry.at("position").get<Vec3>());
  if (!files.read_seismograms(gather)) {
    if (!exists(folder_ / kSurveyFile)) refuse_lacking(folder_);
    const SegyReader file(folder_ / kSurveyFile);
    RunFiles::read_record(file, shot, gather);
    if (!has_folder) place_for_shot(summary_, shot, file, gather);
  }
  files.complete(gather);
  return {std::move(gather), files.grids(kPeakMotionFile), files.grids(kSnapshotsFile)};
}

}  // namespace starquake
