#!/usr/bin/env python3
"""Times Deepwave on the GPU, on the elastic problem that `starquake bench` times.

Run it with a Python that has Deepwave. Fourth order, float32, three material arrays, pseudo-random
fields, no absorbing layers and no gradients. A short run is taken off a long one, so that set-up
does not count."""

import argparse
import time
import warnings

import deepwave
import torch

SHORT_STEPS = 10


def rate(shape: list[int], steps: int) -> float:
    def noise() -> torch.Tensor:
        return torch.rand(shape, device="cuda") - 0.5

    medium = [value * (1 + 0.1 * noise()) for value in (2.3e10, 2.2e10, 1 / 2500)]
    velocities = {f"v{axis}_0": noise()[None] for axis in "xyz"}

    def seconds(count: int) -> float:
        torch.cuda.synchronize()
        start = time.perf_counter()
        with torch.no_grad():
            deepwave.elastic(
                *medium, 100.0, 0.005, nt=count, accuracy=4, pml_width=0, pml_freq=1, **velocities
            )
        torch.cuda.synchronize()
        return time.perf_counter() - start

    seconds(SHORT_STEPS)
    elapsed = seconds(SHORT_STEPS + steps) - seconds(SHORT_STEPS)
    return float(medium[0].numel()) * steps / elapsed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "sizes", nargs="*", default=["300x300x80:1000", "512x512x512:100"], metavar="GRID:STEPS"
    )
    warnings.simplefilter("ignore")  # of the walls, which are meant
    for size in parser.parse_args().sizes:
        grid, steps = size.split(":")
        billions = rate([int(n) for n in grid.split("x")], int(steps)) / 1e9
        print(f"Deepwave {deepwave.__version__}, {grid}: {billions:.3g} billion updates per second")


if __name__ == "__main__":
    main()
