#!/usr/bin/env python3
"""Writes vs.f32 and ground.csv beside this file: an invented basin of sediments in a crust that
stiffens down, and the mountain beside it."""

import math
import struct
from pathlib import Path

# As basin.toml describes the cube.
SHAPE = (33, 41, 25)
SPACING = (500, 500, 250)
CORNER = (-8000, -10000, 0)


def basin_depth(north: float, east: float) -> float:
    """An oval bowl that trends north-east, in m."""
    along = (north - 1200) * 0.6 + (east - 2500) * 0.8
    across = (north - 1200) * 0.8 - (east - 2500) * 0.6
    return 1800 * (1 - (along / 5800) ** 2 - (across / 3400) ** 2)


def shear_speed(north: float, east: float, depth: float) -> float:
    """In m/s."""
    rock = 2200 + 1100 * (1 - math.exp(-depth / 2500))
    sediment = 850 + 0.45 * depth
    in_basin = 0.5 + 0.5 * math.tanh((basin_depth(north, east) - depth) / 220)
    return rock + in_basin * (min(sediment, rock) - rock)


def elevation(north: float, east: float) -> float:
    """A winding ridge west of the basin, in m."""
    along = (north - 300) * 0.6 + (east + 5800) * 0.8
    across = (north - 300) * 0.8 - (east + 5800) * 0.6 + 350 * math.sin(along / 1100)
    summits = 1 + 0.22 * math.cos(along / 520 - 1)
    return 850 * summits * math.exp(-((along / 3300) ** 2) - (across / 1500) ** 2)


def main() -> None:
    rows = [
        f"{north},{east},{elevation(north, east):.0f}\n"
        for north in range(-8000, 8001, 400)
        for east in range(-10000, 10001, 400)
    ]
    Path(__file__).with_name("ground.csv").write_text("x,y,elevation\n" + "".join(rows))
    x, y, z = ([CORNER[a] + n * SPACING[a] for n in range(SHAPE[a])] for a in range(3))
    values = [round(shear_speed(north, east, depth)) for north in x for east in y for depth in z]
    Path(__file__).with_name("vs.f32").write_bytes(struct.pack(f"<{len(values)}f", *values))


if __name__ == "__main__":
    main()
