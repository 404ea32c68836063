"""What one run or shot has given."""

from __future__ import annotations

import datetime
import html
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ._grids import Grids

if TYPE_CHECKING:
    import obspy  # type: ignore[import-untyped,import-not-found,unused-ignore]
    import xarray

    from ._core import Part


def in_frame(report: str) -> str | None:
    """For a notebook, whose own styles and scripts must stay apart from the page's."""
    if not report:
        return None
    return (
        f'<iframe sandbox="allow-scripts" srcdoc="{html.escape(report)}" '
        'style="width: 100%; height: 700px; border: 0; background: white"></iframe>'
    )


def _known(values: dict[str, Any]) -> dict[str, float]:
    return {name: float(value) for name, value in values.items() if not np.isnan(value)}


class Result:
    """The seismograms, maps and snapshots of a run or a shot. A notebook shows its report."""

    data: NDArray[np.float32]
    """[receiver, component, sample], with the components of the CSV files: z points down."""
    times: NDArray[np.float64]
    """Of the samples, in s from `origin_time`. They may begin before 0."""
    interval: float
    origin_time: datetime.datetime | None
    """The date of time 0, if the case has one."""
    names: tuple[str, ...]
    """The receivers', in the order of the case."""
    positions: NDArray[np.float64]
    """The receivers', as [receiver, axis]."""
    components: tuple[str, ...]
    """Such as ("vx", "vy", "vz")."""
    quantity: str
    unit: str
    periods: NDArray[np.float64]
    spectra: NDArray[np.float32]
    """RotD50 in m/s², as [receiver, period], at the `periods` of `output.spectra`."""
    maps: Grids
    """`pgv`, `pga` and `pgd` as [x, y], `rotd50` as [period, x, y], and their axes."""
    snapshots: Grids
    """Such as `vx_z0`, as [time, x, y]. Each is read when it is first asked for."""
    checksum: str
    """As in run.json. It is the same on every device."""
    info: dict[str, Any]
    """The keys of run.json. A survey's shot has its entry among the `shots` there."""
    report: str
    """The text of report.html. A survey's shot has none of its own."""

    def __init__(self, part: Part, info: dict[str, Any], report: str) -> None:
        self.data, self.interval = part["data"], part["interval"]
        self.times = part["start"] + self.interval * np.arange(self.data.shape[2], dtype=np.float64)
        date = part["origin_time"]
        self.origin_time = datetime.datetime.fromisoformat(date) if date else None
        self.names, self.positions = tuple(part["names"]), part["positions"]
        self.components = tuple(part["components"])
        self.quantity, self.unit = part["quantity"], part["unit"]
        self.periods, self.spectra = np.array(part["periods"], np.float64), part["spectra"]
        self.maps, self.snapshots = Grids(part["maps"])._load(), Grids(part["snapshots"])
        self.checksum, self.info, self.report = info["checksum"], info, report
        self._codes, self._channels = part["codes"], part["channels"]
        self._orientations, self._sites = part["orientations"], part["sites"]

    def to_xarray(self) -> xarray.Dataset:
        """A variable for each component, over `receiver` and `time` in s, and `rotd50` if any."""
        import xarray

        places = dict(zip(("north", "east", "depth"), self.positions.T, strict=True))
        for name in ("latitude", "longitude"):
            if not np.isnan(self._sites[name]).all():
                places[name] = self._sites[name]
        dataset = xarray.Dataset(
            {
                name: (("receiver", "time"), self.data[:, n], {"units": self.unit})
                for n, name in enumerate(self.components)
            },
            {
                "receiver": list(self.names),
                "time": ("time", self.times, {"units": "s"}),
                **{name: ("receiver", values) for name, values in places.items()},
            },
            {"quantity": self.quantity, "checksum": self.checksum},
        )
        if self.origin_time:
            dataset.attrs["origin_time"] = self.origin_time.isoformat()
        if self.periods.size:
            dataset.coords["period"] = ("period", self.periods, {"units": "s"})
            dataset["rotd50"] = (("receiver", "period"), self.spectra, {"units": "m/s^2"})
        return dataset

    def to_obspy(self) -> obspy.Stream:
        """A copy, with the codes of miniSEED. A motion points true north, true east and up.

        Each trace's stats have `coordinates`, `orientation`, `distance` in m, `azimuth` and
        `back_azimuth`, as far as those are known, and the receiver's `name`.
        """
        import obspy

        start = obspy.UTCDateTime(self.origin_time or 0) + float(self.times[:1].sum())
        traces = []
        for n, codes in enumerate(self._codes):
            site = {name: values[n] for name, values in self._sites.items()}
            x, y, z = self.positions[n]
            place = {name: site[name] for name in ("latitude", "longitude")}
            place.update(elevation=site["burial"] - z, local_depth=site["burial"], x=x, y=y, z=z)
            shared = {
                **dict(zip(("network", "station", "location"), codes, strict=True)),
                **_known({name: site[name] for name in ("distance", "azimuth", "back_azimuth")}),
                "starttime": start,
                "delta": self.interval,
                "name": self.names[n],
                "coordinates": _known(place),
            }
            sensors = zip(self._channels, self._sensed(n), self._orientations[n], strict=True)
            for channel, samples, (azimuth, dip) in sensors:
                orientation = _known({"azimuth": azimuth, "dip": dip})
                header = {**shared, "channel": channel, "orientation": orientation}
                traces.append(obspy.Trace(samples.astype(np.float32), header))
        return obspy.Stream(traces)

    def _sensed(self, receiver: int) -> list[NDArray[Any]]:
        if not self._channels[0].endswith("N"):
            return list(self.data[receiver])
        x, y, z = self.data[receiver].astype(np.float64)
        angle = np.radians(self._sites["x_azimuth"][receiver])
        return [x * np.cos(angle) - y * np.sin(angle), x * np.sin(angle) + y * np.cos(angle), -z]

    def __repr__(self) -> str:
        receivers, _, samples = self.data.shape
        return (
            f"<Result: {self.quantity} at {receivers} receivers, {samples} samples, "
            f"checksum {self.checksum}>"
        )

    def _repr_html_(self) -> str | None:
        return in_frame(self.report)
