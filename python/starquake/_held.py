"""Arrays and ObsPy's objects, as what the validator takes in place of a file.

Each `key` is for messages. Neither xarray nor ObsPy is imported here: whoever has their objects
has done that.
"""

from __future__ import annotations

import io
import numbers
import sys
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ._errors import BadInput
from ._load import core

if TYPE_CHECKING:
    from ._core import Variable

_AXES = (("x", "y", "z"), ("x", "y", "depth"), ("north", "east", "depth"))


def is_a(value: object, module: str, *names: str) -> bool:
    found = sys.modules.get(module)
    return found is not None and isinstance(value, tuple(getattr(found, name) for name in names))


def is_labelled(value: object) -> bool:
    return is_a(value, "xarray", "DataArray", "Dataset")


def is_array(value: object) -> bool:
    """NumPy's, or another library's that converts to one, but no single number."""
    if is_labelled(value):
        return is_a(value, "xarray", "Dataset") or np.ndim(value) > 0  # type: ignore[arg-type]
    return isinstance(value, list | tuple) or getattr(value, "ndim", 0) > 0


def numbers_of(value: Any, key: str) -> NDArray[Any]:
    """Without a copy, where it is an array already."""
    try:
        array: NDArray[Any] = np.asanyarray(value)
    except (TypeError, ValueError, RuntimeError) as error:
        raise BadInput(f"{key} is no array of numbers: {error}") from None
    if array.dtype.kind not in "fiu":
        raise BadInput(f"{key} must hold real numbers, and not {array.dtype}")
    return array


def _copy(array: NDArray[Any], is_double: bool = True) -> core.Array:
    """The one copy, which keeps a case the same whatever becomes of the caller's array."""
    own = core.Array(array.shape, is_double)
    view = own.view()
    with np.errstate(over="ignore"):  # the validator refuses what is infinite
        np.copyto(view, array, casting="unsafe")
    if np.ma.is_masked(array):  # type: ignore[no-untyped-call,unused-ignore]
        view[np.ma.getmaskarray(array)] = np.nan  # type: ignore[no-untyped-call,unused-ignore]
    return own


def _attributes(variable: Any) -> dict[str, str | list[float]]:
    found: dict[str, str | list[float]] = {}
    # Where xarray has unpacked the values, their limits are still packed.
    is_unpacked = "scale_factor" in variable.encoding or "add_offset" in variable.encoding
    for name, value in variable.attrs.items():
        listed = np.ravel(np.asarray(value, dtype=object)).tolist()
        if is_unpacked and str(name).startswith("valid_"):
            continue
        if isinstance(value, str):
            found[str(name)] = value
        elif all(isinstance(one, numbers.Real) for one in listed):
            found[str(name)] = [float(one) for one in listed]
    if "grid_mapping" in variable.encoding:
        found["grid_mapping"] = variable.encoding["grid_mapping"]
    return found


def _is_on_own_axes(variable: Any, table: Mapping[str, Any]) -> bool:
    """Whether it is indexed [x, y, ...], and nothing says that those are a map's."""
    says_more = {"x_axis", "crs"} & table.keys() or "grid_mapping" in _attributes(variable)
    if variable.dims[:2] != ("x", "y") or says_more:
        return False
    of_x = variable["x"].attrs  # these would make it an easting or a longitude
    return "standard_name" not in of_x and "degree" not in str(of_x.get("units"))


def dataset(value: Any, key: str, table: Mapping[str, Any], name: str) -> core.Held:
    """It is read as the NetCDF file that it would be saved as. `name` is for a lone array."""
    data = dict(value.data_vars) if hasattr(value, "data_vars") else {value.name or name: value}
    axes = {label: axis for label, axis in value.coords.items() if axis.ndim < 2}
    variables: list[Variable] = []
    for label, one in [*data.items(), *axes.items()]:
        if one.ndim == 0:  # such as a grid mapping, which is all in its attributes
            values = _copy(np.zeros(()))
        elif one.dtype.kind in "fiu":
            values = _copy(one.values, not np.can_cast(one.dtype, np.float32))
        elif one is value:
            raise BadInput(f"{key} must hold real numbers, and not {one.dtype}")
        else:
            continue
        variables.append((str(label), [str(dim) for dim in one.dims], values, _attributes(one)))
    grids = [one for one in data.values() if one.ndim > 1]
    is_local = grids and all(_is_on_own_axes(one, table) for one in grids)
    return core.Held(
        core.Kind.LOCAL_DATASET if is_local else core.Kind.DATASET, key, variables, b""
    )


def _has_coordinates(value: Any) -> bool:
    return is_labelled(value) and (hasattr(value, "data_vars") or bool(value.indexes))


