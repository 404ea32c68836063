#!/usr/bin/env python3
"""Measures mountains and seas, with default settings. "slopes" tilts the reference `halfspace`,
whose seismograms turn with it. "hill", "outcrop", "mud", "shelf" and "coast" refine a case twice,
and compare its grids. "speed" times 40 x 40 x 20 km with 2 km of relief against a flat ground."""

import csv
import math
import struct
import tempfile
import tomllib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from program import parser_for, report_of

HALFSPACE = Path(__file__).resolve().parent.parent / "tests" / "references" / "halfspace"
Vector = Sequence[float]
Height = Callable[[float, float], float]

ROCK = "[[layer]]\ntop = 0\nvp = 5200\nvs = 3000\ndensity = 2600\n"
CAPPED = """
[[layer]]\ntop = -2000\nvp = 4200\nvs = 2400\ndensity = 2300
[[layer]]\ntop = -330\nvp = 5200\nvs = 3000\ndensity = 2600
[[layer]]\ntop = 1040\nvp = 6000\nvs = 3500\ndensity = 2700
"""
QUAKE = "strike = 37\ndip = 58\nrake = 71\nmoment = 1e15\n"


def run(program: Path, text: str, folder: Path, name: str) -> Any:
    (folder / f"{name}.toml").write_text(text)
    words = ["run", folder / f"{name}.toml", "-o", folder / name, "--overwrite"]
    return report_of([program, *words, "--json", "--quiet"])


def misfits(program: Path, results: Path, reference: Path) -> Any:
    return report_of([program, "misfit", results, reference, "--json"])


def write_ground(folder: Path, height: Height, reach: int, apart: int) -> str:
    places = range(-reach, reach + 1, apart)
    rows = "".join(f"{x},{y},{height(x, y)!r}\n" for x in places for y in places)
    (folder / "ground.csv").write_text("x,y,elevation\n" + rows)
    return '[topography]\nfile = "ground.csv"\n'


def receivers_at(places: dict[str, Vector]) -> str:
    return "".join(
        f'[[receiver]]\nname = "{name}"\nposition = {list(at)}\n' for name, at in places.items()
    )


def tilt(vector: Vector, degrees: float) -> list[float]:
    """Turns it about a horizontal axis that is parallel to neither x nor y."""
    axis = (math.cos(1.1), math.sin(1.1), 0)
    cosine, sine = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    along = (1 - cosine) * sum(a * b for a, b in zip(axis, vector, strict=True))
    across = [axis[n - 2] * vector[n - 1] - axis[n - 1] * vector[n - 2] for n in range(3)]
    return [cosine * vector[n] + sine * across[n] + along * axis[n] for n in range(3)]


def tilted_moment(source: dict[str, Any], degrees: float) -> str:
    strike, dip, rake = (math.radians(source[key]) for key in ("strike", "dip", "rake"))
    along = (math.cos(strike), math.sin(strike), 0)
    up_dip = (math.cos(dip) * along[1], -math.cos(dip) * along[0], -math.sin(dip))
    slip = [math.cos(rake) * a + math.sin(rake) * b for a, b in zip(along, up_dip, strict=True)]
    normal = (-math.sin(dip) * along[1], math.sin(dip) * along[0], -math.cos(dip))
    u, n = tilt(slip, degrees), tilt(normal, degrees)
    entries = (
        f"{'xyz'[a]}{'xyz'[b]} = {source['moment'] * (u[a] * n[b] + u[b] * n[a])}"
        for a in range(3)
        for b in range(a, 3)
    )
    return f"moment_tensor = {{ {', '.join(entries)} }}\n"


