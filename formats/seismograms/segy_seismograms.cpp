#include "formats/seismograms/segy_seismograms.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "formats/common/segy_handle.hpp"
#include "formats/seismograms/channels.hpp"
#include "support/system/files.hpp"
#include "support/version.hpp"

namespace starquake {
namespace {

constexpr int kMostShort = 32'767;
constexpr double kMostLong = 2'147'483'647;

/// Values in a header are integers, with a power of ten to multiply or, if negative, divide by.
class Scalar {
 public:
  /// The finest that holds values up to `largest` in integers up to `most`.
  Scalar(double largest, double most, int finest) : divisor_(finest) {
    while (largest * divisor_ > most) divisor_ /= 10;
  }

  [[nodiscard]] int code() const {
    return static_cast<int>(std::lround(divisor_ > 1.5 ? -divisor_ : 1 / divisor_));
  }
  [[nodiscard]] int operator()(double value) const {
    return static_cast<int>(std::lround(value * divisor_));
  }

 private:
  double divisor_;
};

double farthest_on_map(const Domain& domain) {
  double farthest = 0;
  for (const double x : {domain.corner[0], domain.end(0)}) {
    for (const double y : {domain.corner[1], domain.end(1)}) {
      for (const double along : domain.frame.to_map({x, y}))
        farthest = std::max(farthest, std::abs(along));
    }
  }
  return farthest;
}

std::string textual_header(const Scenario& scenario, bool is_survey) {
  const QuantityNames names = names_of(scenario.output.quantity);
  const Frame& frame = scenario.domain.frame;
  std::vector<std::string> cards{
      fmt::format("Synthetic {} in {}, by starquake {}", names.name, names.unit, kVersion),
      fmt::format("{} for each receiver, in the order of run.json:", names.count == 1 ? "One trace"
                                                                     : names.count == 3
                                                                         ? "Three traces"
                                                                         : "Six traces"),
      scenario.output.is_pressure() ? "code 11, a pressure sensor"
      : scenario.output.is_strain()
          ? fmt::format("code 1, {}",
                        names.count == 1 ? "along the fibre" : "exx, eyy, ezz, exy, exz and eyz")
          : fmt::format("code 14 along azimuth {:g}, code 13 at 90 degrees more, code 12 downward",
                        frame.azimuth_at({})),
      "Bytes 13-16 number the receiver. X is easting and Y is northing, in m",
      frame.origin()
          ? fmt::format("Transverse Mercator on WGS84, from latitude {:.6f}, longitude {:.6f}",
                        frame.origin()->latitude, frame.origin()->longitude)
          : "",
      fmt::format("Time 0 is {}; the first sample is at {:.6f} s",
                  is_survey ? "each shot's own" : format_instant(epoch_of(scenario)),
                  scenario.first_sample_time())};
  if (is_survey)
    cards.emplace_back("Bytes 9-12 and 17-20 number the shot. Code 2 marks a dead trace");
  cards.resize(38);
  cards.insert(cards.end(), {"SEG Y REV1", "END TEXTUAL HEADER"});
  std::string text;
  for (std::size_t n = 0; n < cards.size(); ++n)
    text += fmt::format("C{:2} {:76.76}", n + 1, cards[n]);
  return text;
}

std::size_t traces_of(const Scenario& scenario) {
  return scenario.output.components() * scenario.receivers.size();
}

int microseconds_of(const Scenario& scenario) {
  return static_cast<int>(std::lround(1e6 * scenario.output_interval));
}

SegyBinaryHeader binary_header(const Scenario& scenario) {
  SegyBinaryHeader header{};
  const auto set = [&](int field, int value) { segy_set_bfield(header.data(), field, value); };
  if (traces_of(scenario) <= kMostShort)
    set(SEGY_BIN_TRACES, static_cast<int>(traces_of(scenario)));
  set(SEGY_BIN_INTERVAL, microseconds_of(scenario));
  set(SEGY_BIN_SAMPLES, scenario.output_samples);
  set(SEGY_BIN_FORMAT, SEGY_IEEE_FLOAT_4_BYTE);
  set(SEGY_BIN_SORTING_CODE, 1);        // as recorded
  set(SEGY_BIN_MEASUREMENT_SYSTEM, 1);  // metres
  set(SEGY_BIN_SEGY_REVISION, 0x0100);
  set(SEGY_BIN_TRACE_FLAG, 1);  // all of one length
  return header;
}

/// SEG-Y's number for the unit of the samples.
int unit_code(Quantity quantity) {
  if (quantity == Quantity::pressure) return 1;
  if (quantity == Quantity::displacement) return 5;
  if (quantity == Quantity::velocity) return 6;
  return quantity == Quantity::acceleration ? 7 : 0;  // it has none for a strain
}

SegyTraceHeader receiver_header(const Scenario& scenario, const Vec3& source,
                                const Vec3& receiver) {
  SegyTraceHeader header{};
  const auto set = [&](int field, int value) { segy_set_field(header.data(), field, value); };

  const Scalar in_depth(std::max(scenario.domain.end(2), -scenario.domain.corner[2]), kMostLong,
                        1000);
  const Vec2 shot = scenario.domain.frame.to_map({source[0], source[1]});
  const Vec2 group = scenario.domain.frame.to_map({receiver[0], receiver[1]});
  const Scalar on_map(
      std::max({farthest_on_map(scenario.domain), std::abs(group[0]), std::abs(group[1])}),
      kMostLong, 1000);
  set(SEGY_TR_OFFSET,
      static_cast<int>(std::lround(std::hypot(group[0] - shot[0], group[1] - shot[1]))));
  set(SEGY_TR_RECV_GROUP_ELEV, in_depth(-receiver[2]));
  const Domain& domain = scenario.domain;
  set(SEGY_TR_SOURCE_SURF_ELEV, in_depth(domain.burial_of(source) - source[2]));
  set(SEGY_TR_SOURCE_DEPTH, in_depth(domain.burial_of(source)));
  if (domain.has_water()) {
    set(SEGY_TR_SOURCE_WATER_DEPTH, in_depth(std::max(0.0, domain.ground_at(source))));
    set(SEGY_TR_GROUP_WATER_DEPTH, in_depth(std::max(0.0, domain.ground_at(receiver))));
  }
  set(SEGY_TR_ELEV_SCALAR, in_depth.code());
  set(SEGY_TR_SOURCE_GROUP_SCALAR, on_map.code());
  set(SEGY_TR_SOURCE_X, on_map(shot[1]));
  set(SEGY_TR_SOURCE_Y, on_map(shot[0]));
  set(SEGY_TR_GROUP_X, on_map(group[1]));
  set(SEGY_TR_GROUP_Y, on_map(group[0]));
  set(SEGY_TR_CDP_X, on_map((shot[1] + group[1]) / 2));
  set(SEGY_TR_CDP_Y, on_map((shot[0] + group[0]) / 2));
  set(SEGY_TR_COORD_UNITS, 1);  // a length
  set(SEGY_TR_MEASURE_UNIT, unit_code(scenario.output.quantity));
  set(SEGY_TR_SAMPLE_COUNT, scenario.output_samples);
  set(SEGY_TR_SAMPLE_INTER, microseconds_of(scenario));

  // Many readers ignore the scalar of times, so it is 1 where whole milliseconds will do.
  const double delay = 1e3 * scenario.first_sample_time();
  const Scalar in_time(-delay, kMostShort, std::abs(delay - std::round(delay)) < 1e-6 ? 1 : 1000);
  set(SEGY_TR_DELAY_REC_TIME, in_time(delay));
  set(SEGY_TR_SCALAR_TRACE_HEADER, in_time.code());
  if (!scenario.epoch) return header;
  const CalendarTime time = calendar_time(*scenario.epoch);
  set(SEGY_TR_YEAR_DATA_REC, time.year);
  set(SEGY_TR_DAY_OF_YEAR, day_of_year(*scenario.epoch));
  set(SEGY_TR_HOUR_OF_DAY, time.hour);
  set(SEGY_TR_MIN_OF_HOUR, time.minute);
  set(SEGY_TR_SEC_OF_MIN, static_cast<int>(time.second));
  set(SEGY_TR_TIME_BASE_CODE, 4);  // UTC
  return header;
}

}  // namespace

std::optional<std::string> segy_fault(const Scenario& scenario) {
  const double microseconds = 1e6 * scenario.output_interval;
  if (microseconds > kMostShort || microseconds < 0.5 ||
      std::abs(microseconds - std::round(microseconds)) > 1e-6) {
    return fmt::format(
        "SEG-Y needs an interval of 1 to {} whole microseconds, and output.interval is {:.10g} s",
        kMostShort, scenario.output_interval);
  }
  if (scenario.output_samples > kMostShort) {
    return fmt::format(
        "SEG-Y holds {} samples in a trace, and there are {}. Raise output.interval.", kMostShort,
        scenario.output_samples);
  }
  if (std::max(farthest_on_map(scenario.domain), scenario.domain.end(2)) > kMostLong / 4)
    return "the domain's coordinates are too large for its headers";
  return std::nullopt;
}

void begin_segy(const std::filesystem::path& path, const Scenario& scenario, bool is_survey) {
  const auto check = [&](bool done) {
    if (!done)
      throw RunError(fmt::format("{}: cannot write it: {}", path.string(), system_error_text()));
  };
  const SegyHandle file(segy_open(path.c_str(), "w+b"));
  check(file != nullptr);
  const SegyBinaryHeader binary = binary_header(scenario);
  check(segy_write_textheader(file.get(), 0, textual_header(scenario, is_survey).c_str()) ==
        SEGY_OK);
  check(segy_write_binheader(file.get(), binary.data()) == SEGY_OK);
  check(segy_flush(file.get(), /*async=*/false) == SEGY_OK);
}

std::int64_t segy_offset(const Scenario& scenario, std::size_t record) {
  const std::int64_t trace =
      SEGY_TRACE_HEADER_SIZE + segy_trsize(SEGY_IEEE_FLOAT_4_BYTE, scenario.output_samples);
  return SEGY_TEXT_HEADER_SIZE + SEGY_BINARY_HEADER_SIZE +
         static_cast<std::int64_t>(record * traces_of(scenario)) * trace;
}

std::string segy_record(const Scenario& scenario, const std::vector<Seismogram>& seismograms,
                        std::size_t record) {
  constexpr std::array kTraceCodes{14, 13, 12};  // in-line, cross-line and vertical
  constexpr int kPressure = 11;
  constexpr int kOther = 1;
  constexpr int kDead = 2;
  const Vec3 source = scenario.hypocentre().position;
  std::string bytes;
  bytes.reserve(segy_offset(scenario, 1));
  std::size_t trace = record * traces_of(scenario);
  for (std::size_t n = 0; n < scenario.receivers.size(); ++n) {
    const Vec3& position = scenario.receivers[n].position;
    const bool is_dead = seismograms.empty() || !scenario.zone_of(Receiver{"", position});
    SegyTraceHeader header = receiver_header(scenario, source, position);
    const auto set = [&](int field, std::size_t value) {
      segy_set_field(header.data(), field, static_cast<int>(value % (std::size_t{1} << 31U)));
    };
    set(SEGY_TR_FIELD_RECORD, record + 1);
    set(SEGY_TR_ENERGY_SOURCE_POINT, record + 1);
    set(SEGY_TR_NUMBER_ORIG_FIELD, n + 1);
    for (int c = 0; c < scenario.output.components(); ++c) {
      set(SEGY_TR_SEQ_LINE, ++trace);
      set(SEGY_TR_SEQ_FILE, trace);
      set(SEGY_TR_TRACE_ID, is_dead                         ? kDead
                            : scenario.output.is_pressure() ? kPressure
                            : scenario.output.is_strain()   ? kOther
                                                            : kTraceCodes[c]);
      std::vector<float> samples = is_dead ? std::vector<float>(scenario.output_samples)
                                           : seismograms[n].channels[c].samples;
      segy_from_native(SEGY_IEEE_FLOAT_4_BYTE, std::ssize(samples), samples.data());
      bytes.append(header.data(), header.size());
      bytes.append(reinterpret_cast<const char*>(samples.data()), samples.size() * sizeof(float));
    }
  }
  return bytes;
}

void write_segy(const std::filesystem::path& path, const Scenario& scenario,
                const std::vector<Seismogram>& seismograms) {
  begin_segy(path, scenario, /*is_survey=*/false);
  const std::string record = segy_record(scenario, seismograms, 0);
  RandomAccessFile(path, RandomAccessFile::Mode::update)
      .write(segy_offset(scenario, 0), std::as_bytes(std::span(record)));
}

}  // namespace starquake
