#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/seismograms/channels.hpp"

namespace starquake {

/// The seismograms of one run or shot, with all that places them.
struct Gather {
  Quantity quantity = Quantity::velocity;
  std::string channel;
  std::optional<Instant> epoch;
  std::vector<double> periods;  // of the seismograms' spectra, if they have any
  Frame frame;
  std::vector<Receiver> receivers;
  std::vector<Site> sites;
  std::vector<Seismogram> seismograms;

  /// Completes the sites from the frame and the receivers.
  void locate(const std::optional<Vec3>& source);
};

Gather gather_of(const Scenario& scenario, std::vector<Seismogram> seismograms);

}  // namespace starquake
