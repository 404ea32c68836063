#include "formats/seismograms/sac_file.hpp"

#include <GeographicLib/Math.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "support/system/files.hpp"
#include "support/text/text.hpp"

namespace starquake {
namespace {

// Where the header has its values, in words and, for text, in fields of eight letters.
enum Real : std::uint8_t {
  delta = 0,
  depmin,
  depmax,
  b = 5,
  e,
  o,
  stla = 31,
  stlo,
  stel,
  stdp,
  evla,
  evlo,
  evdp = 38,
  mag,
  user0,
  dist = 50,
  az,
  baz,
  gcarc,
  depmen = 56,
  cmpaz,
  cmpinc
};
enum Whole : std::uint8_t {
  nzyear = 0,
  nvhdr = 6,
  npts = 9,
  iftype = 15,
  idep,
  iztype,
  imagtyp = 25,
  leven = 35,
  lpspol,
  lovrok,
  lcalda
};
enum Label : std::uint8_t { kstnm = 0, kevnm_end = 2, khole, kuser0 = 17, kcmpnm = 20, knetwk };
enum Code : std::uint8_t { itime = 1, iunkn = 5, io = 11, imw = 55 };

constexpr int kUndefined = -12345;
constexpr int kHeaderVersion = 6;

struct Header {
  std::array<float, 70> reals;
  std::array<std::int32_t, 40> wholes;
  std::array<std::array<char, 8>, 24> texts;

