#!/usr/bin/env python3
"""Times the whole `run` command, and takes its peak memory, for a usual case and for cases ten
times its size in one respect. Linear growth is a ratio of 10 at most."""

import math
import random
import subprocess
import tempfile
import time
from pathlib import Path

from cases import Site, timed_run
from program import parser_for


def case_of(grid: list[int], steps: int, sources: int, receivers: int) -> str:
    site = Site.of(f"{'x'.join(map(str, grid))}:{steps}")
    dice = random.Random(1)

    def place(depth: float) -> list[float]:
        return [dice.uniform(-1, 1) * site.half_x, dice.uniform(-1, 1) * site.half_y, depth]

    entries = [
        f"[[source]]\nposition = {place(dice.uniform(0, site.depth))}\n"
        'moment_tensor = { xy = 1e15 }\ntime_function = { shape = "gaussian", sigma = 0.25 }'
        for _ in range(sources)
    ]
    entries += [f'[[receiver]]\nname = "R{n}"\nposition = {place(0)}' for n in range(receivers)]
    return site.case("\n".join(entries))


def seconds_to_first_step(program: Path, words: list[object]) -> float:
    """Until the first line of progress, which comes after the first step."""
    start = time.monotonic()
    command = [str(word) for word in [program, *words]]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        seen = [time.monotonic() for line in process.stderr or [] if line.startswith(b"step ")]
    if process.returncode != 0:
        raise SystemExit(f"{' '.join(command)} failed")
    return seen[0] - start


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--grid", default="300x300x80")
    parser.add_argument("--steps", type=int, default=2000)
    parser.add_argument("--sources", type=int, default=1000)
    parser.add_argument("--receivers", type=int, default=1000)
    parser.add_argument("--start", default="512x512x512", help="the grid whose start is timed")
    args = parser.parse_args()
    grid = [int(n) for n in args.grid.split("x")]
    wider = [round(n * math.sqrt(10)) for n in grid[:2]] + grid[2:]
    cases = {
        "usual": case_of(grid, args.steps, args.sources, args.receivers),
        "points": case_of(wider, args.steps, args.sources, args.receivers),
        "steps": case_of(grid, 10 * args.steps, args.sources, args.receivers),
        "sources": case_of(grid, args.steps, 10 * args.sources, args.receivers),
        "receivers": case_of(grid, args.steps, args.sources, 10 * args.receivers),
    }
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "start.toml").write_text(case_of([*map(int, args.start.split("x"))], 20, 1, 100))
        for words in (
            ["bench", "--grid", args.start, "--steps", 20],
            ["run", folder / "start.toml", "-o", folder / "start"],
        ):
            seconds = seconds_to_first_step(args.program, list(words))
            print(f"{words[0]} at {args.start}: {seconds:.2f} s to the first steps", flush=True)

        usual = None
        for label, case in cases.items():
            report, seconds = timed_run(args.program, folder, case)
            memory = sum(report["peak_memory_bytes"].values())
            usual = usual or (seconds, memory)
            print(
                f"{label:10}{seconds:6.2f} s (x {seconds / usual[0]:.1f}), "
                f"{memory / 2**20:6.0f} MiB on host and GPUs (x {memory / usual[1]:.1f})",
                flush=True,
            )


if __name__ == "__main__":
    main()
