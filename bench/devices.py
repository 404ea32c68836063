#!/usr/bin/env python3
"""Times the default settings, as the first run on a machine, beside the GPU alone, the cores alone
and StarPU's dmdar with warm models. It needs a GPU."""

import os
import statistics
import tempfile

from program import Problem, parser_for, report_of

PROBLEMS = ["300x300x80:1000", "512x512x512:50", "1024x512x128:200:--gpu-memory 1G"]


def compare(problem: Problem, cpus: int, repeats: int) -> None:
    def first_run(flags: str) -> float:
        with tempfile.TemporaryDirectory() as cache:
            return problem.rate(flags, dict(os.environ, STARPU_PERF_MODEL_DIR=cache))

    turns = [
        {
            "default": first_run(""),
            f"--cpus {cpus}": first_run(f"--cpus {cpus}"),
            "GPU alone": problem.rate("--cpus 0"),
            "dmdar": problem.rate(f"--cpus {cpus} --scheduler dmdar --calibrate"),
        }
        for _ in range(repeats)
    ]
    rates = {name: statistics.median(turn[name] for turn in turns) for name in turns[0]}
    rates["cores alone"] = problem.rate("--gpus 0")
    listed = ", ".join(f"{name} {rate / 1e9:.4g}" for name, rate in rates.items())
    print(f"{problem.text}, billions of updates per second: {listed}", flush=True)


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("problems", nargs="*", default=PROBLEMS, metavar="GRID:STEPS[:FLAGS]")
    args = parser.parse_args()
    cpus = report_of([args.program, "devices", "--json"])["cores"] - 1
    for text in args.problems:
        compare(Problem(args.program, text), cpus, args.repeats)


if __name__ == "__main__":
    main()
