#!/usr/bin/env python3
"""Projects one domain onto many GPUs, from one GPU's rate on a share of it and from the bytes that
two ranks exchange. The network is assumed, so the outcome is no measurement."""

import math
from pathlib import Path

from program import Problem, parser_for, report_of

SLABS = 4
PHASES = 2
HOPS = 3  # from the GPU to its host, across the network, and to the other GPU


def face_bytes(program: Path, launcher: str, side: int, depth: int) -> float:
    """What a rank sends across a border of that length in one step."""
    problem = Problem(program, f"{2 * side}x{side}x{depth}:2:--gpus 0 --block-size {side}")
    report = report_of([*launcher.split(), *problem.command])
    return float(max(link["bytes"] for link in report["transfers"]) / report["steps"])


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--sides", type=int, nargs="+", default=[1024, 256], help="of a share")
    parser.add_argument("--depth", type=int, default=512)
    parser.add_argument("--gpus", type=int, nargs="+", default=[64, 1024], help="squares")
    parser.add_argument("--bandwidth", type=float, default=25e9, help="bytes/s for each GPU")
    parser.add_argument("--latency", type=float, default=100e-6, help="seconds for each hop")
    parser.add_argument("--launcher", default="mpirun -n 2")
    args = parser.parse_args()
    per_column = face_bytes(args.program, args.launcher, 128, args.depth) / 128
    print("| GPUs | Grid | One GPU, measured | Faces in a step | Projected | Of the ideal |")
    print("| --- | --- | --- | --- | --- | --- |")
    for side in args.sides:
        points = side * side * args.depth
        flags = f"--gpus 1 --cpus 0 --absorbing 12 --block-size {side // SLABS}x{side}"
        rate = Problem(args.program, f"{side}x{side}x{args.depth}:100:{flags}").rate()
        sent = 4 * side * per_column
        computing = points / rate
        moving = HOPS * (sent / args.bandwidth + PHASES * args.latency)
        low, high = computing / (computing + moving), computing / max(computing, moving)
        for gpus in args.gpus:
            width = side * math.isqrt(gpus)
            print(
                f"| {gpus:,} | {width}x{width}x{args.depth} | {rate / 1e9:.1f} | "
                f"{sent / 1e6:.0f} MB | {low * gpus * rate / 1e9:,.0f} to "
                f"{high * gpus * rate / 1e9:,.0f} | {low:.0%} to {high:.0%} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
