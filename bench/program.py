"""What the benchmarks share: finding starquake, running it and summing up repeats."""

import argparse
import json
import statistics
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any


def parser_for(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    default = Path(__file__).resolve().parent.parent / "build" / "starquake"
    parser.add_argument("--program", type=Path, default=default, help="the starquake to measure")
    return parser


def report_of(command: Sequence[object], env: dict[str, str] | None = None) -> Any:
    """Runs a command that prints one JSON object. If it fails, its messages end this program."""
    done = subprocess.run([str(word) for word in command], env=env, capture_output=True, text=True)
    if done.returncode != 0:
        raise SystemExit(f"{command[0]} failed:\n{done.stderr}")
    return json.loads(done.stdout)


def rate_of(program: Path, *words: object) -> float:
    """The updates per second of `run` or `bench`."""
    return float(report_of([program, *words, "--json", "--quiet"])["updates_per_second"])


def spread(values: Sequence[float], unit: float = 1) -> str:
    """The median and the range."""
    middle, low, high = (pick(values) / unit for pick in (statistics.median, min, max))
    return f"{middle:.3g} ({low:.3g} to {high:.3g})"
