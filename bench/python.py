#!/usr/bin/env python3
"""Measures the installed Python package: how soon a second run starts, whether 200 runs grow the
process, how often a model is copied, and how soon Ctrl-C ends a call."""

import os
import resource
import signal
import statistics
import threading
import time
from pathlib import Path
from typing import Any

import numpy as np
import starquake as sq

MEBIBYTE = 2**20


def keys_of(samples: int, spacing: float, duration: float) -> dict[str, Any]:
    """A cube of 4 km, with a model of that many samples along each axis."""
    vs = np.empty((samples,) * 3, np.float32)
    vs[:] = np.linspace(2000, 3000, samples)
    pulse = {"shape": "gaussian", "sigma": spacing / 500}
    return {
        "domain": {"x": [0, 4000], "y": [0, 4000], "depth": 4000, "spacing": spacing},
        "time": {"duration": duration},
        "model": {"vs": vs, "derive": "brocher", "spacing": 4000 / (samples - 1)},
        "source": {"position": [900, 2000, 1500], "force": [0, 0, 1], "time_function": pulse},
        "receiver": {"name": "R", "position": [3000, 2000]},
    }


def resident() -> float:
    pages = int(Path("/proc/self/statm").read_text().split()[1])
    return pages * resource.getpagesize() / MEBIBYTE


def measure_copies() -> None:
    sq.run(keys_of(20, 200, 0.1))
    keys = keys_of(400, 200, 0.1)
    before = resident()
    sq.run(keys)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    size = keys["model"]["vs"].nbytes / MEBIBYTE
    print(f"a model of {size:.0f} MiB raises the peak by {(peak - before) / size:.2f} times that")


def measure_repeats() -> None:
    sq.release()
    case = sq.Case(keys_of(20, 200, 0.1))
    overheads, sizes = [], []
    for _ in range(220):
        start = time.perf_counter()
        in_loop = sq.run(case).info["seconds"]
        overheads.append(1e3 * (time.perf_counter() - start - in_loop))
        sizes.append(resident())
    print(
        f"outside the time loop, at {case.grid}: first run {overheads[0]:.0f} ms, second "
        f"{overheads[1]:.0f} ms, later ones {statistics.median(overheads[2:]):.0f} ms"
    )
    print(f"200 runs after the first 20 add {sizes[-1] - sizes[19]:.2f} MiB")


def measure_interruptions() -> None:
    keys = keys_of(200, 16, 60)
    for delay in (0.3, 1, 2, 4, 8):
        threading.Timer(delay, os.kill, (os.getpid(), signal.SIGINT)).start()
        start = time.perf_counter()
        try:
            sq.run(keys, quiet=True)
        except KeyboardInterrupt:
            returned = time.perf_counter() - start - delay
            sq.release()
            ended = time.perf_counter() - start - delay
            print(f"Ctrl-C after {delay} s: returns in {returned:.2f} s, idle in {ended:.2f} s")


if __name__ == "__main__":
    measure_copies()
    measure_repeats()
    measure_interruptions()
