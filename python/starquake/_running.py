"""The calls that give results."""

import json
import math
import os
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar, Unpack

import numpy as np
from numpy.typing import NDArray

from ._case import Case, warn
from ._errors import BadInput, Stopped
from ._gradient import Gradient, stored_gradient
from ._grids import Grids
from ._held import numbers_of
from ._load import core
from ._options import Flags, PathLike, options_of
from ._progress import Bar, Status
from ._result import Result
from ._survey import SurveyResult
from ._worker import perform

T = TypeVar("T")
CaseLike = Case | Mapping[str, Any] | PathLike


def _case_of(case: CaseLike) -> Case:
    if isinstance(case, Case):
        return case
    return Case(case) if isinstance(case, Mapping) else Case.load(case)


def _follow(
    work: Callable[[core.Job, core.Session, core.Case, core.Options], T],
    case: Case,
    options: core.Options,
    flags: Flags,
) -> T:
    progress = flags.get("progress")
    bar = None if progress or flags.get("quiet") or sys.stderr is None else Bar()

    def follow(job: core.Job) -> None:
        warn(message for message in job.take_warnings() if message not in case.warnings)
        if (now := job.status()) is None:
            return
        if bar:
            bar(Status(*now))
        elif progress and (goes_on := progress(Status(*now))) is not None and not goes_on:
            raise Stopped("the progress function stopped the work")

    try:
        return perform(lambda job, session: work(job, session, case._checked, options), follow)
    finally:
        if bar:
            bar.close()


def run(case: CaseLike, *, shot: str | None = None, **flags: Unpack[Flags]) -> Result:
    """Simulates a case's sources, or one of its shots, and gives the program's answer bit for bit.

    The case may also be its keys or its file. See `Flags` for the keywords. Other threads go on
    meanwhile, and Ctrl-C stops it. With an `output` it then leaves a checkpoint for `resume=True`.
    """
    options, checked = options_of(flags), _case_of(case)
    if shot is not None:
        checked = checked.shot(shot)
    summary, report, parts = _follow(core.Job.run, checked, options, flags)
    return Result(parts[0], json.loads(summary), report)


def survey(case: CaseLike, **flags: Unpack[Flags]) -> SurveyResult:
    """Simulates each shot of a case on whichever device is free.

    The keywords are those of `run`. With an `output`, shots are read from there when they are asked
    for, and `resume=True` does only those that it lacks. If a shot fails, the others are done, and
    it then raises Error.
    """
    options = options_of(flags)
    summary, report, parts = _follow(core.Job.survey, _case_of(case), options, flags)
    if options.output:
        return SurveyResult(core.Folder(options.output), json.loads(summary), report)
    return SurveyResult(parts, json.loads(summary), report)


def _data_of(given: Any, name: str, case: Case) -> NDArray[np.float32] | Path:
    if isinstance(given, str | os.PathLike):
        return Path(os.path.abspath(given))
    if isinstance(given, Result | SurveyResult):
        interval = (given if isinstance(given, Result) else given[0]).interval
        if not math.isclose(interval, case._interval, rel_tol=1e-7):
            raise BadInput(
                f"{name} has samples {interval} s apart, and the case {case._interval} s. "
                "Give both the same output.interval."
            )
        given = given.data
    with np.errstate(over="ignore"):  # what is infinite is refused
        values = numbers_of(given, name).astype(np.float32, copy=False)
    return np.ascontiguousarray(np.ma.filled(values, np.nan))  # type: ignore[no-untyped-call,unused-ignore]


def gradient(
    case: CaseLike,
    observed: Any = None,
    *,
    adjoint: Any = None,
    shot: str | None = None,
    **flags: Unpack[Flags],
) -> Gradient:
    """The least-squares misfit of a case, and its derivatives by the model and the sources.

    `observed` is shaped like the `data` of `run`, or of `survey` for the sum over all shots. NaN
    means no data. It may also be such a result, or a path as for `starquake gradient`.

    For another misfit, give as `adjoint` its derivatives by each sample of that `data`. The other
    keywords are those of `run`.
    """
    if (observed is None) == (adjoint is None):
        raise TypeError("gradient takes either the observed data or an adjoint source")
    options, checked = options_of(flags), _case_of(case)
    if shot is not None:
        checked = checked.shot(shot)
    is_adjoint = observed is None
    name = "adjoint" if is_adjoint else "observed"
    data = _data_of(adjoint if is_adjoint else observed, name, checked)
    summary, report, derivatives = _follow(
        lambda job, *call: job.gradient(*call, data, is_adjoint), checked, options, flags
    )
    return Gradient(derivatives, json.loads(summary), report)


def open(folder: PathLike) -> Any:
    """Reads the results that any release has left in a folder.

    It gives a SurveyResult, a Gradient, or a Result for a run, also for one in a survey's `shots/`.
    """
    stored = core.Folder(Path(os.fspath(folder)))
    summary = json.loads(stored.summary())
    if "misfit" in summary:
        return Gradient(stored_gradient(Grids(stored.gradient())), summary, stored.report())
    if "shots" in summary:
        return SurveyResult(stored, summary, stored.report())
    return Result(stored.read(None), summary, stored.report())
