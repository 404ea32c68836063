"""Reads the two runs of outputs_test.cpp with the field's tools, against their CSV files."""

import sys
from pathlib import Path

import numpy as np
import obspy
import segyio
import xarray
from numpy.testing import assert_allclose, assert_array_equal
from obspy.geodetics import gps2dist_azimuth

EARTH, SURVEY = map(Path, sys.argv[1:])
ORIGIN = obspy.UTCDateTime("2015-03-07T23:59:58.25")
START = 0.5 - 0.8 - 3.5 / 1.75  # the time shift, the half duration and the filter


def csv(folder, name):
    table = np.loadtxt(folder / "seismograms" / f"{name}.csv", delimiter=",", skiprows=1)
    return table[:, 0], table[:, 1:].T.astype(np.float32)


def sac(folder, name):
    return [obspy.read(folder / "seismograms" / f"{name}.{c}.sac")[0] for c in "NEZ"]


def seconds(dataset):
    return (dataset.time.values - np.datetime64(ORIGIN.datetime)) / np.timedelta64(1, "s")


def check_sac_and_miniseed():
    _, (vx, vy, vz) = csv(EARTH, "BB.ONE")
    stream = obspy.read(EARTH / "seismograms.mseed")
    assert sorted({t.id[:-5] for t in stream}) == ["AA.ONE", "BB.ONE", "SY.00001"]
    metres, azimuth, back = gps2dist_azimuth(45.003, 10.002, 45.001, 9.998)
    angles = [(0, 90), (90, 90), (0, 0)]
    for trace, code, expected, angle in zip(
        sac(EARTH, "BB.ONE"), "NEZ", [vx, vy, -vz], angles, strict=True
    ):
        (packed,) = stream.select(id=f"BB.ONE..BX{code}")
        for read in trace, packed:
            assert read.id == packed.id
            assert abs(read.stats.starttime - (ORIGIN + START)) < 2e-6
            assert_allclose(read.stats.delta, 0.0125)
            assert_allclose(read.data, expected, atol=1e-4 * abs(vx).max())
        h = trace.stats.sac
        assert (h.cmpaz, h.cmpinc) == angle
        assert_allclose([h.stla, h.stlo, h.stdp, h.o], [45.001, 9.998, 30, 0], 1e-6)
        assert_allclose([h.evla, h.evlo, h.evdp], [45.003, 10.002, 0.4], 1e-6)
        assert_allclose([h.dist, h.az, h.baz], [metres / 1e3, azimuth, back], 1e-5)

    # There, x points east and y south.
    _, (vx, vy, vz) = csv(SURVEY, "on a node")
    assert_array_equal([trace.data for trace in sac(SURVEY, "on a node")], [-vy, vx, -vz])


def check_segy():
    field = segyio.TraceField
    with segyio.open(EARTH / "seismograms.sgy", ignore_geometry=True) as file:
        times, motion = csv(EARTH, "BB.ONE")
        assert_array_equal(file.trace.raw[6:9], motion)
        assert_allclose(file.samples / 1e3, times, atol=1e-6)
        header = file.header[8]
        assert header[field.ReceiverGroupElevation] / -header[field.ElevationScalar] == -30
        assert (header[field.YearDataRecorded], header[field.DayOfYear]) == (2015, 66)
    with segyio.open(SURVEY / "seismograms.sgy", ignore_geometry=True) as file:
        header = file.header[0]
        places = [header[f] for f in (field.SourceX, field.SourceY, field.GroupX, field.GroupY)]
        metres = np.divide(places, -header[field.SourceGroupScalar])
        assert_array_equal(metres, [500_300, 6_000_000, 500_700, 6_000_200])
        assert header[field.offset] == 447
    assert len(obspy.read(EARTH / "seismograms.sgy", format="SEGY")) == 9


def check_netcdf():
    times, motion = csv(EARTH, "BB.ONE")
    with xarray.open_dataset(EARTH / "seismograms.nc") as data:
        one = data.sel(receiver="BB.ONE")
        assert_array_equal([one.vx, one.vy, one.vz], motion)
        assert_allclose(seconds(one), times, atol=1e-6)
        assert_allclose([one.latitude, one.longitude, one.depth], [45.001, 9.998, 30])

    times, motion = csv(EARTH, "on a node")
    peak = np.hypot(*motion[:2]).max()
    with xarray.open_dataset(EARTH / "peak_motion.nc") as data:
        node = data.sel(north=700, east=-200)
        assert_allclose(node.pgv, peak, 0.02)
        assert_allclose(node.latitude, sac(EARTH, "on a node")[0].stats.sac.stla, 1e-7)
    with xarray.open_dataset(EARTH / "snapshots.nc") as data:
        assert_allclose(seconds(data), np.arange(9) * 0.25, atol=0.005)
        node = data.sel(north=700, east=-200, depth=0)
        for name, expected in zip(["vx", "vy", "vz"], motion, strict=True):
            assert_allclose(node[name], np.interp(seconds(data), times, expected), atol=0.03 * peak)
            assert_array_equal(node[f"{name}_z0"], node[name])
            assert_array_equal(node[f"{name}_ym200"], node[name])


check_sac_and_miniseed()
check_segy()
check_netcdf()
