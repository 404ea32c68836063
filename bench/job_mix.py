"""Runs mixed jobs one after another, all at once, through the queue, and through the queue while
its server is killed at random. Then it times the start of an urgent job. Every job must give the
checksum of its plain run."""

import json
import os
import random
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

from cases import POINT_SOURCE, Site
from program import parser_for, report_of

# Each job's command, and its seconds in the time loop if it has the machine to itself.
MIX = [
    *[("run", seconds) for seconds in (0.1, 0.2, 0.3, 0.5) * 3],
    *[("run", seconds) for seconds in (1, 1, 2, 2, 6, 8, 10)],
    *[("survey", seconds) for seconds in (0.5, 2, 6)],
    *[("gradient", seconds) for seconds in (0.5, 2)],
]
RECEIVERS = """[[receiver]]
name = "R"
line = { from = [-300, 0, 0], to = [300, 0, 0], count = 8 }
"""
SHOTS = POINT_SOURCE.replace("[[source]]", '[[shot]]\nname = "s"').replace(
    "position = [0, 0, 1500]", "line = { from = [0, -300, 1500], to = [0, 300, 1500], count = 4 }"
)
RUNS_IN = {"run": 1, "survey": 4, "gradient": 3}


@dataclass
class Job:
    name: str
    words: list[str]
    checksum: str | None = None


class Bench:
    def __init__(self, program: Path, folder: Path) -> None:
        self.program, self.folder = program, folder
        os.environ["STARQUAKE_SOCKET"] = str(folder / "socket")
        self.predicted: dict[int, float] = {}  # seconds, by the grid's side
        self.server: subprocess.Popen[str] | None = None

    def call(self, *words: object) -> Any:
        return report_of([self.program, words[0], "--json", *words[1:]])

    def site_for(self, seconds: float) -> Site:
        """Whose run the planner expects to take about so long."""
        while not self.predicted or max(self.predicted.values()) < seconds:
            side = round(1.3 * max(self.predicted)) if self.predicted else 40
            case = self.folder / "trial.toml"
            case.write_text(site_of(side).case(POINT_SOURCE + RECEIVERS))
            self.predicted[side] = self.call("check", case)["predicted_seconds"]
        wide = min(side for side, its in self.predicted.items() if its >= seconds)
        return site_of(max(40, round(wide * (seconds / self.predicted[wide]) ** 0.27)))

    def make(self, name: str, command: str, seconds: float) -> Job:
        site = self.site_for(seconds / RUNS_IN[command])
        text = site.case((SHOTS if command == "survey" else POINT_SOURCE) + RECEIVERS)
        case = self.folder / f"{name}.toml"
        words = [command, str(case), "--quiet"]
        if command == "gradient":
            case.write_text(text.replace("1e17", "2e17"))
            self.call("run", case, "-o", case.with_suffix(".data"))
            words += ["--observed", str(case.with_suffix(".data"))]
        case.write_text(text)
        return Job(name, words)

    def words_of(self, job: Job, way: str) -> list[str]:
        return [*job.words, "-o", str(self.folder / way / job.name)]

    def result_of(self, job: Job, way: str) -> Any:
        result = json.loads((self.folder / way / job.name / "run.json").read_text())
        job.checksum = job.checksum or result["checksum"]
        if result["checksum"] != job.checksum:
            raise SystemExit(f"{way}: {job.name} gives {result['checksum']}, not {job.checksum}")
        return result

    def serve(self) -> None:
        """It kills the last server."""
        self.stop_server()
        self.server = subprocess.Popen([self.program, "serve"], stderr=subprocess.PIPE, text=True)
        assert self.server.stderr
        if not (line := self.server.stderr.readline()).startswith("Serving"):
            raise SystemExit(line)

    def stop_server(self) -> None:
        if self.server:
            self.server.kill()
            self.server.communicate()
        self.server = None

    # Each of these gives the times at which the jobs end.

    def in_turn(self, jobs: list[Job], way: str) -> list[float]:
        ends = []
        for job in jobs:
            self.call(*self.words_of(job, way))
            ends.append(time.time())
        return ends

    def at_once(self, jobs: list[Job], way: str) -> list[float]:
        quiet = subprocess.DEVNULL
        left = [
            subprocess.Popen([self.program, *self.words_of(job, way)], stdout=quiet, stderr=quiet)
            for job in jobs
        ]
        ends: list[float] = []
        while left := [one for one in left if one.poll() is None]:
            ends += [time.time()] * (len(jobs) - len(left) - len(ends))
            time.sleep(0.02)
        return ends + [time.time()] * (len(jobs) - len(ends))

    def submit(self, job: Job, way: str, priority: int = 0) -> int:
        return int(
            self.call("submit", "--priority", priority, "--", *self.words_of(job, way))["id"]
        )

    def queued(self, jobs: list[Job], way: str, kills: int = 0, seconds: float = 0) -> list[float]:
        ids = [self.submit(job, way) for job in jobs]
        for _ in range(kills):
            time.sleep(random.uniform(0, 1.5 * seconds / kills))
            self.serve()
        return [date_of(self.call("wait", number)["end"]) for number in ids]

    def measure(
        self, way: str, jobs: list[Job], work: Callable[[list[Job], str], list[float]]
    ) -> tuple[float, float]:
        """The total time and the mean turnaround, if all were handed in at the start."""
        subprocess.run(["sync"], check=True)
        start = time.time()
        times = [end - start for end in work(jobs, way)]
        for job in jobs:
            self.result_of(job, way)
        total, mean = max(times), statistics.mean(times)
        print(f"{way:22} total {total:6.1f} s, mean turnaround {mean:6.1f} s", flush=True)
        return total, mean

    def listing(self, number: int) -> Any:
        return next(job for job in self.call("jobs")["jobs"] if job["id"] == number)

    def urgent(self, long: Job, short: Job) -> None:
        number = self.submit(long, "urgent")
        while self.listing(number)["progress"] < 0.2:
            time.sleep(0.1)
        start = time.time()
        began = date_of(self.call("wait", self.submit(short, "urgent", 1))["start"])
        written: list[os.stat_result] = []
        # A large checkpoint may take longer than the urgent job.
        while not written and self.listing(number)["status"] is None:
            written = [one.stat() for one in (self.folder / "urgent" / long.name).glob("*/*.ckpt")]
            time.sleep(0.05)
        self.call("wait", number)
        self.result_of(short, "urgent")
        step = self.result_of(long, "urgent")["resumed_from_step"]
        print(f"An urgent job began after {began - start:.2f} s.", end=" ")
        if not written:
            return print("It displaced nothing.")
        last = max(written, key=lambda status: status.st_mtime)
        print(
            f"The other had written {last.st_size / 2**20:.0f} MiB at step {step} after "
            f"{last.st_mtime - start:.2f} s."
        )


