#include "formats/seismograms/miniseed_seismograms.hpp"

#include <libmseed.h>

#include <algorithm>
#include <cmath>
#include <exception>
#include <map>
#include <memory>

#include "formats/seismograms/channels.hpp"
#include "support/system/files.hpp"

namespace starquake {
namespace {

constexpr int kRecordBytes = 4096;

struct RecordDeleter {
  void operator()(MSRecord* record) const {
    record->datasamples = nullptr;  // they are not the library's
    msr_free(&record);
  }
};

/// No exception may pass through the library.
struct Sink {
  FileWriter file;
  std::exception_ptr failure;

  static void take(char* bytes, int count, void* self) noexcept {
    auto& sink = *static_cast<Sink*>(self);
    try {
      if (!sink.failure) sink.file.write({bytes, static_cast<std::size_t>(count)});
    } catch (...) {
      sink.failure = std::current_exception();
    }
  }
};

template <class Blockette>
void add_blockette(MSRecord& record, int type) {
  Blockette empty{};
  if (msr_addblockette(&record, reinterpret_cast<char*>(&empty), sizeof empty, type, 0) == nullptr)
    throw std::bad_alloc();
}

}  // namespace

void write_miniseed(const std::filesystem::path& path, const Scenario& scenario,
                    const std::vector<Seismogram>& seismograms) {
  Sink sink{FileWriter(path)};
  const std::vector<StationCode> codes = seed_codes(scenario.receivers);
  for (std::size_t n = 0; n < seismograms.size(); ++n) {
    for (auto& [code, samples] :
         sensors_of(seismograms[n], scenario, scenario.receivers[n].position)) {
      const std::unique_ptr<MSRecord, RecordDeleter> record(msr_init(nullptr));
      if (!record) throw std::bad_alloc();
      codes[n].network.copy(record->network, 2);
      codes[n].station.copy(record->station, 5);
      codes[n].location.copy(record->location, 2);
      (scenario.output.channel + code).copy(record->channel, 3);
      record->dataquality = 'D';
      record->starttime =
          after(epoch_of(scenario), seismograms[n].start).time_since_epoch().count();
      record->samprate = 1 / seismograms[n].interval;
      record->reclen = kRecordBytes;
      record->encoding = DE_FLOAT32;
      record->byteorder = 1;
      record->sampletype = 'f';
      record->datasamples = samples.data();
      record->numsamples = std::ssize(samples);
      // The library fills these in: the rate as a float, and the microseconds.
      add_blockette<blkt_1000_s>(*record, 1000);
      add_blockette<blkt_1001_s>(*record, 1001);
      add_blockette<blkt_100_s>(*record, 100);
      std::int64_t packed = 0;
      msr_pack(record.get(), Sink::take, &sink, &packed, /*flush=*/1, /*verbose=*/0);
      if (sink.failure) std::rethrow_exception(sink.failure);
      if (packed != record->numsamples)
        throw RunError(path.string() + ": libmseed cannot pack " + seismograms[n].name);
    }
  }
  sink.file.close();
}

std::vector<RecordedTrace> read_miniseed(const std::filesystem::path& path) {
  std::string bytes = read_file(path);
  std::vector<RecordedTrace> traces;
  std::map<std::string, std::size_t> latest;  // by channel
  for (std::size_t at = 0; at < bytes.size();) {
    MSRecord* parsed = nullptr;
    const auto rest = static_cast<int>(std::min<std::size_t>(bytes.size() - at, MAXRECLEN));
    const int status = msr_parse(&bytes[at], rest, &parsed, -1, /*dataflag=*/1, /*verbose=*/0);
    const std::unique_ptr<MSRecord, void (*)(MSRecord*)> record(
        parsed, [](MSRecord* own) { msr_free(&own); });
    if (status != MS_NOERROR)
      throw InputError({path.string()}, "there is no whole record at byte " + std::to_string(at));
    at += record->reclen;
    if (record->sampletype == 'a' || record->numsamples == 0 || !(record->samprate > 0)) continue;
    RecordedTrace own{{record->network, record->station, record->location},
                      record->channel,
                      std::nullopt,
                      Instant(std::chrono::microseconds(record->starttime)),
                      0,
                      1 / record->samprate};
    const std::string name = own.code.text() + "." + own.channel;
    if (record->sampletype == 'i')
      throw InputError({path.string()}, name +
                                            " holds whole numbers, as raw counts are. Remove the "
                                            "instrument's response, and save it as floats.");
    const auto goes_on = [&](const RecordedTrace& trace) {
      const double late =
          seconds_between(trace.reference.value_or(Instant()), own.reference.value_or(Instant()));
      return trace.interval == own.interval &&
             std::abs(late / own.interval - static_cast<double>(trace.samples.size())) < 0.5;
    };
    const auto [entry, fresh] = latest.try_emplace(name);
    if (fresh || !goes_on(traces[entry->second])) {
      entry->second = traces.size();
      traces.push_back(own);
    }
    std::vector<float>& samples = traces[entry->second].samples;
    const auto append = [&](const auto* first) {
      samples.insert(samples.end(), first, first + record->numsamples);
    };
    record->sampletype == 'f' ? append(static_cast<const float*>(record->datasamples))
                              : append(static_cast<const double*>(record->datasamples));
  }
  return traces;
}

}  // namespace starquake
