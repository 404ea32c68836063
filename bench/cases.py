"""Cases of a given size, for the benchmarks that time `run`."""

import math
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from program import report_of

SPACING = 100
ABSORBING = 16
STEP = 0.007

LAYERS = """layer = [{ top = 0, vp = 4000, vs = 2000, density = 2600 },
         { top = 1000, vp = 6000, vs = 3464, density = 2700 }]"""
POINT_SOURCE = """
[[source]]
position = [0, 0, 1500]
moment_tensor = { xy = 1e17, yz = 5e16 }
time_function = { shape = "gaussian", sigma = 0.25 }
"""


def duration_of(steps: int, step: float) -> float:
    """That of a run of about so many steps, some of which come after its end."""
    return max(1.0, steps - 15 - 3 * math.pow(steps, 1 / 3)) * step


@dataclass
class Site:
    """Two layers around latitude 0, longitude 0, on a grid that includes its absorbing cells."""

    half_x: float
    half_y: float
    depth: float
    steps: int

    @staticmethod
    def of(text: str) -> "Site":
        """From "GRID:STEPS"."""
        grid, steps = text.split(":")
        nx, ny, nz = map(int, grid.split("x"))
        half_x, half_y = ((n - 2 * ABSORBING - 1) * SPACING / 2 for n in (nx, ny))
        return Site(half_x, half_y, (nz - ABSORBING - 1) * SPACING, int(steps))

    def case(self, more: str, medium: str = LAYERS) -> str:
        return f"""
{medium}
boundaries = {{ absorbing_cells = {ABSORBING} }}
[domain]
x = [{-self.half_x}, {self.half_x}]
y = [{-self.half_y}, {self.half_y}]
depth = {self.depth}
spacing = {SPACING}
origin = {{ latitude = 0, longitude = 0 }}
[time]
step = {STEP}
duration = {duration_of(self.steps, STEP)}
{more}"""


def timed_run(program: Path, folder: Path, case: str) -> tuple[Any, float]:
    """Its run.json, and the seconds of the whole command."""
    (folder / "case.toml").write_text(case)
    subprocess.run(["sync"], check=True)
    start = time.monotonic()
    words = ["run", folder / "case.toml", "-o", folder / "out", "--overwrite", "--json", "--quiet"]
    return report_of([program, *words]), time.monotonic() - start


def compare(program: Path, folder: Path, plain: str, loaded: str, turns: int) -> None:
    """Prints what the second case costs beside the first."""
    for _ in range(turns):
        (a, whole_a), (b, whole_b) = (timed_run(program, folder, case) for case in (plain, loaded))
        print(
            f"time loop {a['seconds']:.3g} s and {b['seconds']:.3g} s "
            f"({b['seconds'] / a['seconds'] - 1:+.1%}); whole command {whole_a:.3g} s and "
            f"{whole_b:.3g} s ({whole_b / whole_a - 1:+.1%})",
            flush=True,
        )
