"""Maps and snapshots."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from numpy.typing import NDArray

from ._load import core

if TYPE_CHECKING:
    import xarray


class Grids(Mapping[str, NDArray[Any]]):
    """Arrays by name, with their axes, as a run's NetCDF file has them. Times are in seconds.

    `maps["pgv"]` is also `maps.pgv`. It is empty if the case asked for none.
    """

    def __init__(self, file: core.Grids | None) -> None:
        self._file = file
        self._layout = file.layout() if file else {}
        self._attributes = file.attributes() if file else {}
        self._arrays: dict[str, NDArray[Any]] = {}

    def dimensions(self, name: str) -> tuple[str, ...]:
        """The names of an array's axes, such as ("time", "north", "east")."""
        return self._layout[name][0]

    def to_xarray(self) -> xarray.Dataset:
        """What xarray makes of the file, with `decode_times=False`."""
        import xarray

        variables = {name: (axes, self[name], more) for name, (axes, more) in self._layout.items()}
        dataset = xarray.Dataset(variables, attrs=self._attributes)
        return xarray.decode_cf(dataset, decode_times=False, decode_timedelta=False)

    def __getitem__(self, name: str) -> NDArray[Any]:
        if name not in self._arrays:
            if self._file is None or name not in self._layout:
                raise KeyError(f"there is no '{name}' in {self!r}")
            self._arrays[name] = self._file.read(name)
        return self._arrays[name]

    def __getattr__(self, name: str) -> NDArray[Any]:
        if name.startswith("_") or name not in self._layout:
            raise AttributeError(name)
        return self[name]

    def __contains__(self, name: object) -> bool:
        return name in self._layout

    def __iter__(self) -> Iterator[str]:
        return iter(self._layout)

    def __len__(self) -> int:
        return len(self._layout)

    def __repr__(self) -> str:
        return f"<Grids: {', '.join(self) or 'none'}>"

    def __getstate__(self) -> dict[str, object]:
        return vars(self._load())

    def _load(self) -> Grids:
        """Reads all, and closes the file."""
        self._arrays, self._file = dict(self), None
        return self
