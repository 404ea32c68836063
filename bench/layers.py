#!/usr/bin/env python3
"""Runs random layered grounds with default settings and with `coarsen = false`, and compares both
with a uniform grid that is twice as fine. Sources and receivers gather where a grid is weakest:
beside jumps, interfaces and the surface. Every third ground has Q, and every fourth is a 3D model
whose layers dip."""

import math
import random
import struct
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from program import parser_for, report_of

CELLS = (144, 108, 120)
SPACING = 50
SAMPLES_PER_CELL = 8  # down a 3D model
COLUMNS = 37


@dataclass
class Ground:
    layers: list[tuple[float, float]]  # tops and their vs
    dip: float  # along x
    lossy: bool

    @staticmethod
    def random(seed: int) -> "Ground":
        dice = random.Random(seed)
        speeds = sorted(dice.uniform(900, 3000) for _ in range(dice.randint(1, 3)))
        layers = [(0.0, 500.0)]
        for vs in [*speeds, dice.uniform(3000, 3700)]:
            thickness = math.exp(dice.uniform(math.log(60), math.log(600 * len(layers))))
            layers.append((round(layers[-1][0] + thickness), round(vs)))
        return Ground(layers, 0.03 if seed % 4 == 3 else 0, seed % 3 == 2)

    def vs_at(self, x: float, depth: float) -> float:
        return [vs for top, vs in self.layers if top == 0 or top + self.dip * x <= depth][-1]

    def medium(self, folder: Path) -> str:
        if self.dip == 0:
            rows = (
                f"{{ top = {top}, vp = {1.6 * vs + 600}, vs = {vs}, density = {1800 + vs / 4} }}"
                for top, vs in self.layers
            )
            return f"layer = [{', '.join(rows)}]"
        across, down = CELLS[0] * SPACING / (COLUMNS - 1), SPACING / SAMPLES_PER_CELL
        levels = CELLS[2] * SAMPLES_PER_CELL + 1
        vs = [self.vs_at(i * across, k * down) for i in range(COLUMNS) for k in range(levels)]
        (folder / "vs.f32").write_bytes(struct.pack(f"<{len(vs)}f", *vs))
        return (
            f'model = {{ vs = "vs.f32", shape = [{COLUMNS}, 1, {levels}], corner = [0, 0, 0], '
            f'spacing = [{across}, {across}, {down}], derive = "brocher" }}'
        )


def case_text(ground: Ground, medium: str, depths: list[float], domain: str) -> str:
    """The source lies at the first depth, and a receiver at each other."""
    x, y, z = (SPACING * cells for cells in CELLS)
    receivers = (
        f'{{ name = "R{n}", position = [{x - 330 - 410 * n}, {1020 + 530 * n}, {depth}] }}'
        for n, depth in enumerate(depths[1:])
    )
    return f"""
        {medium}
        domain = {{ x = [0, {x}], y = [0, {y}], depth = {z}, {domain} }}
        time = {{ duration = 12 }}
        output = {{ interval = 0.05, formats = ["csv"] }}
        receiver = [{", ".join(receivers)}]
        {"attenuation = { qs_per_vs = 0.06 }" if ground.lossy else ""}
        [[source]]
        position = [630, 770, {depths[0]}]
        moment_tensor = {{ xx = 1e15, yy = -2e15, zz = 1.5e15, xy = 3e15, xz = -1e15, yz = 2e15 }}
        time_function = {{ shape = "gaussian", sigma = 0.5, delay = 2.6 }}"""


def measure(program: Path, folder: Path, seed: int) -> tuple[float, float]:
    """Returns the misfits of the default grid and of the uniform one."""
    folder.mkdir()
    ground, dice = Ground.random(seed), random.Random(-seed)
    medium, case = ground.medium(folder), folder / "case.toml"
    case.write_text(case_text(ground, medium, [4000, 0], f"spacing = {SPACING}"))
    tops = [zone["top"] for zone in report_of([program, "check", case, "--json"])["zones"]]
    places = tops + [top for top, _ in ground.layers[1:]]
    depths = [round(abs(dice.choice(places) + dice.uniform(-200, 200)), 1) for _ in range(8)]
    depths[1:4] = [0, 0, 0]
    for name, domain in (
        ("default", f"spacing = {SPACING}"),
        ("uniform", f"spacing = {SPACING}, coarsen = false"),
        ("fine", f"spacing = {SPACING / 2}, coarsen = false"),
    ):
        case.write_text(case_text(ground, medium, depths, domain))
        report = report_of([program, "run", case, "-o", folder / name, "--json", "--quiet"])
        if name == "default":
            tops = [round(zone["top"]) for zone in report["zones"]]
    default, uniform = (
        report_of([program, "misfit", folder / name, folder / "fine", "--json"])["worst"]
        for name in ("default", "uniform")
    )
    print(
        f"ground {seed:2}: {default:.2%} by default, {uniform:.2%} if uniform; zones from {tops}, "
        f"source at {depths[0]:g} m",
        flush=True,
    )
    return default, uniform


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--grounds", type=int, default=20)
    parser.add_argument("--jobs", type=int, default=4, help="grounds that run side by side")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name, ThreadPoolExecutor(args.jobs) as pool:
        misfits = list(
            pool.map(lambda n: measure(args.program, Path(name) / str(n), n), range(args.grounds))
        )
    for label, own in zip(("by default", "if uniform"), zip(*misfits, strict=True), strict=True):
        print(
            f"{label}, {sum(misfit <= 0.01 for misfit in own)} of {len(own)} are within 1%; the "
            f"median is {sorted(own)[len(own) // 2]:.2%} and the worst {max(own):.2%}"
        )


if __name__ == "__main__":
    main()
