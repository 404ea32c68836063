"""How far a run has come, and the bar that shows it."""

import sys
import time
from dataclasses import dataclass

_WIDTH = 30
_FIRST_SECONDS = 0.5  # a shorter run shows nothing


@dataclass(frozen=True)
class Status:
    """What a `progress` function gets. A survey's steps are that share of one shot's."""

    steps_done: float
    steps: int
    shots_done: int
    shots: int

    @property
    def share(self) -> float:
        """From 0 to 1."""
        return self.steps_done / self.steps


class Bar:
    """On a terminal or in a notebook it is drawn in place, and elsewhere once for each tenth."""

    def __init__(self) -> None:
        self._in_place = sys.stderr.isatty() or "ipykernel" in sys.modules
        self._first: tuple[float, float] | None = None  # a time, and the share then
        self._shown: int | None = None

    def __call__(self, status: Status) -> None:
        now = time.monotonic()
        self._first = self._first or (now, status.share)
        seconds, gained = now - self._first[0], status.share - self._first[1]
        mark = int(status.share * (100 if self._in_place else 10))
        if seconds < _FIRST_SECONDS or mark == self._shown:
            return
        self._shown = mark
        line = f"[{'#' * int(_WIDTH * status.share):.<{_WIDTH}}] {int(100 * status.share):3}%"
        if status.shots > 1:
            line += f"  {status.shots_done} of {status.shots} shots"
        if gained > 0:
            minutes, rest = divmod(round(seconds * (1 - status.share) / gained), 60)
            line += f"  {minutes}:{rest:02} left"
        print(f"\r{line}  " if self._in_place else f"{line}\n", end="", file=sys.stderr, flush=True)

    def close(self) -> None:
        if self._in_place and self._shown is not None:
            print(file=sys.stderr)
