#!/usr/bin/env python3
"""Times one shot's gradient with the installed Python package, beside a forward run and Deepwave.

The grid counts the absorbing cells. Each time is that of a whole call, after a short one that warms
it up. Deepwave gets the same grid, order, steps and frames, and the best of its ways to keep those.
"""

import argparse
import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from typing import Any, TypeVar

import numpy as np
import starquake as sq

T = TypeVar("T")
SPACING = 20.0
CELLS = {"acoustic": 12, "elastic": 16}
RECEIVERS = 20  # along each side
GIBIBYTE = 2**30
LONG_ENOUGH = 10  # s, after which Deepwave's run is not repeated


def timed(work: Callable[[], T]) -> tuple[float, T]:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def speeds(nodes: list[int]) -> Any:
    """They rise with depth by half, and vary by 3% sideways."""
    x, y, z = (np.linspace(0, 1, count, dtype=np.float32) for count in nodes)
    return 3000 * (1 + 0.03 * np.outer(np.sin(9 * x), np.cos(7 * y)))[..., None] * (1 + 0.5 * z)


def case_of(physics: str, grid: list[int], steps: int) -> sq.Case:
    """Its source has the highest frequency that the grid resolves."""
    cells = CELLS[physics]
    nodes = [grid[0] - 2 * cells, grid[1] - 2 * cells, grid[2] - cells]
    x, y, depth = (SPACING * (count - 1) for count in nodes)
    vp = speeds(nodes)
    is_solid = physics == "elastic"
    model = {"vs": vp / 1.8, "density": vp * 0.6} if is_solid else {"density": 1000}
    line = {"from": [0.05 * x, 0.05 * y, 40], "to": [0.95 * x, 0.95 * y, 40]}
    keys: dict[str, Any] = {
        "physics": physics,
        "domain": {"x": [0, x], "y": [0, y], "depth": depth, "spacing": SPACING, "coarsen": False},
        "boundaries": {"absorbing_cells": cells},
        "model": {"vp": vp, **model, "spacing": SPACING},
        "receiver": {"name": "R", "grid": {**line, "count": [RECEIVERS, RECEIVERS]}},
    }

    def with_source(frequency: float, duration: float) -> sq.Case:
        source = {
            "position": [x / 2, y / 2, 60],
            **({"force": [0, 0, 1e9]} if is_solid else {"pressure": 1e6}),
            "time_function": {"shape": "ricker", "frequency": frequency},
        }
        return sq.Case({**keys, "source": source, "time": {"duration": duration}})

    trial = with_source(5, 1)
    # The steps that a run adds after its duration are few.
    return with_source(trial.max_frequency / 2.5, trial.time_step * steps * 0.97)


def measure(physics: str, grid: list[int], steps: int, repeats: int) -> tuple[float, int]:
    sq.gradient(small := case_of(physics, [60, 60, 40], 200), 0 * sq.run(small).data)
    case = case_of(physics, grid, steps)
    print(f"{physics}: {case}", flush=True)
    forward, result = min(
        (timed(lambda: sq.run(case, quiet=True)) for _ in range(repeats)), key=lambda t: t[0]
    )
    observed = 0.9 * np.roll(result.data, 3, axis=2)
    times = []
    for _ in range(repeats):
        seconds, gradient = timed(lambda: sq.gradient(case, observed, quiet=True))
        times.append(seconds)
    frames, peaks = gradient.info["frames"], gradient.info["peak_memory_bytes"]
    print(
        f"  forward {forward:.2f} s ({result.info['seconds']:.2f} s in its time loop); gradient "
        f"{min(times):.2f} s, the first {times[0]:.2f} s: {min(times) / forward:.2f} forward runs\n"
        f"  frames {frames}; checksum {gradient.checksum}\n"
        f"  peak {', '.join(f'{name} {size / GIBIBYTE:.1f} GiB' for name, size in peaks.items())}",
        flush=True,
    )
    sq.release()
    return min(times), frames["steps_apart"]


