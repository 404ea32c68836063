"""From a catalogue's earthquake to filtered, rotated seismograms, with ObsPy's objects.

The event and the stations are invented. For real ones, ask a data centre:

    client = obspy.clients.fdsn.Client("USGS")
    event = client.get_events(eventid=...)[0]
    inventory = obspy.clients.fdsn.Client("IRIS").get_stations(...)
"""

from pathlib import Path

import obspy
import starquake as sq
from obspy.core.inventory import Network, Station

event = obspy.read_events(Path(__file__).parent.parent / "basin" / "CMTSOLUTION")[0]
places = {"NEAR": (44.00, 10.98), "EAST": (43.98, 11.15), "FAR": (44.09, 11.12)}
stations = [Station(code, *place, elevation=0) for code, place in places.items()]
inventory = obspy.Inventory([Network("XX", stations)])

origin = event.preferred_origin()
case = sq.Case(
    {
        "domain": {
            "origin": {"latitude": origin.latitude, "longitude": origin.longitude},
            "x": [-3000, 16000],
            "y": [-3000, 20000],
            "depth": 8000,
            "max_frequency": 0.5,
        },
        "time": {"duration": 20, "lowpass": 0.5},
        "layer": [
            {"top": 0, "vp": 4000, "vs": 2300, "density": 2400, "qs": 100},
            {"top": 2500, "vp": 6000, "vs": 3460, "density": 2700, "qs": 300},
        ],
        "source": event,
        "receiver": inventory,
    }
)
stream = sq.run(case).to_obspy()

stream.taper(0.05).filter("bandpass", freqmin=0.1, freqmax=0.4, zerophase=True)
stream.rotate("NE->RT")
for trace in stream:
    peak = abs(trace.data).max()
    print(f"{trace.id:13} at {trace.stats.distance / 1e3:4.1f} km: {1e3 * peak:5.2f} mm/s")
stream.plot(outfile="earthquake.png", equal_scale=False)