def measure_slope(program: Path, folder: Path, degrees: float) -> None:
    """The receivers are those up to 48 cells from the source."""
    case = tomllib.loads((HALFSPACE / "case.toml").read_text())
    source = case["source"][0]

    def moved(at: Vector) -> list[float]:
        return tilt([at[0] - 6300, at[1] - 6500, at[2]], degrees)

    near = [
        one for one in case["receiver"] if math.dist(one["position"], source["position"]) < 4800
    ]
    places: dict[str, Vector] = {one["name"]: moved(one["position"]) for one in near}
    (folder / "expected").mkdir(exist_ok=True)
    duration = 3
    for name in places:
        header, *rows = csv.reader((HALFSPACE / "expected" / f"{name}.csv").read_text().split())
        turned = [[row[0], *tilt([float(v) for v in row[1:]], degrees)] for row in rows]
        with (folder / "expected" / f"{name}.csv").open("w") as file:
            csv.writer(file).writerows([header, *turned[: 1 + duration * 80]])
    down = tilt([0, 0, 1], degrees)
    text = (
        f"domain = {{ x = [-5000, 5000], y = [-5000, 5000], spacing = 100, depth = "
        f"{3000 + round(7100 * math.tan(math.radians(degrees)))} }}\n"
        f"time.duration = {duration}\noutput.interval = 0.0125\n{ROCK}"
        f"[[source]]\nposition = {moved(source['position'])}\n{tilted_moment(source, degrees)}"
        'time_function = { shape = "gaussian", sigma = 0.14, delay = 0.7 }\n'
        + write_ground(folder, lambda x, y: (down[0] * x + down[1] * y) / down[2], 8000, 1000)
    )
    report = run(program, text + receivers_at(places), folder, "slope")
    worst = misfits(program, folder / "slope", folder / "expected")["worst"]
    expected = report["expected_error"]
    print(f"{degrees:g} degrees: {worst:.2%}, where check expects {expected:.2%}", flush=True)


def measure_slopes(program: Path, folder: Path, angles: Sequence[float]) -> None:
    for degrees in angles:
        measure_slope(program, folder, degrees)


def refine(program: Path, folder: Path, name: str, text: str, spacings: Sequence[float]) -> None:
    """The case lacks only its spacing."""
    for spacing in spacings:
        run(program, f"domain.spacing = {spacing}\n{text}", folder, f"h{spacing}")
    coarse, middle, fine = (folder / f"h{spacing}" for spacing in spacings)
    first, second = (misfits(program, one, fine)["worst"] for one in (coarse, middle))

    # The order p at which errors of C h^p would give these two differences.
    def ratio(p: float) -> float:
        a, b, c = (math.pow(spacing, p) for spacing in spacings)
        return (a - c) / (b - c)

    order = min((n / 10 for n in range(1, 80)), key=lambda p: abs(ratio(p) - first / second))
    print(
        f"{name}: {first:.2%} at {spacings[0]} m and {second:.2%} at {spacings[1]} m, against "
        f"{spacings[2]} m{f'; order {order}' if name == 'hill' else ''}",
        flush=True,
    )


def square(reach: int, depth: int, duration: float) -> str:
    return (
        f"domain.x = [{-reach}, {reach}]\ndomain.y = [{-reach}, {reach}]\ndomain.depth = {depth}\n"
        f"time.duration = {duration}\noutput.interval = 0.02\n"
    )


def ramp(along: float, slope: float, width: float) -> float:
    """It levels off within a domain, whose edges then play no part."""
    return slope * width * math.sqrt(math.pi) / 2 * math.erf(along / width)


def gaussian(sigma: float) -> str:
    return f'time_function = {{ shape = "gaussian", sigma = {sigma} }}\n'


def measure_hill(program: Path, folder: Path, name: str, model: str) -> None:
    width = 600
    top = math.tan(math.radians(40)) * width * math.exp(0.5)

    def height(x: float, y: float) -> float:
        return top * math.exp(-(x * x + y * y) / (2 * width**2))

    text = square(2400, 2400, 2.6) + model + write_ground(folder, height, 3000, 20)
    text += f"[[source]]\nposition = [-1130, -770, 630]\n{QUAKE}{gaussian(0.14)}"
    places = {"top": (30, -20), "flank": (510, 320), "near": (-410, -440), "far": (1500, 1100)}
    refine(program, folder, name, text + receivers_at(dict(places)), (100, 70, 40))


