"""3D seismic waves, on CPU cores and NVIDIA GPUs.

    import starquake as sq

    result = sq.run(sq.Case.load("case.toml"))
    result.data  # [receiver, component, sample]

Units are SI. x points north, y east and z down.
"""

from ._case import Case
from ._errors import BadInput, Error, InputWarning, Stopped
from ._grids import Grids
from ._load import core as _loaded
from ._options import Flags
from ._progress import Status
from ._result import Result
from ._running import open, run, survey
from ._survey import SurveyResult
from ._worker import release

__version__: str = _loaded.version

__all__ = [
    "BadInput",
    "Case",
    "Error",
    "Flags",
    "Grids",
    "InputWarning",
    "Result",
    "Status",
    "Stopped",
    "SurveyResult",
    "open",
    "release",
    "run",
    "survey",
]
