#!/usr/bin/env python3
"""Times starquake and Devito on the same cores, in turns.

Run it with a Python that has Devito. Devito gets huge pages, pinned threads and the best of
several cache tiles. starquake gets no flag but the number of cores."""

import argparse
import os
import sys
from pathlib import Path

from program import parser_for, rate_of, report_of, spread

TILES = "8x8,16x16,32x32,64x64,8x32,8x64,64x8,64x16,128x16"


def devito_rates(grid: str, steps: int, tiles: str, args: argparse.Namespace) -> dict[str, float]:
    settings = {
        "DEVITO_LANGUAGE": "openmp",
        "DEVITO_LOGGING": "ERROR",
        "OMP_NUM_THREADS": str(args.cores),
        "OMP_PROC_BIND": "true",
        "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1",
    }
    script = Path(__file__).with_name("devito_rival.py")
    command = [sys.executable, script, "--grid", grid, "--steps", steps, "--tiles", tiles]
    command += ["--physics", args.physics]
    return dict(report_of(command, settings | dict(os.environ))["updates_per_second"])


def compare(grid: str, steps: int, args: argparse.Namespace) -> None:
    by_tile = devito_rates(grid, steps, TILES, args)
    finalists = ",".join(sorted(by_tile, key=by_tile.__getitem__)[-2:])
    words = ["bench", "--grid", grid, "--steps", steps, "--cpus", args.cores, "--gpus", 0]
    words += ["--physics", args.physics]
    theirs, ours = [], []
    for _ in range(args.repeats):
        theirs.append(max(devito_rates(grid, steps, finalists, args).values()))
        ours.append(rate_of(args.program, *words))
    print(f"{grid}, {steps} steps on {args.cores} cores, millions of updates per second:")
    print(f"  Devito     {spread(theirs, 1e6)}, the better of the tiles {finalists}")
    print(f"  starquake  {spread(ours, 1e6)}")
    print(f"  ratio      {spread([a / b for a, b in zip(ours, theirs, strict=True)])}", flush=True)


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--physics", choices=["elastic", "acoustic"], default="elastic")
    parser.add_argument("--cores", type=int, default=2)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument(
        "sizes", nargs="*", default=["300x300x80:120", "384x384x256:24"], metavar="GRID:STEPS"
    )
    args = parser.parse_args()
    for size in args.sizes:
        grid, steps = size.split(":")
        compare(grid, int(steps), args)


if __name__ == "__main__":
    main()
