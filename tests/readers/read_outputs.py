"""Reads the two runs of outputs_test.cpp with the field's tools, against their CSV files."""

import re
import sys
from pathlib import Path

import numpy as np
import obspy
import segyio
import xarray
from numpy.testing import assert_allclose, assert_array_equal
from obspy.geodetics import gps2dist_azimuth
from obspy.io.sac.header import ENUM_VALS
from obspy.io.stationxml.core import validate_stationxml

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


def check_sac_event_and_names():
    first, second = (sac(SURVEY, name)[0] for name in ("on a node", "on a nod<&"))
    assert (first.id, second.id) == ("SY.00001..BXN", "SY.00002..BXN")
    h = first.stats.sac
    assert (h.o, h.iztype) == (0.25, ENUM_VALS["iunkn"])
    assert_allclose(h.b, csv(SURVEY, "on a node")[0][0], 1e-6)
    assert h.imagtyp == ENUM_VALS["imw"]
    assert_allclose(h.mag, 2 / 3 * (15 - 9.1), 1e-6)


def inventory_of(folder):
    """After checking it against the schema and against each trace."""
    path = str(folder / "seismograms.xml")
    assert validate_stationxml(path) == (True, ())
    inventory, stream = obspy.read_inventory(path), obspy.read(folder / "seismograms.mseed")
    assert sorted(inventory.get_contents()["channels"]) == sorted(t.id for t in stream)
    for trace in stream:
        assert re.fullmatch(r"[A-Z0-9]{1,2}\.[A-Z0-9]{1,5}\.[A-Z0-9]{0,2}\.BX[NEZ]", trace.id)
        response = inventory.get_response(trace.id, trace.stats.starttime)
        assert_allclose(response.get_evalresp_response_for_frequencies([0.1, 3], "VEL"), 1)
    return inventory


def check_station_xml():
    channel = inventory_of(EARTH).get_channel_metadata("BB.ONE..BXZ", ORIGIN)
    keys = ["latitude", "longitude", "local_depth", "azimuth", "dip"]
    assert_allclose([channel[key] for key in keys], [45.001, 9.998, 30, 0, -90])

    # That domain has no place on the Earth. Its second receiver is 300 m south of the first.
    inventory = inventory_of(SURVEY)
    assert inventory.get_orientation("XX.ONE.10.BXE") == {"azimuth": 90, "dip": 0}
    (first,), (second,) = (inventory.select(station=code)[0] for code in ("00001", "00002"))
    assert second.site.name == "on a nod<&"
    path = gps2dist_azimuth(first.latitude, first.longitude, second.latitude, second.longitude)
    assert_allclose(path[:2], [300, 180], 1e-5)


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
        midpoint = [header[field.CDP_X], header[field.CDP_Y]]
        metres = np.divide(midpoint, -header[field.SourceGroupScalar])
        assert_array_equal(metres, [500_500, 6_000_100])
        assert header[field.TraceValueMeasurementUnit] == 6  # m/s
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
        assert_allclose(seconds(node), 2)
        assert node.pgv.cell_methods == "time: maximum"
        assert_allclose(node.latitude, sac(EARTH, "on a node")[0].stats.sac.stla, 1e-7)
    with xarray.open_dataset(EARTH / "snapshots.nc") as data:
        assert_allclose(seconds(data), np.arange(9) * 0.25, atol=0.005)
        node = data.sel(north=700, east=-200, depth=0)
        for name, expected in zip(["vx", "vy", "vz"], motion, strict=True):
            assert_allclose(node[name], np.interp(seconds(data), times, expected), atol=0.03 * peak)
            assert_array_equal(node[f"{name}_z0"], node[name])
            assert_array_equal(node[f"{name}_ym200"], node[name])


def check_time_without_a_date():
    for name in "seismograms.nc", "snapshots.nc", "peak_motion.nc":
        with xarray.open_dataset(SURVEY / name) as data:
            assert data.time.standard_name == "time"
            end = np.datetime64("1970-01-01T00:00:02")
            assert abs(data.time.values.max() - end) < np.timedelta64(5, "ms")


check_sac_and_miniseed()
check_sac_event_and_names()
check_station_xml()
check_time_without_a_date()
check_segy()
check_netcdf()
