"""Reads the survey of survey_test.cpp with segyio, against its shots' CSV files."""

import sys
from pathlib import Path

import numpy as np
import segyio
from numpy.testing import assert_array_equal

FOLDER = Path(sys.argv[1])
SHOTS = [(150, 500), (1200, 615), (2250, 730)]
FIELD = segyio.TraceField
MIDPOINT = (FIELD.CDP_Y, FIELD.CDP_X)

with segyio.open(FOLDER / "survey.sgy", ignore_geometry=True) as file:
    assert file.tracecount == 27
    for trace, header in enumerate(file.header):
        shot, receiver, component = np.unravel_index(trace, (3, 3, 3))
        x, y = SHOTS[shot]
        name, north, east = [("fixed", 1230, 640), ("S0001", x - 450, y), ("S0002", x + 450, y)][
            receiver
        ]
        assert header[FIELD.TRACE_SEQUENCE_FILE] == trace + 1
        assert (header[FIELD.FieldRecord], header[FIELD.TraceNumber]) == (shot + 1, receiver + 1)
        places = [header[f] for f in (FIELD.SourceY, FIELD.SourceX, FIELD.GroupY, FIELD.GroupX)]
        assert_array_equal(np.divide(places, -header[FIELD.SourceGroupScalar]), [x, y, north, east])
        midpoint = [header[f] / -header[FIELD.SourceGroupScalar] for f in MIDPOINT]
        assert_array_equal(midpoint, [(x + north) / 2, (y + east) / 2])
        assert header[FIELD.offset] == round(np.hypot(north - x, east - y))

        alive = 0 <= north <= 2400
        assert header[FIELD.TraceIdentificationCode] == (14 - component if alive else 2)
        assert file.trace[trace].any() == alive
        csv = FOLDER / "shots" / f"s{shot + 1:04}" / "seismograms" / f"{name}.csv"
        table = np.loadtxt(csv, delimiter=",", skiprows=1, dtype=np.float32)
        assert_array_equal(file.trace[trace], table[:, 1 + component])
