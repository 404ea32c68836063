"""A misfit and its derivatives."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ._grids import Grids
from ._result import in_frame

if TYPE_CHECKING:
    from ._core import BySamples, Derivatives

_PROPERTIES = ("vp", "vs", "density")


@dataclass(frozen=True)
class SourceGradient:
    """The derivatives by one source."""

    shot: int
    """The number of its shot, from 0."""
    moment_tensor: NDArray[np.float64]
    """By the entries xx, yy, zz, xy, xz and yz."""
    force: NDArray[np.float64]
    pressure: float
    times: NDArray[np.float64]
    """Those of its time function's samples or, if it has a formula, of the seismograms."""
    time_function: NDArray[np.float64]
    """By its value at each of the `times`."""


def _as_given(own: BySamples | None) -> NDArray[np.float32] | None:
    if own is None:
        return None
    values, place, falls, unit = own
    if unit != 1:
        values *= np.float32(unit)
    if values.ndim < 3:
        return values
    return np.flip(values, tuple(np.flatnonzero(falls))).transpose(np.argsort(place))


def stored_gradient(grids: Grids) -> Derivatives:
    """Of a gradient.nc."""
    sources = []
    for n, shot in enumerate(grids.get("source_shot", ())):
        mechanism = [*grids["moment_tensor"][n], *grids["force"][n], grids["pressure"][n]]
        is_sample = ~np.isnan(grids["source_times"][n])
        times, values = (grids[name][n][is_sample] for name in ("source_times", "time_function"))
        sources.append((int(shot), mechanism, times, values))
    return {
        "model": {
            name: (grids[name], (0, 1, 2), (False,) * 3, 1) if name in grids else None
            for name in _PROPERTIES
        },
        "illumination": grids["illumination"],
        "sources": list(sources),
    }


class Gradient:
    """A misfit and its derivatives, summed over the shots. A notebook shows its report.

    Those by the model have the shape, the order and the unit of what the case was given: an array
    for a cube, one with a value for each layer, or one with no axes for a constant. A property that
    is not used, or follows from another, has None. `open` gives cubes as [x, y, z], in SI units.
    """

    misfit: float
    """`0.5 * sum((synthetic - observed)**2) * interval`. It is NaN for an adjoint source."""
    vp: NDArray[np.float32] | None
    vs: NDArray[np.float32] | None
    density: NDArray[np.float32] | None
    illumination: NDArray[np.float32]
    """The square of the forward field, integrated over time, at the domain's nodes [x, y, z]."""
    sources: tuple[SourceGradient, ...]
    """In the order of the case. A shot with more than 64 has none here."""
    checksum: str
    """As in run.json. It is the same on every device, and with any memory."""
    info: dict[str, Any]
    """The keys of run.json."""
    report: str
    """The text of report.html."""

    def __init__(self, derivatives: Derivatives, info: dict[str, Any], report: str) -> None:
        self.misfit = np.nan if info["misfit"] is None else info["misfit"]
        self.vp, self.vs, self.density = (
            _as_given(derivatives["model"][name]) for name in _PROPERTIES
        )
        self.illumination = derivatives["illumination"]
        self.sources = tuple(
            SourceGradient(
                shot, np.array(by[:6]), np.array(by[6:9]), by[9], np.array(times), np.array(values)
            )
            for shot, by, times, values in derivatives["sources"]
        )
        self.checksum, self.info, self.report = info["checksum"], info, report

    def __repr__(self) -> str:
        return f"<Gradient: misfit {self.misfit:.6g}, checksum {self.checksum}>"

    def _repr_html_(self) -> str | None:
        return in_frame(self.report)
