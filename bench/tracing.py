#!/usr/bin/env python3
"""Times a run with and without --trace, then the conversion and `starquake trace`. The default
problem has a million tasks, and takes about 6 GB in the folder."""

import tempfile
import time
from pathlib import Path

from program import Problem, parser_for, report_of

MILLION_TASKS = "128x128x32:7813:--block-size 16 --wavefront 0 --gpus 0"


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("problem", nargs="?", default=MILLION_TASKS, metavar="GRID:STEPS[:FLAGS]")
    parser.add_argument("--folder", default="/var/tmp", help="where the trace goes meanwhile")
    args = parser.parse_args()
    problem = Problem(args.program, args.problem)
    plain = problem.run()["seconds"]
    with tempfile.TemporaryDirectory(dir=args.folder) as folder:
        start = time.monotonic()
        traced = problem.check(report_of([*problem.command, "--trace", "-o", folder]))["seconds"]
        converted = time.monotonic()
        summary = report_of([args.program, "trace", folder, "--json"])
        end = time.monotonic()
        sizes = {file.name: file.stat().st_size for file in Path(folder, "trace").iterdir()}
    tasks = sum(worker["tasks"] for worker in summary["workers"])
    print(
        f"{tasks} tasks: {plain:.3g} s untraced and {traced:.3g} s traced; set-up and conversion "
        f"{converted - start - traced:.3g} s; summary and page {end - converted:.3g} s\nMB: "
        + ", ".join(f"{name} {size / 1e6:.0f}" for name, size in sorted(sizes.items()))
    )


if __name__ == "__main__":
    main()