def measure_mud(program: Path, folder: Path) -> None:
    """Hydrophones under an air gun, over a soft floor that dips 8 degrees."""
    text = square(600, 700, 1.6) + 'output.quantity = "pressure"\n[ocean]\n'
    text += write_ground(folder, lambda x, y: -260 - ramp(0.85 * x + 0.5 * y, 0.14, 300), 1500, 20)
    text += "[[layer]]\ntop = 0\nvp = 1800\nvs = 600\ndensity = 1800\n"
    text += "[[source]]\nposition = [-430, -310, 17]\npressure = 1\n"
    text += 'time_function = { shape = "ricker", frequency = 2.7 }\n'
    places = {"near": (-90, -220, 12), "far": (480, 370, 15), "floor": (350, -120)}
    refine(program, folder, "mud", text + receivers_at(dict(places)), (20, 14, 10))


def measure_shore(program: Path, folder: Path, name: str, height: Height) -> None:
    text = square(3000, 2600, 6) + "[ocean]\n" + write_ground(folder, height, 6000, 100)
    text += "[[layer]]\ntop = 0\nvp = 4000\nvs = 2200\ndensity = 2400\n"
    text += f"[[source]]\nposition = [-1530, -770, 1330]\n{QUAKE}{gaussian(0.28)}"
    places = {f"R{x}": (x, 900 + x / 5) for x in (-2200, -900, -100, 500, 2100)}
    refine(program, folder, name, text + receivers_at(dict(places)), (100, 70, 50))


def measure_speed(program: Path, folder: Path, spacing: float, steps: int) -> None:
    def height(x: float, y: float) -> float:
        return 1000 + 1000 * math.sin(x / 2100) * math.cos(y / 2900)

    speeds = [3500 - 1100 * math.exp(-depth / 5000) for depth in range(0, 20_001, 250)]
    (folder / "vs.f32").write_bytes(struct.pack(f"<{len(speeds)}f", *speeds))
    crust = f'[model]\nvs = "vs.f32"\nshape = [1, 1, {len(speeds)}]\nspacing = 250\n'
    for name, model in (("uniform rock", ROCK), ("a smooth crust", crust + 'derive = "brocher"\n')):
        text = square(20_000, 20_000, steps * spacing / 13_000) + f"domain.spacing = {spacing}\n"
        text += f"domain.coarsen = false\n{model}[[source]]\nposition = [0, 0, 8000]\n{QUAKE}"
        text += gaussian(spacing / 500) + receivers_at({"R": (9000, 7000)})
        flat = run(program, text, folder, "flat")
        hilly = run(program, text + write_ground(folder, height, 24_000, 200), folder, "hilly")
        pace = flat["updates_per_second"] / hilly["updates_per_second"]
        curved, below = (math.prod(zone["grid"]) for zone in hilly["zones"])
        cost = ((curved + below) * pace - below) / curved
        shorter = flat["time_step"] / hilly["time_step"]
        more = (curved + below) / math.prod(flat["grid"])
        print(
            f"{name}: relief takes {pace * shorter * more:.2f} times as long, with {shorter:.2f} "
            f"times the steps; a curved point costs {cost:.2f} flat ones",
            flush=True,
        )


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument(
        "parts", nargs="*", default=["slopes", "hill", "outcrop", "mud", "shelf", "coast"]
    )
    parser.add_argument("--degrees", type=float, nargs="+", default=[1, 15, 30, 45])
    parser.add_argument("--spacing", type=float, default=100, help="for speed")
    parser.add_argument("--steps", type=int, default=2000, help="likewise, on the flat ground")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        program, folder = args.program, Path(name)
        parts: dict[str, Callable[[], None]] = {
            "slopes": lambda: measure_slopes(program, folder, args.degrees),
            "hill": lambda: measure_hill(program, folder, "hill", ROCK),
            "outcrop": lambda: measure_hill(program, folder, "outcrop", CAPPED),
            "mud": lambda: measure_mud(program, folder),
            "shelf": lambda: measure_shore(
                program, folder, "shelf", lambda x, y: ramp(x, 0.03, 1500) - 130
            ),
            "coast": lambda: measure_shore(
                program, folder, "coast", lambda x, y: ramp(x + ramp(y, 0.4, 1200), 0.35, 1400)
            ),
            "speed": lambda: measure_speed(program, folder, args.spacing, args.steps),
        }
        for part in args.parts:
            parts[part]()


if __name__ == "__main__":
    main()