def site_of(side: int) -> Site:
    """It is half as deep as it is wide, and has eight steps for each point across."""
    return Site.of(f"{side}x{side}x{max(36, side // 2)}:{8 * side}")


def date_of(text: str) -> float:
    return datetime.fromisoformat(text).timestamp()


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--scale", type=float, default=1, help="times the jobs' seconds")
    parser.add_argument("--seed", type=int, default=1, help="of their order, and of the kills")
    parser.add_argument("--kills", type=int, default=20)
    args = parser.parse_args()
    random.seed(args.seed)
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(args.program, Path(folder))
        jobs = [
            bench.make(f"job{n}", command, args.scale * seconds)
            for n, (command, seconds) in enumerate(MIX)
        ]
        long, short = jobs[MIX.index(("run", 10))], jobs[MIX.index(("run", 2))]
        random.shuffle(jobs)
        in_turn = bench.measure("one after another", jobs, bench.in_turn)
        at_once = bench.measure("all at once", jobs, bench.at_once)
        try:
            bench.serve()
            total, mean = bench.measure("queued", jobs, bench.queued)
            print(
                f"The queue's total is {total / min(in_turn[0], at_once[0]):.2f} times the better "
                f"one, and its turnaround {in_turn[1] / mean:.2f} times as good as in turn",
                flush=True,
            )
            if args.kills:
                bench.measure(
                    f"with {args.kills} kills",
                    jobs,
                    partial(bench.queued, kills=args.kills, seconds=total),
                )
            bench.urgent(long, short)
        finally:
            bench.stop_server()
