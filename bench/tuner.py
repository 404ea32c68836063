#!/usr/bin/env python3
"""Measures a space of settings on the cores in full, and scores the tuner against that truth.

Each seed tunes anew from a tenth of the space. Its choice is looked up in the truth, and then
timed in turns with the truth's best and the planner's default."""

import argparse
import itertools
import json
import math
import os
import random
import statistics
import tempfile
from pathlib import Path
from typing import Any

from program import Problem, parser_for, report_of, spread

NEAR = 0.95  # of the best rate
FINALS = 21  # runs, at the end of each tuning
LEADERS = 3  # of the truth, which are timed again


def lists_for(grid: str, cores: int) -> list[str]:
    nx, ny, _ = map(int, grid.split("x"))
    cuts = [(cores // 2 * more, across) for across in (1, 2) for more in (1, 2)]
    cuts += [(2 * cores, 1), (max(1, cores // 4), 4), (cores, 4)]
    blocks = dict.fromkeys(f"{-(-nx // a)}x{-(-ny // b)}" for a, b in cuts)
    return [
        *("--block-size", ",".join(blocks), "--cpu-tile", "12,32,96"),
        *("--scheduler", "resident,lws", "--cpus", f"{cores // 2},{cores}"),
        *("--halo", "inline,tasks", "--wavefront", "0,2,4"),
    ]


def r_squared(pairs: list[tuple[float, float]]) -> float:
    """Of the logarithms of (predicted, true)."""
    true = [math.log(value) for _, value in pairs]
    error = statistics.fmean(math.log(guess / value) ** 2 for guess, value in pairs)
    return 1 - error / statistics.pvariance(true)


def measure(physics: str, grid: str, args: argparse.Namespace, env: dict[str, str]) -> Any:
    def tune(sample: object, runs: int, seed: int) -> Any:
        words = ["tune", "--physics", physics, "--grid", grid, "--gpus", 0, "--json", "--quiet"]
        words += ["--sample", sample, "--budget", runs * args.seconds, "--seed", seed]
        return report_of([args.program, *words, *lists_for(grid, args.cores)], env)

    lists = lists_for(grid, args.cores)[1::2]
    truth = tune("all", math.prod(text.count(",") + 1 for text in lists) + FINALS, 0)
    table = {trial["flags"]: trial["cost"] for trial in truth["trials"]}
    sample = truth["space"] // 10
    tunes = [tune(sample, sample + FINALS, seed + 1) for seed in range(args.seeds)]

    choices = [run["best"]["flags"] for run in tunes]
    leaders = [truth["best"]["flags"], *sorted(table, key=table.__getitem__)[:LEADERS]]
    steps = 4 * math.ceil(args.seconds / 4 / table[leaders[0]])
    problem = Problem(args.program, f"{grid}:{steps}:--physics {physics} --gpus 0")
    for file in Path(env["STARPU_PERF_MODEL_DIR"]).glob("tuning/*"):
        file.unlink()
    turns: dict[str, list[float]] = {flags: [] for flags in ["", *leaders, *choices]}
    for _, flags in itertools.product(range(args.repeats), turns):
        turns[flags].append(problem.rate(flags, env))
    return {"truth": truth, "tunes": tunes, "turns": turns}


def score(name: str, truth: Any, tunes: list[Any], turns: dict[str, list[float]]) -> None:
    if truth["timed"] < truth["space"]:
        print(f"{name}: only {truth['timed']} of {truth['space']} were timed. Raise --seconds.")
        return
    table = {trial["flags"]: trial["cost"] for trial in truth["trials"]}
    least = min(table.values())
    sample = max(run["timed"] for run in tunes)
    choices = [run["best"]["flags"] for run in tunes]
    rates = {flags: statistics.median(values) for flags, values in turns.items()}
    best = max(rates.values())

    dice = random.Random(0)
    draws = [least / min(dice.sample(list(table.values()), sample)) for _ in range(2000)]
    found = [least / min(table[trial["flags"]] for trial in run["trials"]) for run in tunes]
    print(f"{name}: {sample} of {truth['space']} settings, {len(tunes)} seeds")
    print(f"  best: {best:.3g} updates/s, with {max(rates, key=rates.__getitem__) or 'no flag'}")
    print(f"  over that, in turns: the choice {spread([rates[c] / best for c in choices])}")
    print(f"                       the default {rates[''] / best:.3g}")
    print(f"  by the truth: the choice {spread([least / table[c] for c in choices])}")
    print(f"                the best that the tuner timed {spread(found)}")
    near = statistics.fmean(draw >= NEAR for draw in draws)
    print(f"                the best of as many at random {spread(draws)}, {near:.0%} within 5%")
    for model in ("two_layers", "one_layer"):
        held_out = [run["models"][model]["r_squared"] for run in tunes]
        unseen = []
        for run in tunes:
            timed = {trial["flags"] for trial in run["trials"]}
            others = [guess for guess in run["predictions"] if guess["flags"] not in timed]
            unseen.append(r_squared([(guess[model], table[guess["flags"]]) for guess in others]))
        used = sum(run["models"]["used"] == model for run in tunes)
        print(f"  {model}: R^2 held out {spread(held_out)}, on the rest {spread(unseen)}", end="")
        print(f", used {used} times", flush=True)


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--cores", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--seconds", type=float, default=0.26, help="for a run, with its set-up")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--repeats", type=int, default=7, help="of the turns at the end")
    parser.add_argument("--keep", type=Path, help="a folder for all the measurements, as JSON")
    usual = ["elastic:256x256x96", "acoustic:320x320x96", "heat:384x384x128"]
    parser.add_argument("problems", nargs="*", default=usual, metavar="PHYSICS:GRID")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as cache:
        for text in args.problems:
            physics, grid = text.split(":")
            found = measure(physics, grid, args, os.environ | {"STARPU_PERF_MODEL_DIR": cache})
            if args.keep:
                args.keep.mkdir(parents=True, exist_ok=True)
                (args.keep / f"{physics}.json").write_text(json.dumps(found))
            score(text, **found)


if __name__ == "__main__":
    main()
