"""What a survey has given."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, overload

import numpy as np
from numpy.typing import NDArray

from ._load import core
from ._result import Result, in_frame

if TYPE_CHECKING:
    import obspy  # type: ignore[import-untyped,import-not-found,unused-ignore]
    import xarray

    from ._core import Part


class SurveyResult(Sequence[Result]):
    """A Result for each shot, by its number from 0 or by its name. A notebook shows its report.

    Those in a folder are read each time that they are asked for, so they need not fit in memory.
    """

    names: tuple[str, ...]
    """The shots'."""
    checksum: str
    """Of all the seismograms, as in run.json."""
    info: dict[str, Any]
    """The keys of run.json."""
    report: str
    """The text of report.html."""

    def __init__(self, shots: list[Part] | core.Folder, info: dict[str, Any], report: str) -> None:
        self.names = tuple(shot["name"] for shot in info["shots"])
        self.checksum, self.info, self.report = info["checksum"], info, report
        self._shots: list[Result] | core.Folder = (
            shots
            if isinstance(shots, core.Folder)
            else [Result(part, own, "") for part, own in zip(shots, info["shots"], strict=True)]
        )

    @cached_property
    def data(self) -> NDArray[np.float32]:
        """[shot, receiver, component, sample]."""
        data = np.empty((len(self), *self[0].data.shape), np.float32)
        for n, shot in enumerate(self):
            data[n] = shot.data
            shot.data = data[n]  # so that the samples are kept once
        return data

    @cached_property
    def times(self) -> NDArray[np.float64]:
        """Of the samples, in s from each shot's `origin_time`."""
        return self[0].times

    def to_xarray(self) -> xarray.Dataset:
        """As a Result's, with `shot` in front. Receivers that move have a place for each shot."""
        import xarray

        shots = [shot.to_xarray() for shot in self]
        dataset: xarray.Dataset = xarray.concat(
            shots, "shot", data_vars="all", coords="different", compat="equals", join="exact"
        )
        dataset.attrs = {"quantity": shots[0].attrs["quantity"], "checksum": self.checksum}
        places = np.array([shot["position"] for shot in self.info["shots"]]).T
        axes = zip(("north", "east", "depth"), places, strict=True)
        return dataset.assign_coords(
            {"shot": list(self.names), **{f"source_{axis}": ("shot", at) for axis, at in axes}}
        )

    def to_obspy(self) -> obspy.Stream:
        """The traces of one shot after another. Each has its shot's name as `stats.shot`."""
        import obspy

        stream = obspy.Stream()
        for name, shot in zip(self.names, self, strict=True):
            for trace in shot.to_obspy():
                trace.stats.shot = name
                stream.append(trace)
        return stream

    @overload
    def __getitem__(self, shot: int | str) -> Result: ...
    @overload
    def __getitem__(self, shot: slice) -> list[Result]: ...
    def __getitem__(self, shot: int | str | slice) -> Result | list[Result]:
        if isinstance(shot, slice):
            return [self[n] for n in range(len(self))[shot]]
        if isinstance(shot, str) and shot not in self.names:
            raise KeyError(f"there is no shot '{shot}'")
        number = self.names.index(shot) if isinstance(shot, str) else range(len(self))[shot]
        if isinstance(self._shots, list):
            return self._shots[number]
        return Result(self._shots.read(number), self.info["shots"][number], "")

    def __len__(self) -> int:
        return len(self.names)

    def __getstate__(self) -> dict[str, object]:
        return {**vars(self), "_shots": list(self)}

    def __repr__(self) -> str:
        return f"<SurveyResult: {len(self)} shots, checksum {self.checksum}>"

    def _repr_html_(self) -> str | None:
        return in_frame(self.report)
