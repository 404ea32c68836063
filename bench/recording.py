#!/usr/bin/env python3
"""Times an elastic run that records nothing, and then one with 10,000 receivers between nodes, the
peak maps and a surface snapshot every 50 steps."""

import tempfile
from pathlib import Path

from cases import POINT_SOURCE, STEP, Site, compare
from program import parser_for


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("size", nargs="?", default="512x512x512:1000", metavar="GRID:STEPS")
    parser.add_argument("--turns", type=int, default=3)
    args = parser.parse_args()
    site = Site.of(args.size)
    x, y = site.half_x - 17, site.half_y - 23
    recording = f"""
[[receiver]]
name = "G"
grid = {{ from = [{-x}, {-y}, 0], to = [{x}, {y}, 0], count = [100, 100] }}
[output]
formats = ["netcdf"]
snapshots = {{ every = {50 * STEP}, planes = ["z=0"] }}
"""
    plain = site.case(POINT_SOURCE + "[output]\npeak_motion = false")
    with tempfile.TemporaryDirectory(dir="/var/tmp") as folder:
        compare(args.program, Path(folder), plain, site.case(POINT_SOURCE + recording), args.turns)


if __name__ == "__main__":
    main()
