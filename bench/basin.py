#!/usr/bin/env python3
"""Times an earthquake beside an invented basin, 40 x 40 x 20 km with vs from 400 to 3,700 m/s, Q
and a finite fault, with default settings and then with `coarsen = false`. The spacing of 50 m
resolves 1 Hz."""

import math
import tempfile
from array import array
from pathlib import Path

from cases import timed_run
from program import parser_for, report_of

HALF_WIDTH, DEPTH = 20_000, 20_000
ACROSS, DOWN = 250, 50  # between the model's samples
METRES_PER_DEGREE = 111_000


def bedrock(depth: float) -> float:
    return 3700 - 1500 * math.exp(-depth / 1200) - 700 * (1 - depth / DEPTH) ** 2


def floor_at(x: float, y: float) -> float:
    """Two bowls, of which the deeper reaches 1.5 km."""
    deep = 1500 * (1 - ((x - 2000) / 13_000) ** 2 - ((y - 4000) / 9000) ** 2)
    shallow = 700 * (1 - ((x + 9000) / 7000) ** 2 - ((y + 2000) / 8000) ** 2)
    return max(0.0, deep, shallow) * (1 + 0.1 * math.sin(x / 1700) * math.cos(y / 1300))


def write_model(path: Path) -> list[int]:
    """Returns its shape."""
    places = range(-HALF_WIDTH, HALF_WIDTH + 1, ACROSS)
    depths = range(0, DEPTH + 1, DOWN)
    rock = array("f", map(bedrock, depths))
    sediments = array("f", (400 + 0.9 * depth for depth in depths))
    with path.open("wb") as file:
        for x in places:
            for y in places:
                levels = math.ceil(floor_at(x, y) / DOWN)
                (sediments[:levels] + rock[levels:]).tofile(file)
    return [len(places), len(places), len(depths)]


def write_fault(path: Path) -> None:
    """12 x 8 km, from 500 m down. It breaks from a lower corner, and each point slips for 1 s."""
    side, interval, count = 100, 0.05, 21
    strike, dip = math.radians(20), math.radians(70)
    points = []
    for along in range(-6000, 6000, side):
        for down in range(0, 8000, side):
            north = along * math.cos(strike) - down * math.cos(dip) * math.sin(strike)
            east = along * math.sin(strike) + down * math.cos(dip) * math.cos(strike) - 9000
            slip = 5 + 100 * math.cos(along / 4000) * math.sin(down / 2600)
            rates = [2 * slip * math.sin(math.pi * n / (count - 1)) ** 2 for n in range(count)]
            points.append(
                f"{east / METRES_PER_DEGREE:.6f} {north / METRES_PER_DEGREE:.6f} "
                f"{0.5 + down * math.sin(dip) / 1e3:.5f} 20 70 {side * side * 1e4:.5e} "
                f"{math.hypot(along + 4000, down - 6000) / 2600:.4f} {interval}\n"
                f"150 {slip:.4f} {count} 0 0 0 0\n" + " ".join(f"{rate:.5e}" for rate in rates)
            )
    path.write_text(f"1.0\nPOINTS {len(points)}\n" + "\n".join(points))


def write_inputs(folder: Path, spacing: float, duration: float) -> str:
    """Returns the case, which ends in its [domain]."""
    write_fault(folder / "fault.srf")
    places = [(x, y, 0) for x in range(-14_030, 15_000, 7000) for y in range(-13_020, 16_000, 7000)]
    places += [(2010, 4020, depth) for depth in (480, 930, 1760, 2490, 6040)]
    receivers = ",\n".join(
        f'{{ name = "R{n:02}", position = {list(place)} }}' for n, place in enumerate(places)
    )
    return f"""
receiver = [{receivers}]
source = [{{ file = "fault.srf" }}]
time = {{ duration = {duration} }}
attenuation = {{ qs_per_vs = 0.05 }}
output = {{ interval = 0.05, formats = ["csv"] }}
[model]
vs = "vs.f32"
shape = {write_model(folder / "vs.f32")}
spacing = [{ACROSS}, {ACROSS}, {DOWN}]
corner = [{-HALF_WIDTH}, {-HALF_WIDTH}, 0]
derive = "brocher"
[domain]
x = [{-HALF_WIDTH}, {HALF_WIDTH}]
y = [{-HALF_WIDTH}, {HALF_WIDTH}]
depth = {DEPTH}
spacing = {spacing}
origin = {{ latitude = 0, longitude = 0 }}
"""


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--spacing", type=float, default=50)
    parser.add_argument("--duration", type=float, default=30)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory(dir="/var/tmp") as name:
        folder = Path(name)
        case = write_inputs(folder, args.spacing, args.duration)
        figures = []
        for label, more in (("default", ""), ("uniform", "coarsen = false")):
            report, whole = timed_run(args.program, folder, case + more)
            (folder / "out").rename(folder / label)
            memory, rate = report["peak_memory_bytes"]["host"], report["updates_per_second"]
            figures.append((whole, memory, rate))
            zones = ", ".join(
                f"{one['spacing']:g} m from {one['top']:g}" for one in report["zones"]
            )
            print(
                f"{label}: {zones}; {report['updates']:.3g} updates at {rate:.3g} a second; time "
                f"loop {report['seconds']:.3g} s, whole command {whole:.3g} s; "
                f"{memory / 2**30:.3g} GiB",
                flush=True,
            )
        seconds, memory, rate = (a / b for a, b in zip(*figures, strict=True))
        misfit = report_of(
            [args.program, "misfit", folder / "default", folder / "uniform", "--json"]
        )
        print(
            f"{1 / seconds:.3g} times as fast, in 1/{1 / memory:.3g} of the memory, at {rate:.0%} "
            f"of the rate; they differ by {misfit['worst']:.2%} at most"
        )


if __name__ == "__main__":
    main()
