"""Turns a dict as people write it into the few types that the compiled module takes.

It judges no value that a case file could hold. The validator does that, for both alike.
"""

import datetime
import numbers
import os
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from . import _held
from ._errors import BadInput
from ._load import core

_PROPERTIES = ("vp", "vs", "density", "qp", "qs")
_LISTS = ("layer", "source", "shot", "receiver")
_LONGEST_LIST = 10_000
_MOST_POINTS = 1_000_000


def _instant(value: Any, key: str) -> datetime.datetime:
    try:
        if isinstance(value, str):
            value = datetime.datetime.fromisoformat(value)
        elif isinstance(value, np.datetime64):
            value = value.astype("datetime64[us]").item()
        value = getattr(value, "datetime", value)  # of ObsPy's UTCDateTime
        if not isinstance(value, datetime.datetime):
            raise ValueError(value)
        return value.astimezone(datetime.UTC) if value.tzinfo else value
    except (ValueError, OverflowError):
        raise BadInput(f"{key} = {value!r} is no date and time") from None


def _plain(value: Any, key: str) -> object:
    if key == "time.origin":
        return _instant(value, key)
    if isinstance(value, core.Held):
        return value
    if isinstance(value, str | os.PathLike):
        return os.fsencode(value)
    if getattr(value, "ndim", None) == 0 and hasattr(value, "item"):
        value = value.item()
    if isinstance(value, bool):
        return value
    if isinstance(value, numbers.Real):
        return float(value)
    if isinstance(value, Mapping) and not _held.is_labelled(value):
        prefix = key and f"{key}."
        return {
            str(name): _plain(inner, f"{prefix}{name}")
            for name, inner in value.items()
            if inner is not None
        }
    if isinstance(value, list | tuple | range):
        return [_plain(item, key) for item in value]
    if getattr(value, "ndim", 0) == 1 and len(value) <= _LONGEST_LIST:
        return _plain(np.asarray(value).tolist(), key)
    shape = f" of shape {value.shape}" if hasattr(value, "shape") else ""
    raise BadInput(f"{key} cannot be a value of type {type(value).__name__}{shape}")


def _table(value: Any) -> dict[str, Any] | None:
    """A copy. An object that stands for a file may also stand for the table around that."""
    if _held.is_labelled(value) or _held.is_events(value) or _held.is_stations(value):
        return {"file": value}
    if not isinstance(value, Mapping):
        return None
    return {name: inner for name, inner in value.items() if inner is not None}


def _hold_model(model: dict[str, Any]) -> None:
    if _held.is_labelled(model.get("file")):
        model["file"] = _held.dataset(model["file"], "model.file", model, "values")
    elif _held.is_array(model.get("file")):
        raise BadInput("model.file cannot be a plain array. Give it as model.vp, vs or density.")
    for name in _PROPERTIES:
        key, value = f"model.{name}", model.get(name)
        if _held.is_array(value):
            model[name] = _held.cube(value, key, model)
        elif isinstance(value, Mapping) and _held.is_array(value.get("file")):
            model[name] = {**value, "file": _held.cube(value["file"], key, {**model, **value})}


def _hold_ground(topography: dict[str, Any]) -> None:
    name = "file" if "file" in topography else "elevation"
    if _held.is_array(topography.get(name)):
        topography["file"] = _held.ground(topography.pop(name), f"topography.{name}", topography)


def _hold_time_function(value: Any, key: str) -> object:
    def is_samples(one: object) -> bool:
        return _held.is_array(one) or _held.is_a(one, "obspy", "Trace")

    table = {"file": value} if is_samples(value) else _table(value)
    if table is None or not is_samples(table.get("file")):
        return value
    interval = table.pop("interval") if "interval" in table else table.pop("spacing", None)
    return {"shape": "samples", **table, "file": _held.samples(table["file"], key, interval)}


def _at_each_position(entry: dict[str, Any], key: str) -> Iterator[dict[str, Any]]:
    """An entry with rows of positions is numbered as a line is, unless it has a name for each."""
    given = entry.get("position")
    if not (_held.is_array(given) and len(given) and _held.is_array(given[0])):  # type: ignore
        yield entry
        return
    rows = _held.numbers_of(given, f"{key}: position")
    if len(rows) > _MOST_POINTS:
        raise BadInput(f"{key}: position has more than {_MOST_POINTS} rows")
    names = entry.get("name")
    if isinstance(names, str):
        names = [f"{names}{n + 1:04}" for n in range(len(rows))]
    elif names is None:
        names = [None] * len(rows)
    if not _held.is_array(names) or len(names) != len(rows):
        raise BadInput(f"{key}: name must be one text, or one for each of the {len(rows)} rows")
    for name, row in zip(names, rows.tolist(), strict=True):
        yield {**entry, "name": name, "position": row}


def _entries(value: Any, kind: str) -> Iterator[object]:
    for n, item in enumerate(value if isinstance(value, list | tuple) else [value]):
        key, entry = f"{kind}[{n}]", _table(item)
        if entry is None:
            raise BadInput(f"{key} must be a dict, and not of type {type(item).__name__}")
        stands_for_file = _held.is_stations if kind == "receiver" else _held.is_events
        if stands_for_file(entry.get("file")):
            entry["file"] = _held.xml(entry["file"], key)
        if "time_function" in entry:
            label = f"{key}: {kind}.time_function"
            entry["time_function"] = _hold_time_function(entry["time_function"], label)
        yield from _at_each_position(entry, key)


def keys_of(case: Mapping[str, Any]) -> core.Keys:
    keys = {name: value for name, value in case.items() if value is not None}
    for name, hold in (("model", _hold_model), ("topography", _hold_ground)):
        if (table := _table(keys.get(name))) is not None:
            hold(table)
            keys[name] = table
    for kind in _LISTS:
        if kind in keys:
            keys[kind] = list(_entries(keys[kind], kind))
    return core.Keys.of_dict({str(name): _plain(value, name) for name, value in keys.items()})
