"""What the benchmarks share: finding starquake, running it and summing up repeats."""

import argparse
import json
import statistics
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any


class Refused(SystemExit):
    """Bad usage or input, such as settings that do not fit in memory."""


def parser_for(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    default = Path(__file__).resolve().parent.parent / "build" / "starquake"
    parser.add_argument(
        "--program",
        type=lambda text: Path(text).absolute() if "/" in text else Path(text),
        default=default,
        help="the starquake to measure",
    )
    return parser


def report_of(
    command: Sequence[object], env: dict[str, str] | None = None, tolerated: int = 0
) -> Any:
    """Runs a command that prints one JSON object. If it fails, its messages end this program,
    unless its status is tolerated and it has printed that object."""
    done = subprocess.run([str(word) for word in command], env=env, capture_output=True, text=True)
    if done.returncode not in (0, tolerated) or not done.stdout:
        failure = Refused if done.returncode == 2 else SystemExit
        raise failure(f"{command[0]} failed:\n{done.stderr}")
    return json.loads(done.stdout)


def rate_of(program: Path, *words: object) -> float:
    """The updates per second of `run` or `bench`."""
    return float(report_of([program, *words, "--json", "--quiet"])["updates_per_second"])


class Problem:
    """A `bench` grid, from "GRID:STEPS" or "GRID:STEPS:FLAGS". All its runs must agree."""

    def __init__(self, program: Path, text: str) -> None:
        self.text = text
        self.grid, steps, *flags = text.split(":")
        self.command = [str(program), "bench", "--grid", self.grid, "--steps", steps]
        self.command += [*" ".join(flags).split(), "--json", "--quiet"]
        self.checksum: str | None = None

    def check(self, report: Any) -> Any:
        self.checksum = self.checksum or report["checksum"]
        if report["checksum"] != self.checksum:
            raise SystemExit(f"{self.text}: checksum {report['checksum']}, not {self.checksum}")
        return report

    def run(self, flags: str = "", env: dict[str, str] | None = None) -> Any:
        return self.check(report_of([*self.command, *flags.split()], env))

    def rate(self, flags: str = "", env: dict[str, str] | None = None) -> float:
        return float(self.run(flags, env)["updates_per_second"])


def spread(values: Sequence[float], unit: float = 1) -> str:
    """The median and the range."""
    middle, low, high = (pick(values) / unit for pick in (statistics.median, min, max))
    return f"{middle:.3g} ({low:.3g} to {high:.3g})"