def _in_order(value: Any, key: str) -> NDArray[Any]:
    """As [x, y, z], if its axes have those names."""
    for axes in _AXES if is_labelled(value) else ():
        if set(value.dims) == set(axes[: value.ndim]):
            value = value.transpose(*axes[: value.ndim])
    return numbers_of(value, key)


def cube(value: Any, key: str, table: Mapping[str, Any]) -> core.Held:
    if hasattr(value, "data_vars"):
        raise BadInput(f"{key} is a Dataset, which belongs in model.file")
    if _has_coordinates(value):
        return dataset(value, key, table, key.split(".")[1])
    values = _copy(_in_order(value, key), is_double=False)
    return core.Held(core.Kind.ARRAY, key, [("", [], values, {})], b"")


def model_values(value: Any, key: str) -> core.Array:
    """A constant, those of layers, or a cube."""
    values = numbers_of(value if _has_coordinates(value) else _in_order(value, key), key)
    return _copy(values, is_double=values.ndim < 2)


def _pair(table: dict[str, Any], name: str, default: float | None) -> NDArray[np.float64]:
    key, value = f"topography.{name}", table.pop(name, default)
    if value is None:
        raise BadInput(f"{key} is missing: an array needs the distance between its samples, in m")
    given = numbers_of(value, key).astype(float)
    if given.shape not in ((), (2,), (3,)) or not np.isfinite(given).all():
        raise BadInput(f"{key} must be a number, or one for each of x and y")
    return np.resize(given, 2)


def ground(value: Any, key: str, table: dict[str, Any]) -> core.Held:
    """A plain array takes its keys out of the table."""
    if _has_coordinates(value):
        return dataset(value, key, table, "elevation")
    heights = _in_order(value, key)
    if heights.ndim != 2 or min(heights.shape) < 2:
        raise BadInput(f"{key} needs 2 or more samples along x and y, but has {heights.shape}")
    if tuple(table.pop("shape", heights.shape)) != heights.shape:
        raise BadInput(f"topography.shape is not that of the array, which is {heights.shape}")
    spacing, corner = _pair(table, "spacing", None), _pair(table, "corner", 0)
    if min(spacing) <= 0:
        raise BadInput("topography.spacing must be positive")
    variables: list[Variable] = [
        ("elevation", ["x", "y"], _copy(heights, not np.can_cast(heights.dtype, np.float32)), {})
    ]
    for n, axis in enumerate("xy"):
        places = corner[n] + spacing[n] * np.arange(heights.shape[n])
        variables.append((axis, [axis], _copy(places), {"units": "m"}))
    return core.Held(core.Kind.LOCAL_DATASET, key, variables, b"")


def samples(value: Any, key: str, interval: Any) -> core.Held:
    """A time function, from rows of a time and a value, or from values that have their times."""
    if is_a(value, "obspy", "Trace"):
        times, values = value.times(), value.data
    elif _has_coordinates(value) and getattr(value, "ndim", 0) == 1:
        times, values = value[value.dims[0]].values, value.values
        if times.dtype.kind == "m":
            times = times / np.timedelta64(1, "s")
    elif (values := numbers_of(value, key)).ndim == 1:
        step = numbers_of(np.nan if interval is None else interval, key)
        if step.ndim != 0 or not step > 0:
            raise BadInput(f"{key} has no times. Add a positive interval, in s, or give both.")
        times, interval = step * np.arange(len(values)), None
    elif values.ndim == 2 and 2 in values.shape:
        times, values = values.T if values.shape[1] == 2 else values
    else:
        raise BadInput(f"{key} must be rows of a time and a value, but has {values.shape}")
    if interval is not None:
        raise BadInput(f"{key} has its own times, so it takes no interval")
    variables: list[Variable] = [
        (name, ["time"], _copy(numbers_of(one, key)), {})
        for name, one in (("time", times), ("value", values))
    ]
    return core.Held(core.Kind.DATASET, key, variables, b"")


def is_events(value: object) -> bool:
    return is_a(value, "obspy.core.event", "Event", "Catalog")


def is_stations(value: object) -> bool:
    return is_a(value, "obspy.core.inventory", "Inventory", "Network")


def xml(value: Any, key: str) -> core.Held:
    """Events as QuakeML and stations as StationXML, so that they mean what their files do."""
    text = io.BytesIO()
    if is_events(value):
        value.write(text, format="QUAKEML")
    else:
        if not hasattr(value, "networks"):
            value = sys.modules["obspy"].Inventory([value])
        value.write(text, format="STATIONXML", level="channel")
    return core.Held(core.Kind.XML, key, [], text.getvalue())
