#!/usr/bin/env python3
"""Measures the memory per grid point of `bench` on the cores: the growth of the peak resident
size from a small grid to a large one, which leaves the fixed overhead out."""

import math
from typing import Any

from program import parser_for, report_of


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--grid", default="384x384x256")
    parser.add_argument("--physics", default="elastic")
    args = parser.parse_args()

    def bench(grid: str) -> Any:
        words = ["bench", "--grid", grid, "--steps", 4, "--gpus", 0, "--json", "--quiet"]
        return report_of([args.program, *words, "--physics", args.physics])

    small = "16x16x16"
    bench(small)  # a machine's first run calibrates, which takes memory too
    points, peaks = [], []
    for grid in (small, args.grid):
        report = bench(grid)
        points.append(math.prod(report["grid"]))
        peaks.append(report["peak_memory_bytes"]["host"])
        print(f"{grid}: peak {peaks[-1] >> 20} MiB, planned {report['memory_bytes'] >> 20} MiB")
    print(f"{(peaks[1] - peaks[0]) / (points[1] - points[0]):.1f} bytes per point")


if __name__ == "__main__":
    main()
