#!/usr/bin/env python3
"""Times a run with a point source, and then one with an SRF file of 100,000 subfaults. The fault
dips across half the domain, and each point slips for about a second."""

import math
import random
import tempfile
from pathlib import Path

from cases import POINT_SOURCE, Site, compare
from program import parser_for

ALONG, DOWN = 500, 200
STRIKE, DIP = 30, 70
INTERVAL = 0.05
RUPTURE_SPEED = 2800
METRES_PER_DEGREE = 111_000


def subfault(along: float, down: float, area: float, dice: random.Random) -> str:
    strike, dip = math.radians(STRIKE), math.radians(DIP)
    north = along * math.cos(strike) - down * math.cos(dip) * math.sin(strike)
    east = along * math.sin(strike) + down * math.cos(dip) * math.cos(strike)
    count = dice.randint(14, 28)
    rates = [100 * math.sin(math.pi * n / count) ** 2 for n in range(count)]
    return (
        f"{east / METRES_PER_DEGREE:.6f} {north / METRES_PER_DEGREE:.6f} "
        f"{0.1 + down * math.sin(dip) / 1e3:.5f} {STRIKE} {DIP} {area * 1e4:.5e} "
        f"{math.hypot(along, down) / RUPTURE_SPEED:.4f} {INTERVAL}\n"
        f"{dice.randint(120, 170)} {sum(rates) * INTERVAL:.4f} {count} 0 0 0 0\n"
        + " ".join(f"{rate:.5e}" for rate in rates)
    )


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("size", nargs="?", default="512x512x512:4000", metavar="GRID:STEPS")
    parser.add_argument("--turns", type=int, default=3)
    args = parser.parse_args()
    site = Site.of(args.size)
    length = site.half_x
    width = min(site.depth / 2, length * DOWN / ALONG)
    dice = random.Random(1)
    area = length * width / (ALONG * DOWN)
    points = [
        subfault(length * (i / ALONG - 0.5), width * j / DOWN, area, dice)
        for j in range(DOWN)
        for i in range(ALONG)
    ]
    with tempfile.TemporaryDirectory(dir="/var/tmp") as folder:
        Path(folder, "fault.srf").write_text(f"1.0\nPOINTS {len(points)}\n" + "\n".join(points))
        fault = site.case('[[source]]\nfile = "fault.srf"')
        compare(args.program, Path(folder), site.case(POINT_SOURCE), fault, args.turns)


if __name__ == "__main__":
    main()
