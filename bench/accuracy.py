#!/usr/bin/env python3
"""Measures the misfit of each reference case, and that of its layers given as a fine cube. Then
compares the demo with the same case in a much larger domain. All settings are the defaults."""

import re
import shutil
import struct
import tempfile
import tomllib
from pathlib import Path
from typing import Any

from program import parser_for, report_of

PROJECT = Path(__file__).resolve().parent.parent
SAMPLES_PER_CELL = 100


def run(program: Path, case: Path, results: Path) -> Any:
    return report_of([program, "run", case, "-o", results, "--overwrite", "--json", "--quiet"])


def misfit(program: Path, results: Path, reference: Path) -> str:
    return f"{report_of([program, 'misfit', results, reference, '--json'])['worst']:.2%}"


def as_cube(text: str, folder: Path) -> Path:
    """The case, with its layers sampled evenly about each whole multiple of the cube's spacing."""
    case = tomllib.loads(text)
    spacing = case["domain"]["spacing"] / SAMPLES_PER_CELL
    depths = [(n + 0.5) * spacing for n in range(int(case["domain"]["depth"] / spacing) + 99)]
    model = f"[model]\nshape = [1, 1, {len(depths)}]\nspacing = {spacing}\n"
    model += f"corner = [0, 0, {spacing / 2}]\n"
    for name in case["layer"][0].keys() - {"top"}:
        values = [[one for one in case["layer"] if one["top"] <= z][-1][name] for z in depths]
        (folder / f"{name}.f32").write_bytes(struct.pack(f"<{len(values)}f", *values))
        model += f'{name} = "{name}.f32"\n'
    (folder / "cube.toml").write_text(re.sub(r"\[\[layer\]\][^\[]*", "", text) + model)
    return folder / "cube.toml"


def measure_reference(program: Path, reference: Path, folder: Path) -> None:
    expected = run(program, reference / "case.toml", folder / "layers")["expected_error"]
    for ground in reference.glob("*.nc"):
        shutil.copy(ground, folder)
    run(program, as_cube((reference / "case.toml").read_text(), folder), folder / "cube")
    print(
        f"{reference.name:13}{misfit(program, folder / 'layers', reference / 'expected')}, where "
        f"check expects {expected:.2%}; as a cube "
        f"{misfit(program, folder / 'cube', reference / 'expected')}, and "
        f"{misfit(program, folder / 'cube', folder / 'layers')} from the layers",
        flush=True,
    )


def measure_demo(program: Path, folder: Path) -> None:
    """The larger domain is three times as wide and as deep, without coarsening. The model
    and the ground go on as at their edges."""
    demo = PROJECT / "examples" / "basin.toml"
    run(program, demo, folder / "demo")
    text = re.sub(r"snapshots = .*", "", demo.read_text())
    case = tomllib.loads(text)
    shutil.copytree(demo.with_suffix(""), folder / "basin")
    nx, ny, nz = case["model"]["shape"]
    vs = struct.unpack(f"<{nx * ny * nz}f", (folder / "basin" / "vs.f32").read_bytes())
    wider = [
        vs[(min(max(i, 0), nx - 1) * ny + min(max(j, 0), ny - 1)) * nz + min(k, nz - 1)]
        for i in range(1 - nx, 2 * nx - 1)
        for j in range(1 - ny, 2 * ny - 1)
        for k in range(3 * nz - 2)
    ]
    (folder / "basin" / "vs.f32").write_bytes(struct.pack(f"<{len(wider)}f", *wider))
    header, *rows = (folder / "basin" / "ground.csv").read_text().split()
    heights = {(x, y): z for x, y, z in (map(int, row.split(",")) for row in rows)}
    (x1, y1), apart = max(heights), sorted(heights)[1][1] - min(heights)[1]
    ground = [
        f"{x},{y},{heights[min(max(x, -x1), x1), min(max(y, -y1), y1)]}"
        for x in range(-3 * x1, 3 * x1 + 1, apart)
        for y in range(-3 * y1, 3 * y1 + 1, apart)
    ]
    (folder / "basin" / "ground.csv").write_text("\n".join([header, *ground]))
    changes = {key: [3 * end for end in case["domain"][key]] for key in "xy"} | {
        "depth": 3 * case["domain"]["depth"],
        "shape": [3 * n - 2 for n in (nx, ny, nz)],
        "corner": [3 * at for at in case["model"]["corner"]],
    }
    for key, value in changes.items():
        text = re.sub(rf"(?m)^{key} = .*", f"{key} = {value}", text)
    (folder / "large.toml").write_text(text.replace("[domain]", "[domain]\ncoarsen = false"))
    run(program, folder / "large.toml", folder / "large")
    print(f"{'demo':13}{misfit(program, folder / 'demo', folder / 'large')} from a larger domain")


def main() -> None:
    references = PROJECT / "tests" / "references"
    names = sorted(path.name for path in references.iterdir() if path.is_dir())
    parser = parser_for(__doc__)
    parser.add_argument("cases", nargs="*", default=[*names, "demo"], help="a reference, or demo")
    args = parser.parse_args()
    for name in args.cases:
        with tempfile.TemporaryDirectory() as folder:
            if name == "demo":
                measure_demo(args.program, Path(folder))
            else:
                measure_reference(args.program, references / name, Path(folder))


if __name__ == "__main__":
    main()
