#include "store/results/stage_results.hpp"

#include "formats/seismograms/miniseed_inventory.hpp"
#include "formats/seismograms/miniseed_seismograms.hpp"
#include "formats/seismograms/netcdf_results.hpp"
#include "formats/seismograms/sac_file.hpp"
#include "formats/seismograms/segy_seismograms.hpp"
#include "formats/seismograms/seismogram_csv.hpp"
#include "store/common/result_files.hpp"

namespace starquake {
namespace {

void stage_sac(const Scenario& scenario, const std::vector<Seismogram>& seismograms,
               ResultsFolder& folder) {
  const SacEvent event(scenario);
  const std::vector<StationCode> codes = sac_codes(scenario.receivers);
  for (std::size_t n = 0; n < seismograms.size(); ++n) {
    const auto files = format_sac(scenario, event, scenario.receivers[n], codes[n], seismograms[n]);
    for (std::size_t c = 0; c < files.size(); ++c) {
      const std::string ending = sac_ending(names_of(scenario.output.quantity).sensors[c]);
      write_file(folder.stage_seismogram(seismograms[n].name + ending), files[c]);
    }
  }
}

}  // namespace

void stage_results(const Scenario& scenario, const Results& results,
                   const std::optional<std::filesystem::path>& snapshots, ResultsFolder& folder) {
  if (snapshots) folder.adopt(kSnapshotsFile, *snapshots);
  if (scenario.output.peak_motion)
    write_peak_motion(folder.stage(kPeakMotionFile), scenario, results.peak_motion);
  const std::vector<Seismogram>& seismograms = results.seismograms;
  if (seismograms.empty()) return;
  if (scenario.output.has_spectra_at_receivers())
    write_file(folder.stage(kSpectraFile),
               format_spectra_csv(scenario.output.periods, seismograms));
  for (const Format format : scenario.output.formats) {
    switch (format) {
      case Format::csv:
        for (const Seismogram& one : seismograms)
          write_file(folder.stage_seismogram(one.name + kCsvEnding), format_seismogram_csv(one));
        break;
      case Format::sac: stage_sac(scenario, seismograms, folder); break;
      case Format::mseed:
        write_miniseed(folder.stage(kMiniseedFile), scenario, seismograms);
        write_file(folder.stage(kStationXmlFile), format_station_xml(scenario));
        break;
      case Format::segy: write_segy(folder.stage(kSegyFile), scenario, seismograms); break;
      case Format::netcdf:
        write_netcdf_seismograms(folder.stage(kNetcdfFile), scenario, seismograms);
        break;
    }
  }
}

}  // namespace starquake