  void set(int field, double value) { reals[field] = static_cast<float>(value); }
  void set(Label field, std::string_view text) {
    texts[field].fill(' ');
    text.copy(texts[field].data(), texts[field].size());
  }
  [[nodiscard]] std::string text(Label field) const {
    const std::string_view all(texts[field].data(), texts[field].size());
    const std::string_view own = trim(all.substr(0, all.find('\0')));
    return std::string(own == "-12345" ? "" : own);
  }
};
static_assert(sizeof(Header) == 632);

Header undefined_header() {
  Header header{};
  header.reals.fill(kUndefined);
  header.wholes.fill(kUndefined);
  for (std::size_t field = 0; field < header.texts.size(); ++field)
    header.set(static_cast<Label>(field), field == kevnm_end ? "" : "-12345");
  return header;
}

std::optional<Instant> reference_of(const Header& header) {
  const std::int32_t* date = &header.wholes[nzyear];
  const std::optional<Instant> new_year = instant_of({date[0], 1, 1});
  if (!new_year || std::any_of(date, date + 6, [](int part) { return part < 0 || part > 9999; }))
    return std::nullopt;
  return after(*new_year,
               (((date[1] - 1) * 24.0 + date[2]) * 60 + date[3]) * 60 + date[4] + date[5] / 1e3);
}

double origin_time_of(const Source& hypocentre) {
  return hypocentre.origin_time.value_or(hypocentre.begin());
}

void set_times(const Scenario& scenario, double origin_time, const Seismogram& seismogram,
               Header& header) {
  // The reference time holds whole milliseconds.
  const Instant reference = std::chrono::floor<std::chrono::milliseconds>(epoch_of(scenario));
  const double zero = seconds_between(reference, epoch_of(scenario));
  const CalendarTime time = calendar_time(reference);
  const auto milliseconds = static_cast<int>(std::lround(1e3 * time.second));
  const std::array date{time.year,   day_of_year(reference), time.hour,
                        time.minute, milliseconds / 1000,    milliseconds % 1000};
  std::copy(date.begin(), date.end(), &header.wholes[nzyear]);
  header.wholes[iztype] = zero + origin_time == 0 ? io : iunkn;
  header.wholes[npts] = static_cast<int>(seismogram.samples());
  header.set(delta, seismogram.interval);
  header.set(o, zero + origin_time);
  header.set(b, zero + seismogram.start);
  header.set(e, zero + seismogram.time(seismogram.samples() - 1));
}

void set_places(const Domain& domain, const Vec3& event, const Vec3& station, Header& header) {
  using GeographicLib::Math;
  for (int axis = 0; axis < 3; ++axis) header.set(user0 + axis, station[axis]);
  const Frame& frame = domain.frame;
  header.set(stdp, domain.burial_of(station));
  if (domain.terrain) header.set(stel, domain.burial_of(station) - station[2]);
  header.set(evdp, event[2] / 1e3);
  if (frame.origin()) {
    const LatLon from = frame.to_geographic({event[0], event[1]});
    const LatLon to = frame.to_geographic({station[0], station[1]});
    header.set(evla, from.latitude);
    header.set(evlo, Math::AngNormalize(from.longitude));
    header.set(stla, to.latitude);
    header.set(stlo, Math::AngNormalize(to.longitude));
  }
  const Bearing bearing = bearing_between(frame, event, station);
  header.set(gcarc, bearing.arc.value_or(kUndefined));
  header.set(dist, bearing.distance / 1e3);
  header.set(az, bearing.azimuth);
  header.set(baz, bearing.back_azimuth);
}

template <class Word>
void swap_bytes(std::span<Word> words) {
  for (Word& word : words)
    word = std::bit_cast<Word>(__builtin_bswap32(std::bit_cast<std::uint32_t>(word)));
}

}  // namespace

SacEvent::SacEvent(const Scenario& scenario)
    : position(scenario.hypocentre().position),
      origin_time(origin_time_of(scenario.hypocentre())),
      moment(scenario.moment()) {}

std::vector<std::string> format_sac(const Scenario& scenario, const SacEvent& event,
                                    const Receiver& receiver, const StationCode& code,
                                    const Seismogram& seismogram) {
  Header header = undefined_header();
  set_times(scenario, event.origin_time, seismogram, header);
  set_places(scenario.domain, event.position, receiver.position, header);
  if (event.moment > 0) {
    header.set(mag, magnitude_of_moment(event.moment));
    header.wholes[imagtyp] = imw;
  }
  header.wholes[nvhdr] = kHeaderVersion;
  header.wholes[iftype] = itime;
  header.wholes[idep] = iunkn;  // SAC's own codes stand for nanometres
  header.wholes[leven] = header.wholes[lovrok] = 1;
  header.wholes[lpspol] = 1;
  header.wholes[lcalda] = 0;
  header.set(knetwk, code.network);
  header.set(kstnm, code.station);
  if (!code.location.empty()) header.set(khole, code.location);
  header.set(kuser0, names_of(scenario.output.quantity).unit);

  std::vector<std::string> files;
  for (const auto& [letter, samples] : sensors_of(seismogram, scenario, receiver.position)) {
    header.set(kcmpnm, scenario.output.channel + letter);
    if (const auto orientation = orientation_of(letter, receiver, scenario.domain.frame)) {
      header.set(cmpaz, orientation->azimuth);
      header.set(cmpinc, orientation->dip + 90);
    }
    header.set(depmin, *std::min_element(samples.begin(), samples.end()));
    header.set(depmax, *std::max_element(samples.begin(), samples.end()));
    header.set(depmen, std::accumulate(samples.begin(), samples.end(), 0.0) /
                           static_cast<double>(samples.size()));
    files.emplace_back(reinterpret_cast<const char*>(&header), sizeof header);
    files.back().append(reinterpret_cast<const char*>(samples.data()),
                        samples.size() * sizeof(float));
  }
  return files;
}

bool is_sac(const std::filesystem::path& path) {
  const MappedFile file(path);
  if (file.text().size() < sizeof(Header)) return false;
  const std::string_view version =
      file.text().substr(offsetof(Header, wholes) + nvhdr * sizeof(float), sizeof(float));
  return std::count(version.begin(), version.end(), '\0') == 3;
}

Seismogram read_sac(const std::filesystem::path& path, Site* site) {
  RecordedTrace trace = read_sac_trace(path, site);
  return {path.stem().string(), trace.start, trace.interval, {{"", std::move(trace.samples)}}};
}

RecordedTrace read_sac_trace(const std::filesystem::path& path, Site* site) {
  const auto refuse = [&](const std::string& cause) { throw InputError({path.string()}, cause); };
  const RandomAccessFile file(path, RandomAccessFile::Mode::read);
  Header header{};
  if (!is_sac(path)) refuse("this is no binary SAC file");
  file.read(0, std::as_writable_bytes(std::span(&header, 1)));
  const bool swapped = (header.wholes[nvhdr] & 0xFF) == 0;
  if (swapped) {
    swap_bytes<float>(header.reals);
    swap_bytes<std::int32_t>(header.wholes);
  }
  if (header.wholes[nvhdr] != kHeaderVersion && header.wholes[nvhdr] != kHeaderVersion + 1) {
    refuse(fmt::format("its header has version {}; 6 and 7 can be read", header.wholes[nvhdr]));
  }
  if (header.wholes[leven] == 0 ||
      (header.wholes[iftype] != itime && header.wholes[iftype] != kUndefined))
    refuse("it is no evenly sampled time series");
  const std::int64_t held =
      (file.size() - std::int64_t{sizeof header}) / std::int64_t{sizeof(float)};
  if (header.wholes[npts] < 1 || header.wholes[npts] > held) {
    refuse(
        fmt::format("its header announces {} samples, but it holds {}", header.wholes[npts], held));
  }
  if (!(header.reals[delta] > 0) || !std::isfinite(header.reals[delta] + header.reals[b]) ||
      header.reals[b] == kUndefined) {
    refuse(fmt::format("DELTA = {:g} and B = {:g} give it no times", header.reals[delta],
                       header.reals[b]));
  }

  std::vector<float> samples(header.wholes[npts]);
  file.read(sizeof header, std::as_writable_bytes(std::span(samples)));
  if (swapped) swap_bytes<float>(samples);
  const auto bad = std::find_if(samples.begin(), samples.end(),
                                [](float value) { return !std::isfinite(value); });
  if (bad != samples.end())
    refuse(fmt::format("sample {} is not a finite number", bad - samples.begin() + 1));
  if (const auto& real = header.reals; site != nullptr) {
    if (real[stla] != kUndefined) site->location = {real[stla], real[stlo]};
    if (real[baz] != kUndefined) site->bearing = {1e3 * real[dist], real[az], real[baz]};
  }
  RecordedTrace trace{{header.text(knetwk), header.text(kstnm), header.text(khole)},
                      header.text(kcmpnm),
                      std::nullopt,
                      reference_of(header),
                      header.reals[b],
                      header.reals[delta],
                      std::move(samples)};
  if (header.reals[cmpaz] != kUndefined && header.reals[cmpinc] != kUndefined)
    trace.orientation = {header.reals[cmpaz], header.reals[cmpinc] - 90.0};
  return trace;
}

}  // namespace starquake
