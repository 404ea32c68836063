#!/usr/bin/env python3
"""Repeats the experiments of Martinez et al. (2015) on this machine, with their algorithm and with
our defaults. It prints the figures, and writes a plot of each experiment and its sweeps. The same
command resumes it. Without a GPU, it does what the cores can. It needs Matplotlib."""

import argparse
import json
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from charts import Groups, save_bar_chart
from program import parser_for, report_of

THEIRS, OURS = "their algorithm", "our defaults"
ALGORITHM = "--halo tasks --wavefront 0"
POLICIES = "eager,prio,random,ws,lws,dm,dmda,dmdar,dmdas,peager,pheft"
BLOCKS = "32,64,128,256,512"

# The grid, the steps, the block, and how many times the GPU's memory it takes.
Size = tuple[str, int, int, float | None]
SMALL = ("160x160x80", 200, 40, None)
DESKTOP = ("768x768x54", 40, 256, 2.1)
SERVER = ("1024x1024x76", 20, 256, 1.3)

# Their speed-ups over all the machine's cores.
PUBLISHED: Groups = {
    "160x160x80, GPU": {"published, desktop": 5.03, "published, server": 6.94},
    "160x160x80, both": {"published, desktop": 5.02},
    "160x160x80, both under ws": {"published, desktop": 0.42},
    "768x768x54 out of core, GPU": {"published, desktop": 0.92},
    "768x768x54 out of core, both": {"published, desktop": 1.32},
    "1024x1024x76 out of core, GPU": {"published, server": 1.72},
}


class Experiments:
    def __init__(self, args: argparse.Namespace) -> None:
        self.args = args
        machine = report_of([args.program, "devices", "--json"])
        self.devices = {"cores": f"--gpus 0 --cpus {machine['cores']}"}
        if machine["gpus"]:
            self.devices["GPU"] = "--gpus 1 --cpus 0"
            self.devices["both"] = f"--gpus 1 --cpus {max(1, machine['cores'] - 1)}"
        self.everything = list(self.devices.values())[-1]
        self.checksums: dict[tuple[str, int], str] = {}

    def sweep(self, name: str, grid: str, steps: int, flags: str) -> list[Any]:
        folder = self.args.output / name.replace(",", "").replace(" ", "-")
        command = [self.args.program, "sweep", "--grid", grid, "--steps", steps, "-o", folder]
        command += ["--repeats", self.args.repeats, "--timeout", self.args.timeout]
        report = report_of([*command, *flags.split(), "--json"], tolerated=1)
        for row in report["settings"]:
            checksum = row["checksum"]
            if checksum and checksum != self.checksums.setdefault((grid, steps), checksum):
                raise SystemExit(f"{name}: {row['setting']} gives another checksum")
            if row["error"]:
                print(f"{name}, {row['setting']}: {row['error']}", flush=True)
        return list(report["settings"])

    def rates(self, name: str, grid: str, steps: int, flags: str) -> list[float | None]:
        """In billions of updates per second."""
        rates = [row["updates_per_second_median"] for row in self.sweep(name, grid, steps, flags)]
        return [ratio(rate, 1e9) for rate in rates]

    def bench(self, grid: str, steps: int, flags: str) -> Any:
        command = [self.args.program, "bench", "--grid", grid, "--steps", steps, *flags.split()]
        return report_of([*command, "--json", "--quiet"])

    def variants(self, block: int, device: str) -> Iterator[tuple[str, str]]:
        """With their algorithm, each kind of device has the policy that suits it."""
        policy = "lws" if device == "cores" else "dmdar"
        workers = self.devices[device]
        yield THEIRS, f"{workers} {ALGORITHM} --block-size {block} --scheduler {policy}"
        yield OURS, workers

    def schedulers(self, problem: Size) -> Groups:
        """In core."""
        grid, steps, block, _ = problem
        names = f"{POLICIES},resident"
        flags = f"{self.everything} {ALGORITHM} --block-size {block} --scheduler {names}"
        rates = self.rates(f"schedulers {grid}", grid, steps, flags)
        groups: Groups = {
            n: {THEIRS: rate} for n, rate in zip(names.split(","), rates, strict=True)
        }
        groups["resident"][OURS] = self.rates(
            f"schedulers {grid} ours", grid, steps, self.everything
        )[0]
        return groups

    def block_sizes(self) -> Groups:
        grid, steps, _, _ = SERVER
        flags = f"{self.everything} --block-size {BLOCKS}"
        theirs = self.rates("blocks", grid, steps, f"{flags} {ALGORITHM} --scheduler dmdar")
        *ours, chosen = self.rates("blocks ours", grid, steps, f"{flags},auto")
        rows = zip(BLOCKS.split(","), theirs, ours, strict=True)
        return {size: {THEIRS: a, OURS: b} for size, a, b in rows} | {
            "the planner's": {OURS: chosen}
        }

    def devices_used(self) -> Groups:
        groups: Groups = {}
        for grid, steps, block, excess in (SMALL, DESKTOP, SERVER):
            cap = ""
            if excess and "GPU" in self.devices:
                size = self.bench(grid, 1, f"--gpus 0 --block-size {block}")["memory_bytes"]
                cap = f"--gpu-memory {size / excess / 2**20:.0f}M"
            for device in self.devices:
                capped = cap if device != "cores" else ""
                name = f"{grid}{' out of core' if capped else ''}, {device}"
                groups[name] = {
                    series: self.rates(f"{name} {series}", grid, steps, f"{flags} {capped}")[0]
                    for series, flags in self.variants(block, device)
                }
            if not excess and "both" in self.devices:
                flags = f"{self.everything} {ALGORITHM} --block-size {block} --scheduler ws"
                rate = self.rates("ws", grid, steps, flags)[0]
                groups[f"{grid}, both under ws"] = {THEIRS: rate}
        return groups

    def energy(self) -> Groups:
        """In joules per billion updates, from runs of a few seconds."""
        grid, points, groups = "300x300x80", 300 * 300 * 80, Groups()
        for device in self.devices:
            for series, flags in self.variants(75, device):
                if self.args.assume_watts:
                    flags += f" --assume-watts {self.args.assume_watts}"
                pilot = self.bench(grid, 100, f"{flags} --calibrate")
                if not pilot["energy"]["meters"] and not self.args.assume_watts:
                    print(f"energy, {device}: {pilot['energy']['note']}", flush=True)
                    break
                # A power of two, so that a resumed experiment mostly finds its runs.
                steps = 2 ** math.ceil(math.log2(100 * self.args.energy_seconds / pilot["seconds"]))
                row = self.sweep(f"energy {device} {series} {steps}", grid, steps, flags)[0]
                joules = ratio(row["joules_median"], points * steps / 1e9)
                groups.setdefault(f"{device} (meters: {row['energy_covers']})", {})[series] = joules
        return groups


