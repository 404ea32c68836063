"""Reads the run of acoustic_test.cpp with the field's tools, against its CSV file."""

import sys
from pathlib import Path

import numpy as np
import obspy
import segyio
import xarray
from numpy.testing import assert_allclose, assert_array_equal

FOLDER = Path(sys.argv[1])
times, pressure = np.loadtxt(FOLDER / "seismograms/node.csv", delimiter=",", skiprows=1).T
pressure = pressure.astype(np.float32)
assert abs(pressure).max() > 0.1

(trace,) = obspy.read(FOLDER / "seismograms/node.P.sac")
assert_array_equal(trace.data, pressure)
assert trace.stats.channel == "HDH"

stream = obspy.read(FOLDER / "seismograms.mseed")
assert [t.stats.channel for t in stream] == ["HDH"] * 10
assert_array_equal(stream[0].data, pressure)
response = obspy.read_inventory(FOLDER / "seismograms.xml").get_response(
    stream[0].id, stream[0].stats.starttime
)
assert response.instrument_sensitivity.input_units == "Pa"

with segyio.open(FOLDER / "seismograms.sgy", ignore_geometry=True) as file:
    assert file.tracecount == 10
    assert_array_equal(file.trace[0], pressure)
    assert file.header[0][segyio.TraceField.TraceIdentificationCode] == 11

with xarray.open_dataset(FOLDER / "seismograms.nc") as data:
    assert_array_equal(data.sel(receiver="node").p, pressure)
    assert data.p.units == "Pa"

with xarray.open_dataset(FOLDER / "snapshots.nc", decode_times=False) as data:
    node = data.sel(north=700, east=1200, depth=300, time=slice(0, times[-1]))
    assert len(node.time) == 11
    assert_allclose(node.p, np.interp(node.time, times, pressure), atol=1e-3 * abs(pressure).max())
