"""Small cases, as dicts."""

import json
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
PULSE = {"shape": "gaussian", "sigma": 0.25}
QUAKE = {"moment_tensor": {"xy": 1e15, "xz": 4e14, "zz": -7e14}, "time_function": PULSE}
EARTH = {"latitude": 62, "longitude": 10}


def small(origin=None, **changes):
    """A change to None leaves a key out."""
    keys = {
        "domain": {"x": [0, 1000], "y": [-400, 400], "depth": 800, "spacing": 100},
        "time": {"duration": 2.4},
        "boundaries": {"absorbing_cells": 8},
        "layer": [{"top": 0, "vp": 3000, "vs": 1600, "density": 2200}],
        "source": [{"position": [300, 0, 400], **QUAKE}],
        "receiver": [
            {"name": "XX.ONE", "position": [800, 300, 0]},
            {"name": "a, b", "position": [100, -200, 150]},
        ],
        **changes,
    }
    if origin:
        keys["domain"]["origin"] = origin
    return {name: value for name, value in keys.items() if value is not None}


def shots(**changes):
    line = {"from": [200, 0, 100], "to": [500, 100, 100], "count": 3}
    behind = {"name": "B", "relative": True, "position": [300, 50, 0]}
    usual = {"source": None, "shot": [{"line": line, **QUAKE}], "receiver": [behind]}
    return small(**{**usual, **changes})


def speeds(shape=(6, 5, 9)):
    """They differ along each axis."""
    i, j, k = np.indices(shape)
    return 1600.0 + 11 * i + 23 * j + 47 * k


def toml(value):
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{name} = {toml(one)}" for name, one in value.items()) + " }"
    if isinstance(value, list):
        return "[" + ", ".join(map(toml, value)) + "]"
    return value.isoformat() if hasattr(value, "isoformat") else json.dumps(value)


def save(keys, name="case.toml"):
    Path(name).write_text("".join(f"{key} = {toml(value)}\n" for key, value in keys.items()))
    return name
