#include "formats/seismograms/miniseed_seismograms.hpp"

#include <libmseed.h>

#include <algorithm>
#include <exception>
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

std::vector<Seismogram> read_miniseed(const std::filesystem::path& path, Instant epoch) {
  std::string bytes = read_file(path);
  std::vector<Seismogram> traces;
  hptime_t before = 0;
  for (std::size_t at = 0; at < bytes.size();) {
    MSRecord* parsed = nullptr;
    const auto rest = static_cast<int>(std::min<std::size_t>(bytes.size() - at, MAXRECLEN));
    const int status = msr_parse(&bytes[at], rest, &parsed, -1, /*dataflag=*/1, /*verbose=*/0);
    const std::unique_ptr<MSRecord, void (*)(MSRecord*)> record(
        parsed, [](MSRecord* own) { msr_free(&own); });
    if (status != MS_NOERROR || record->sampletype != 'f')
      throw InputError({path.string()},
                       "there is no whole record of floats at byte " + std::to_string(at));
    at += record->reclen;
    // All traces begin at one time.
    if (traces.empty() || record->starttime <= before) {
      const Instant start(std::chrono::microseconds(record->starttime));
      traces.push_back({record->station,
                        seconds_between(epoch, start),
                        1 / record->samprate,
                        {{record->channel}}});
    }
    before = record->starttime;
    std::vector<float>& samples = traces.back().channels[0].samples;
    const auto* first = static_cast<const float*>(record->datasamples);
    samples.insert(samples.end(), first, first + record->numsamples);
  }
  return traces;
}

}  // namespace starquake
