#!/usr/bin/env python3
"""Searches blocks, wavefronts, halos, schedulers and devices one after another, as a user might by
hand. The best two then take turns with the default, so that luck cannot pick the winner."""

import statistics
from collections.abc import Iterator
from typing import Any

from program import Problem, Refused, parser_for

PROBLEMS = [
    "100x100x50:3000",
    "300x300x80:500:--absorbing 12",
    "512x512x512:50",
    "1024x512x128:200:--gpu-memory 1G",
    "384x384x256:24:--gpus 0",
    "300x300x80:120:--gpus 0 --absorbing 12",
]


def choices(plan: Any) -> Iterator[list[str]]:
    """The values to try of each flag."""
    nx, ny, _ = plan["grid"]
    if plan["window"]:
        x, y = plan["block_size"]
        sizes = [(max(8, x * a // 4), max(8, y // b)) for a in (1, 2, 3, 5) for b in (1, 2)]
        depths = [plan["wavefront"] * n // 4 for n in (1, 2, 3)]
    elif plan["gpus"]:
        sizes = [(-(-nx // a), -(-ny // b)) for a, b in [(2, 1), (3, 1), (8, 1), (2, 2)]]
        depths = [1, 2]
    else:
        counts = [plan["cpus"] * n for n in (1, 2, 4)]
        sizes = [(-(-nx * b // n), -(-ny // b)) for n in counts for b in (1, 2, 4, 8) if b * b <= n]
        depths = [0, 1, 2, 3, 4, 6]
    yield [f"--block-size {x}x{y}" for x, y in sizes]
    yield [f"--wavefront {depth}" for depth in depths]
    yield ["--halo tasks"]
    yield [f"--scheduler {name}" for name in ("lws", "eager", "dmdar")]
    if plan["gpus"]:
        yield [f"--cpus {plan['machine']['cores'] - plan['gpus']}"]


def search(problem: Problem, repeats: int, verbose: bool) -> None:
    plan = problem.run()
    rates = {"": float(plan["updates_per_second"])}
    for values in choices(plan):
        so_far = max(rates, key=rates.__getitem__)
        for flags in (f"{so_far} {value}".strip() for value in values):
            try:
                rates[flags] = problem.rate(flags)
            except Refused:
                continue
            if verbose:
                print(f"  {rates[flags] / 1e9:7.3g} {flags}", flush=True)

    finalists = sorted((flags for flags in rates if flags), key=rates.__getitem__)[-2:]
    turns = [{flags: problem.rate(flags) for flags in ["", *finalists]} for _ in range(repeats)]
    medians = {flags: statistics.median(turn[flags] for turn in turns) for flags in turns[0]}
    best = max(finalists, key=medians.__getitem__)
    print(
        f"{problem.text}: default {medians[''] / 1e9:.3g} billion (blocks {plan['block_size']}, "
        f"wavefront {plan['wavefront']}), best of {len(rates) - 1} others "
        f"{medians[best] / 1e9:.3g} ({best}), ratio {medians[''] / medians[best]:.2f}",
        flush=True,
    )


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--verbose", action="store_true", help="print every setting's rate")
    parser.add_argument("problems", nargs="*", default=PROBLEMS, metavar="GRID:STEPS[:FLAGS]")
    args = parser.parse_args()
    for text in args.problems:
        search(Problem(args.program, text), args.repeats, args.verbose)


if __name__ == "__main__":
    main()
