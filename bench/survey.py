#!/usr/bin/env python3
"""Times a whole `survey` command beside the time loop of a large `bench`. Both are elastic, in a
medium that differs at every point, with 16 absorbing cells. Each shot has 400 moving receivers."""

import struct
import subprocess
import tempfile
import time
from pathlib import Path

from cases import ABSORBING, SPACING, STEP, Site
from program import Problem, parser_for, report_of, spread


def write_case(folder: Path, site: Site, side: int, medium: str) -> Path:
    x, y = site.half_x / 2 - 17, site.half_y / 2 - 23
    survey = f"""
[[shot]]
grid = {{ from = [{-x}, {-y}, 20], to = [{x}, {y}, 20], count = [{side}, {side}] }}
force = [0, 0, 1e12]
time_function = {{ shape = "ricker", frequency = 0.9 }}
[[receiver]]
name = "R"
relative = true
grid = {{ from = [{-x}, {-y}, 0], to = [{x}, {y}, 0], count = [20, 20] }}
"""
    case = site.case(survey)
    if medium == "gridded":
        speeds = (2000, 3000, 2100, 3100, 2200, 3200, 2300, 3300)
        (folder / "vs.f32").write_bytes(struct.pack("<8f", *speeds))
        reach = 2 * max(site.half_x, site.half_y, site.depth) + SPACING
        model = f"""[model]
vs = "vs.f32"
shape = [2, 2, 2]
spacing = {reach}
corner = [{-site.half_x}, {-site.half_y}, 0]
derive = "brocher"
"""
        case = model + case[case.index("[domain]") :]
    (folder / "case.toml").write_text(case)
    return folder / "case.toml"


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("sizes", nargs="*", default=["200x200x100:2000"], metavar="GRID:STEPS")
    parser.add_argument("--side", type=int, default=8, help="of the square of shots")
    parser.add_argument("--medium", choices=["gridded", "layered"], default="gridded")
    parser.add_argument("--reference", default="512x512x512:300", metavar="GRID:STEPS")
    parser.add_argument("--flags", default="", help="for the survey")
    parser.add_argument("--turns", type=int, default=3)
    args = parser.parse_args()
    reference = Problem(args.program, f"{args.reference}:--absorbing {ABSORBING}").rate()
    print(f"bench {args.reference}: {reference / 1e9:.3g} billion updates/s", flush=True)
    for size in args.sizes:
        rates = []
        with tempfile.TemporaryDirectory(dir="/var/tmp") as folder:
            case = write_case(Path(folder), Site.of(size), args.side, args.medium)
            words = ["survey", case, "-o", Path(folder) / "out", "--overwrite", "--json", "--quiet"]
            for _ in range(args.turns):
                subprocess.run(["sync"], check=True)
                start = time.monotonic()
                report = report_of([args.program, *words, *args.flags.split()])
                seconds = time.monotonic() - start
                rates.append(report["updates_per_second"] * report["seconds"] / seconds)
        devices = ", ".join(f"{d['shots']} on {d['name']}" for d in report["devices"])
        print(
            f"{report['shots_done']} shots of {size} ({report['steps'] * STEP:.3g} s of motion) in "
            f"{seconds:.3g} s: {spread(rates, 1e9)} billion updates/s, or "
            f"{spread(rates, reference / 100)}%; {devices}",
            flush=True,
        )


if __name__ == "__main__":
    main()
