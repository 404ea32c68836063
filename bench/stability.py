#!/usr/bin/env python3
"""Shakes random rough media, and checks that they fall quiet. Each is lumps of hard and soft rock,
with a Poisson's ratio of its own at every node. Every other one has the longest step allowed, and
every third has attenuation. With --fluid they are acoustic, and vp is that vs. With --zones the
lumps are six times as large, and the soft ones harden with depth, so that the grid coarsens.
With --terrain they lie under rough hills, two in three of them by a sea, which run on through the
absorbing layers."""

import argparse
import csv
import math
import random
import struct
import tempfile
from pathlib import Path

from program import parser_for, report_of

SHAPE = (24, 24, 20)
SPACING = 100
ZONED_SCALE = 6
PARTS = 10  # of the record


def write_model(folder: Path, dice: random.Random, zoned: bool) -> float:
    """Returns the lowest vs."""
    soft = dice.choice([200, 300, 450] if zoned else [200, 300, 600, 1000, 1500])
    light = dice.uniform(1400 if zoned else 1200, 2600)
    centres = [
        (tuple(dice.uniform(0, n) for n in SHAPE), dice.random() < 0.5)
        for _ in range(dice.choice([8, 40, 200]))
    ]
    values: dict[str, list[float]] = {"vp": [], "vs": [], "density": []}
    for x in range(SHAPE[0]):
        for y in range(SHAPE[1]):
            for z in range(SHAPE[2]):
                _, hard = min(
                    ((x - a) ** 2 + (y - b) ** 2 + (z - c) ** 2, kind)
                    for (a, b, c), kind in centres
                )
                vs = 3000 if hard else soft * (min(1 + 2 * z, 6) if zoned else 1)
                values["vs"].append(vs)
                values["vp"].append(min(5250, vs * dice.uniform(1.5, 10)))
                values["density"].append(2700 if hard else light)
    for name, numbers in values.items():
        (folder / f"{name}.f32").write_bytes(struct.pack(f"<{len(numbers)}f", *numbers))
    return min(values["vs"])


def write_terrain(folder: Path, dice: random.Random, has_sea: bool) -> str:
    waves = [
        (dice.uniform(-1, 1) / width, dice.uniform(-1, 1) / width, dice.uniform(0, 6), width / 3)
        for width in (150, 200, 300, 500, 700)
    ]

    def height(x: int, y: int) -> float:
        return sum(size * math.sin(a * x + b * y + phase) for a, b, phase, size in waves)

    # The source lies 300 m deep, or deeper.
    lift = dice.uniform(-130, 150) - height(1150, 1265)
    places = range(-3000, 5400, 50)
    rows = (f"{x},{y},{height(x, y) + lift}\n" for x in places for y in places)
    (folder / "ground.csv").write_text("x,y,elevation\n" + "".join(rows))
    return '\n[topography]\nfile = "ground.csv"' + ("\n[ocean]" if has_sea else "")


def case_text(vs: float, fluid: bool, lossy: bool, time: str, scale: int) -> str:
    x, y, z = (scale * SPACING * (n - 1) for n in SHAPE)
    return f"""
        physics = "{"acoustic" if fluid else "elastic"}"
        domain = {{ x = [0, {x}], y = [0, {y}], depth = {z}, spacing = {SPACING} }}
        time = {{ {time} }}
        {"attenuation = { qs_per_vs = 0.05 }" if lossy and not fluid else ""}
        [model]
        vp = "{"vs" if fluid else "vp"}.f32"
        vs = "vs.f32"
        density = "density.f32"
        shape = {list(SHAPE)}
        spacing = {scale * SPACING}
        [[source]]
        position = [1150, 1265, 430]
        {"pressure = 1" if fluid else "force = [1e9, 2e9, 1e9]"}
        time_function = {{ shape = "ricker", frequency = {vs / (21 * SPACING)} }}
        [[receiver]]
        name = "top"
        grid = {{ from = [0, 0], to = [{x}, {y}], count = [4, 4] }}
        [[receiver]]
        name = "bottom"
        grid = {{ from = [0, 0, {z}], to = [{x}, {y}, {z}], count = [3, 3] }}"""


def energies(results: Path) -> list[float]:
    """The sum of the squared samples in each part of the record."""
    sums = [0.0] * PARTS
    for file in (results / "seismograms").iterdir():
        rows = list(csv.reader(file.read_text().splitlines()))[1:]
        for n, row in enumerate(rows):
            sums[n * PARTS // len(rows)] += sum(float(value) ** 2 for value in row[1:])
    return sums


def decays(args: argparse.Namespace, folder: Path, seed: int) -> bool:
    program, steps, fluid, zoned = args.program, args.steps, args.fluid, args.zones
    terrain = write_terrain(folder, random.Random(seed), seed % 3 != 1) if args.terrain else ""
    vs = write_model(folder, random.Random(seed), zoned)
    scale = ZONED_SCALE if zoned else 1
    lossy = seed % 3 == 2
    case = folder / "case.toml"
    case.write_text(case_text(vs, fluid, lossy, "duration = 1", scale) + terrain)
    step = report_of([program, "check", case, "--json"])["time_step"]
    longest = 0.43 / 0.39 if fluid else 0.4799 / 0.45 if terrain else 0.49 / 0.45
    step *= 1 if seed % 2 == 0 or zoned else longest
    time = f"duration = {steps * step}" + ("" if zoned else f", step = {step}")
    case.write_text(case_text(vs, fluid, lossy, time, scale) + terrain)
    words = ["run", case, "-o", folder / "out", "--overwrite", "--json", "--quiet"]
    zones = len(report_of([program, *words])["zones"])

    sums = energies(folder / "out")
    middle, last = (sum(part) / max(sums) for part in (sums[3:5], sums[-2:]))
    # Rounding leaves a hum, which need not fall.
    is_quiet = last < max(middle, 1e-10)
    print(
        f"medium {seed:2}, vs from {vs:4.0f} m/s, zones {zones}: {middle:.1e} of the peak energy "
        f"by half time and {last:.1e} at the end{'' if is_quiet else ': IT GROWS'}",
        flush=True,
    )
    return is_quiet


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--media", type=int, default=20)
    parser.add_argument("--steps", type=int, default=20_000)
    parser.add_argument("--fluid", action="store_true")
    parser.add_argument("--zones", action="store_true")
    parser.add_argument("--terrain", action="store_true")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        quiet = sum(decays(args, Path(folder), n) for n in range(args.media))
    print(f"{quiet} of {args.media} decay over {args.steps} steps")
    raise SystemExit(quiet < args.media)


if __name__ == "__main__":
    main()
