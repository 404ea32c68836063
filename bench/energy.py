#!/usr/bin/env python3
"""Holds the joules of a GPU run against the power that nvidia-smi samples beside it. The GPU must
be the machine's first, and otherwise idle."""

import statistics
import subprocess
import tempfile
from datetime import datetime
from itertools import pairwise

from program import Problem, parser_for

Sample = tuple[float, float]  # seconds and watts


def parse_sample(line: str) -> Sample:
    stamp, watts = line.split(", ")
    return datetime.strptime(stamp, "%Y/%m/%d %H:%M:%S.%f").timestamp(), float(watts)


def joules_within(samples: list[Sample], start: float, seconds: float) -> float:
    return sum(
        (before + after) / 2 * max(0, min(end, start + seconds) - max(begin, start))
        for (begin, before), (end, after) in pairwise(samples)
    )


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("problem", nargs="?", default="512x512x512:4000", metavar="GRID:STEPS")
    args = parser.parse_args()
    query = "--query-gpu=timestamp,power.draw.instant --format=csv,noheader,nounits -i 0 -lms 50"
    with tempfile.TemporaryFile("w+") as log:
        with subprocess.Popen(["nvidia-smi", *query.split()], stdout=log) as sampler:
            try:
                report = Problem(args.program, args.problem).run("--gpus 1")
            finally:
                sampler.terminate()
        log.seek(0)
        samples = [parse_sample(line) for line in log if line.endswith("\n")]

    energy, seconds = report["energy"], report["seconds"]
    ours = sum(meter["joules"] or 0 for meter in energy["meters"] if meter["covers"] == "gpu")
    if ours == 0:
        raise SystemExit(energy["note"])
    # The time loop is the stretch of its length that took the most.
    theirs = max(joules_within(samples, start, seconds) for start, _ in samples)
    billions = report["updates_per_second"] * seconds / 1e9
    print(
        f"{args.problem}: {seconds:.1f} s, {ours:.0f} J, {ours / billions:.1f} J per billion "
        f"updates, {energy['gflops_per_watt']:.2f} GFLOPS/W\n"
        f"nvidia-smi: {theirs:.0f} J from {len(samples)} samples with a median of "
        f"{statistics.median(watts for _, watts in samples):.0f} W; "
        f"ours is {ours / theirs - 1:+.1%}"
    )


if __name__ == "__main__":
    main()
