#!/usr/bin/env python3
"""Measures a space of settings on the cores in full, and scores the tuner against that truth.

Each seed tunes anew from a tenth of the space, and a random search takes the best of as many from
the truth. One run of a setting is too noisy to score them by, so their choices are timed again, in
turns with the truth's best and the planner's default."""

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

FINALS = 46  # runs, at the end of each tuning
LEADERS = 2  # of the truth, which are timed again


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
    """Of the logarithms of (predicted, true), but for a common factor: the machine's pace."""
    errors = [math.log(guess / value) for guess, value in pairs]
    return 1 - statistics.pvariance(errors) / statistics.pvariance([math.log(v) for _, v in pairs])


def table_of(tuning: Any) -> dict[str, float]:
    """The seconds of a step in each setting's first run."""
    return {trial["flags"]: trial["runs"][0]["seconds"] for trial in tuning["trials"]}


def measure(
    physics: str, grid: str, truth: Any, args: argparse.Namespace, env: dict[str, str]
) -> Any:
    def tune(sample: object, runs: int, seed: int) -> Any:
        words = ["tune", "--physics", physics, "--grid", grid, "--gpus", 0, "--json", "--quiet"]
        words += ["--sample", sample, "--budget", runs * args.seconds, "--seed", seed]
        return report_of([args.program, *words, *lists_for(grid, args.cores)], env)

    lists = lists_for(grid, args.cores)[1::2]
    truth = truth or tune("all", math.prod(text.count(",") + 1 for text in lists) + FINALS, 0)
    table = table_of(truth)
    sample = truth["space"] // 10
    tunes = [tune(sample, sample + FINALS, seed + 1) for seed in range(args.seeds)]
    for file in Path(env["STARPU_PERF_MODEL_DIR"]).glob("tuning/*"):
        file.unlink()

    dice = random.Random(0)
    drawn = [min(dice.sample(list(table), sample), key=table.__getitem__) for _ in tunes]
    leaders = [truth["best"]["flags"], *sorted(table, key=table.__getitem__)[:LEADERS]]
    choices = [run["best"]["flags"] for run in tunes]
    steps = 4 * math.ceil(args.seconds / 4 / truth["best"]["cost"])
    problem = Problem(args.program, f"{grid}:{steps}:--physics {physics} --gpus 0")
    turns: dict[str, list[float]] = {flags: [] for flags in ["", *leaders, *choices, *drawn]}
    for _, flags in itertools.product(range(args.repeats), turns):
        turns[flags].append(problem.rate(flags, env))
    return {"truth": truth, "tunes": tunes, "drawn": drawn, "turns": turns}


def score(truth: Any, tunes: list[Any], drawn: list[str], turns: dict[str, list[float]]) -> None:
    if truth["timed"] < truth["space"]:
        print(f"  only {truth['timed']} of {truth['space']} were timed. Raise --seconds.")
        return
    table = table_of(truth)
    least = min(table.values())
    sample = max(run["timed"] for run in tunes)
    choices = [run["best"]["flags"] for run in tunes]
    rates = {flags: statistics.geometric_mean(values) for flags, values in turns.items()}
    best = max(rates.values())
    print(f"  {sample} of {truth['space']} settings, {len(tunes)} seeds")
    print(f"  best: {best:.3g} updates/s, with {max(rates, key=rates.__getitem__) or 'no flag'}")
    print(f"  over that, in turns: the tuner {spread([rates[c] / best for c in choices])}")
    print(f"                       random search {spread([rates[c] / best for c in drawn])}")
    print(f"                       the default {rates[''] / best:.3g}")
    print(f"  by the truth's single runs: the tuner {spread([least / table[c] for c in choices])}")
    again = [
        math.log(cost / table[flags]) for run in tunes for flags, cost in table_of(run).items()
    ]
    print(f"  two runs of one setting differ by {statistics.pstdev(again):.0%}")
    for model in ("two_layers", "one_layer"):
        held_out = [run["models"][model]["r_squared"] for run in tunes]
        unseen = []
        for run in tunes:
            others = [guess for guess in run["predictions"] if guess["flags"] not in table_of(run)]
            unseen.append(r_squared([(guess[model], table[guess["flags"]]) for guess in others]))
        used = sum(run["models"]["used"] == model for run in tunes)
        print(f"  {model}: R^2 held out {spread(held_out)}, on the rest {spread(unseen)}", end="")
        print(f", used {used} times", flush=True)


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--cores", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--seconds", type=float, default=0.24, help="for a run, with its set-up")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--repeats", type=int, default=13, help="of the turns at the end")
    parser.add_argument(
        "--keep", type=Path, help="a folder for the measurements, whose truths it uses again"
    )
    usual = ["elastic:256x256x96", "acoustic:320x320x96", "heat:384x384x128"]
    parser.add_argument("problems", nargs="*", default=usual, metavar="PHYSICS:GRID")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as cache:
        for text in args.problems:
            physics, grid = text.split(":")
            file = args.keep / f"{physics}-{grid}.json" if args.keep else None
            truth = json.loads(file.read_text())["truth"] if file and file.exists() else None
            found = measure(
                physics, grid, truth, args, os.environ | {"STARPU_PERF_MODEL_DIR": cache}
            )
            if file:
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_text(json.dumps(found))
            print(text)
            score(**found)


if __name__ == "__main__":
    main()
