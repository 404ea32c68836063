#!/usr/bin/env python3
"""Times `bench`, beside a real `run` of the same grid that records 1,000 receivers, with and
without absorbing cells. Everything has its default settings, so a GPU is used if there is one."""

import tempfile
from pathlib import Path

from cases import ABSORBING, duration_of
from program import parser_for, rate_of, spread

SPACING = 100
TIME_STEP = 0.0075


def case_text(grid: str, steps: int, cells: int) -> str:
    """A layer over a half-space whose grid, absorbing cells included, is `grid`."""
    nx, ny, nz = (int(n) for n in grid.split("x"))
    x, y, depth = (SPACING * (n - 1) for n in (nx - 2 * cells, ny - 2 * cells, nz - cells))
    lines = "".join(
        f'[[receiver]]\nname = "L{n}_"\n'
        f"line = {{ from = [0, {y * n / 9}, 0], to = [{x}, {y * n / 9}, 0], count = 100 }}\n"
        for n in range(10)
    )
    return f"""
        domain = {{ x = [0, {x}], y = [0, {y}], depth = {depth}, spacing = {SPACING} }}
        boundaries = {{ sides = "{"absorbing" if cells else "rigid"}", absorbing_cells = {cells} }}
        time = {{ duration = {duration_of(steps, TIME_STEP)}, step = {TIME_STEP} }}
        layer = [{{ top = 0, vp = 4000, vs = 2000, density = 2600 }},
                 {{ top = 1000, vp = 6000, vs = 3464, density = 2700 }}]
        [[source]]
        position = [{x / 2}, {y / 2}, {depth / 3}]
        moment_tensor = {{ xy = 1e18 }}
        time_function = {{ shape = "gaussian", sigma = 0.24 }}
        {lines}"""


def measure(program: Path, grid: str, steps: int, repeats: int, folder: Path) -> None:
    commands: dict[str, list[object]] = {}
    for cells in (0, ABSORBING):
        case = folder / f"{cells}.toml"
        case.write_text(case_text(grid, steps, cells))
        bench = ["bench", "--grid", grid, "--steps", steps, "--absorbing", cells]
        commands[f"bench, {cells} absorbing cells"] = bench
        commands[f"run, {cells} absorbing cells"] = ["run", case, "-o", folder, "--overwrite"]
    rounds = [[rate_of(program, *words) for words in commands.values()] for _ in range(repeats)]
    print(f"{grid}, {steps} steps, billions of updates per second:")
    for name, rates in zip(commands, zip(*rounds, strict=True), strict=True):
        print(f"  {name:27}{spread(rates, 1e9)}", flush=True)


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument(
        "sizes", nargs="*", default=["512x512x512:200", "300x300x80:2000"], metavar="GRID:STEPS"
    )
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for size in args.sizes:
            grid, steps = size.split(":")
            measure(args.program, grid, int(steps), args.repeats, Path(folder))


if __name__ == "__main__":
    main()
