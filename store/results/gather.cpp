#include "store/results/gather.hpp"

#include <cmath>
#include <utility>

namespace starquake {

void Gather::locate(const std::optional<Vec3>& source) {
  for (std::size_t n = 0; n < receivers.size(); ++n) {
    const Vec3& position = receivers[n].position;
    const Vec2 point{position[0], position[1]};
    Site& site = sites[n];
    site.azimuth = frame.azimuth_at(point);
    if (source) site.bearing = bearing_between(frame, *source, position);
    if (!frame.origin()) continue;
    const LatLon place = frame.to_geographic(point);
    site.location = {place.latitude, std::remainder(place.longitude, 360)};
  }
}

Gather gather_of(const Scenario& scenario, std::vector<Seismogram> seismograms) {
  const Output& output = scenario.output;
  Gather gather{.quantity = output.quantity,
                .channel = output.channel,
                .epoch = scenario.epoch,
                .frame = scenario.domain.frame,
                .receivers = scenario.receivers,
                .seismograms = std::move(seismograms)};
  if (output.has_spectra_at_receivers()) gather.periods = output.periods;
  for (const Receiver& receiver : scenario.receivers)
    gather.sites.push_back({.burial = scenario.domain.burial_of(receiver.position)});
  gather.locate(scenario.hypocentre().position);
  return gather;
}

}  // namespace starquake
