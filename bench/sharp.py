#!/usr/bin/env python3
"""Times runs in a cube with a sample at each node: a smooth one, one with a jump along a wavy
interface, and that one with a Qs of 20."""

import math
import tempfile
from array import array
from pathlib import Path

from cases import POINT_SOURCE, SPACING, Site, timed_run
from program import parser_for


def write_cube(path: Path, shape: list[int], jump: float) -> None:
    """vs rises with depth, and by that factor at the interface."""
    nx, ny, nz = shape
    profile = array(
        "f", ((2000 + 300 * k / nz) * (jump if k > nz / 3 else 1) for k in range(2 * nz))
    )
    with path.open("wb") as file:
        for i in range(nx):
            for j in range(ny):
                shift = round(nz / 10 * (1 + math.sin(i / 40) * math.cos(j / 30)))
                profile[shift : shift + nz].tofile(file)


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("size", nargs="?", default="512x512x512:200", help="GRID:STEPS")
    args = parser.parse_args()
    site = Site.of(args.size)
    lengths = (2 * site.half_x, 2 * site.half_y, site.depth)
    shape = [round(length / SPACING) + 1 for length in lengths]
    model = (
        f'model = {{ vs = "vs.f32", derive = "brocher", shape = {shape}, spacing = {SPACING}, '
        f"corner = [{-site.half_x}, {-site.half_y}, 0] }}"
    )
    kinds = (("smooth", 1.0, ""), ("sharp", 1.3, ""), ("with Q", 1.3, "[attenuation]\nqs = 20"))
    with tempfile.TemporaryDirectory(dir="/var/tmp") as name:
        for label, jump, more in kinds:
            write_cube(Path(name, "vs.f32"), shape, jump)
            report, whole = timed_run(
                args.program, Path(name), site.case(POINT_SOURCE + more, model)
            )
            print(
                f"{label}: {report['updates_per_second']:.3g} updates a second, "
                f"{report['memory_bytes'] / math.prod(report['grid']):.0f} bytes a point, "
                f"{whole - report['seconds']:.3g} s outside the time loop",
                flush=True,
            )


if __name__ == "__main__":
    main()