def ratio(value: float | None, base: float | None) -> float | None:
    return value / base if value and base else None


def speed_ups(rates: Groups) -> Groups:
    """Over the cores with the same algorithm, beside the published ones."""
    groups: Groups = {}
    for name, bars in rates.items():
        cores = rates[name.split(",")[0].split()[0] + ", cores"]
        if bars is not cores:
            ours = {series: ratio(rate, cores[series]) for series, rate in bars.items()}
            groups[name] = ours | PUBLISHED.get(name, {})
    return groups


def show(folder: Path, name: str, title: str, groups: Groups) -> None:
    if not groups:
        return
    save_bar_chart(folder / f"{name}.svg", title, groups)
    (folder / f"{name}.json").write_text(json.dumps(groups, indent=2))
    print(f"\n{title}")
    for group, bars in groups.items():
        figures = (f"{series} {value:.3g}" for series, value in bars.items() if value)
        print(f"  {group:32}{', '.join(figures)}", flush=True)


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("-o", "--output", type=Path, default=Path("results/martinez"))
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--timeout", type=float, default=600, help="seconds for each run")
    parser.add_argument("--energy-seconds", type=float, default=3, help="the least for such a run")
    parser.add_argument("--assume-watts", type=float, help="for devices without a meter")
    args = parser.parse_args()
    machine, folder = Experiments(args), args.output
    unit = "billions of updates per second"
    for size in (SMALL, DESKTOP):
        title = f"Schedulers at {size[0]} in core, blocks of {size[2]}, {unit}"
        show(folder, f"schedulers-{size[0]}", title, machine.schedulers(size))
    rates = machine.devices_used()
    show(folder, "devices", f"Devices, {unit}", rates)
    show(
        folder, "speed-ups", "Speed-up over all the cores with the same algorithm", speed_ups(rates)
    )
    show(folder, "blocks", f"Block sizes at {SERVER[0]}, {unit}", machine.block_sizes())
    show(folder, "energy", "Energy at 300x300x80, joules per billion updates", machine.energy())


if __name__ == "__main__":
    main()