def rival_gradient(physics: str, grid: list[int], steps: int, **settings: Any) -> None:
    deepwave, torch = import_module("deepwave"), import_module("torch")

    cells = CELLS[physics]
    nodes = [grid[0] - 2 * cells, grid[1] - 2 * cells, grid[2] - cells]
    vp = torch.from_numpy(speeds(nodes).T.copy()).cuda()  # depth is its slowest axis
    step = 0.3 * SPACING / float(vp.max())  # short enough that it does not divide it
    wavelet = deepwave.wavelets.ricker(10, steps, step, 0.15).reshape(1, 1, -1).cuda()
    source = torch.tensor([[[3, nodes[1] // 2, nodes[0] // 2]]]).cuda()
    along = [torch.linspace(0.05 * n, 0.95 * n, RECEIVERS).long() for n in nodes[1::-1]]
    receivers = torch.cartesian_prod(torch.tensor([2]), *along)[None].cuda()
    settings.update(pml_width=[0, *[cells] * 5], pml_freq=10)
    if physics == "acoustic":
        traces = deepwave.scalar(
            vp.requires_grad_(),
            SPACING,
            step,
            source_amplitudes=wavelet,
            source_locations=source,
            receiver_locations=receivers,
            accuracy=8,
            **settings,
        )[-1:]
    else:
        mu = 0.6 * vp * (vp / 1.8) ** 2
        medium = (0.6 * vp**3 - 2 * mu, mu, 1 / (0.6 * vp))
        traces = deepwave.elastic(
            *(one.requires_grad_() for one in medium),
            SPACING,
            step,
            source_amplitudes_z=wavelet,
            source_locations_z=source,
            **{f"receiver_locations_{axis}": receivers for axis in "xyz"},
            accuracy=4,
            **settings,
        )[-3:]
    torch.stack([one.square().sum() for one in traces]).sum().backward()
    torch.cuda.synchronize()


def rival_settings() -> Iterator[dict[str, Any]]:
    for compression in (False, True):
        for segments in (None, 2, 4, 8):
            yield {"storage_compression": compression, "checkpoint_segments": segments}


def measure_rival(physics: str, grid: list[int], steps: int, apart: int, repeats: int) -> float:
    """With and without compression, in the fewest segments that fit."""
    torch = import_module("torch")
    rival_gradient(physics, [60, 60, 40], 20)
    best: dict[bool, float] = {}
    for settings in rival_settings():
        if settings["storage_compression"] in best:
            continue
        torch.cuda.empty_cache()
        torch.cuda.reset_peak_memory_stats()
        work = partial(
            rival_gradient, physics, grid, steps, model_gradient_sampling_interval=apart, **settings
        )
        times: list[float] = []
        try:
            while len(times) < repeats and sum(times) < LONG_ENOUGH:
                times.append(timed(work)[0])
        except (RuntimeError, MemoryError) as error:
            print(f"  Deepwave with {settings}: {str(error)[:60]}", flush=True)
            continue
        best[settings["storage_compression"]] = seconds = min(times)
        peak = torch.cuda.max_memory_allocated() / GIBIBYTE
        print(f"  Deepwave with {settings}: {seconds:.2f} s, peak {peak:.1f} GiB", flush=True)
    torch.cuda.empty_cache()
    return min(best.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--physics", nargs="+", choices=list(CELLS), default=list(CELLS))
    parser.add_argument("--grid", default="300x300x150")
    parser.add_argument("--steps", type=int, default=2000)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--rival", action="store_true", help="it needs Deepwave and a GPU")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    grid = [int(count) for count in arguments.grid.split("x")]
    for physics in arguments.physics:
        seconds, apart = measure(physics, grid, arguments.steps, arguments.repeats)
        if arguments.rival:
            steps = arguments.steps // apart * apart
            rival = measure_rival(physics, grid, steps, apart, arguments.repeats)
            print(f"  {rival / seconds:.2f} times as fast as Deepwave")


if __name__ == "__main__":
    main()
