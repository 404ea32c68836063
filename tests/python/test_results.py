"""Results in memory, in folders and in other libraries."""

import datetime
import html
import pickle
import shutil
from pathlib import Path

import numpy as np
import obspy
import pytest
import starquake as sq
import xarray as xr
from cases import EARTH, QUAKE, ROOT, save, shots, small

FORMATS = ["csv", "netcdf", "segy", "sac", "mseed"]
TURNED = {"easting": 5e5, "northing": 6e6, "azimuth": 30}
FIBRE = {"name": "F", "line": {"from": [0, 0, 0], "to": [400, 300, 500], "count": 3}}
RELEASED = ROOT / "tests/stored/results_1"


def expect_same(found, expected, rounding=0.0):
    for name in ("names", "components", "quantity", "unit", "origin_time", "checksum"):
        assert getattr(found, name) == getattr(expected, name), name
    assert np.abs(found.data - expected.data).max() <= rounding * np.abs(expected.data).max()
    for name in ("times", "positions", "periods", "spectra"):
        assert np.array_equal(getattr(found, name), getattr(expected, name)), name
    assert found.maps.to_xarray().identical(expected.maps.to_xarray())
    assert found.snapshots.to_xarray().identical(expected.snapshots.to_xarray())
    assert [one.stats for one in found.to_obspy()] == [one.stats for one in expected.to_obspy()]


@pytest.mark.filterwarnings("ignore:.*miniSEED has")
@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize(
    "changes",
    [
        {"output": {"spectra": [0.3, 1], "snapshots": {"every": 0.5}, "channel": "BH"}},
        {"output": {"quantity": "strain"}},
        {"output": {}, "receiver": [{**FIBRE, "gauge_length": 10}]},
    ],
)
def test_a_folder_in_any_format_is_the_result(name, changes):
    output = {**changes["output"], "formats": [name], "interval": 0.002}
    time = {"duration": 2.4, "lowpass": 2, "origin": "2020-06-01T12:00:01.25Z"}
    keys = small(TURNED, **{**changes, "output": output, "time": time})
    in_memory = sq.run(keys)
    expect_same(sq.run(keys, output="out"), in_memory)
    expect_same(sq.open("out"), in_memory, rounding=2e-7 if name in ("sac", "mseed") else 0)
    expect_same(pickle.loads(pickle.dumps(sq.open(Path("out")))), sq.open("out"))


@pytest.mark.filterwarnings("ignore:.*miniSEED has")
@pytest.mark.parametrize("origin", [EARTH, TURNED])
def test_a_stream_is_that_of_miniseed_with_the_places_of_sac(origin, program):
    time = {"duration": 2.4, "lowpass": 2, "origin": datetime.datetime(2020, 6, 1, 12)}
    keys = small(origin, time=time, output={"formats": ["mseed", "sac"], "interval": 0.02})
    program("run", save(keys), "-o", "out")
    stream, stored = sq.run(keys).to_obspy(), obspy.read("out/seismograms.mseed")
    assert len(stream) == len(stored) == 6
    for ours, theirs in zip(stream, stored, strict=True):
        assert (ours.id, ours.stats.starttime) == (theirs.id, theirs.stats.starttime)
        assert ours.stats.endtime == theirs.stats.endtime
        assert np.allclose(ours.data, theirs.data, rtol=1e-6, atol=1e-12)
        stats = ours.stats
        sac = obspy.read(f"out/seismograms/{stats.name}.{stats.channel[-1]}.sac")[0].stats.sac
        assert (stats.distance, stats.back_azimuth) == pytest.approx((1e3 * sac.dist, sac.baz))
        assert (stats.orientation.azimuth, stats.orientation.dip + 90) == (sac.cmpaz, sac.cmpinc)
        assert stats.coordinates.get("latitude", 0) == pytest.approx(sac.get("stla", 0))
        assert stats.coordinates.local_depth == sac.stdp


def test_an_explosion_has_no_transverse_motion_once_rotated():
    source = {**QUAKE, "position": [300, 0, 400], "moment_tensor": {"xx": 1, "yy": 1, "zz": 1}}
    stream = sq.run(small(TURNED, source=source)).to_obspy().rotate("NE->RT")
    radial, transverse = (stream.select(station="ONE", component=c)[0].data for c in "RT")
    assert np.abs(transverse).max() < 0.01 * np.abs(radial).max()
    assert radial.cumsum()[-1] > 0  # away from the source


def test_datasets_are_those_of_the_netcdf_files(program):
    output = {"formats": ["netcdf"], "snapshots": {"every": 0.5, "volume": True}, "spectra": [1]}
    program("run", save(small(EARTH, output=output)), "-o", "out")
    result = sq.run("case.toml")
    for grids, name in ((result.maps, "peak_motion"), (result.snapshots, "snapshots")):
        assert grids.to_xarray().identical(xr.load_dataset(f"out/{name}.nc", decode_times=False))
    assert result.snapshots.dimensions("vx") == ("time", "depth", "north", "east")
    ours, theirs = result.to_xarray(), xr.load_dataset("out/seismograms.nc", decode_times=False)
    for name in ("vx", "vz", "receiver", "time", "depth", "latitude"):
        assert np.array_equal(ours[name], theirs[name]), name
    assert ours.rotd50.sel(receiver="XX.ONE", period=1) == result.spectra[0, 0]


def test_a_notebook_gets_the_report_in_a_frame():
    receiver = {"name": '"><b>', "position": [800, 300, 0]}
    result = sq.run(small(receiver=receiver, output={"snapshots": {"every": 0.5}}))
    assert "The waves" in result.report and "<b>" not in result.report
    frame = result._repr_html_()
    assert html.unescape(frame.split('srcdoc="')[1].split('"')[0]) == result.report


@pytest.mark.parametrize(
    "output",
    [
        {},
        {"formats": ["csv"], "spectra": [1]},
        {"peak_motion": True, "snapshots": {"every": 1}},
    ],
)
def test_a_survey_is_its_shots_in_memory_and_in_a_folder(output, program):
    case = sq.Case.load(save(shots(origin=TURNED, output=output, survey={"aperture": 400})))
    survey = sq.survey(case)
    assert survey.checksum == program("survey", "case.toml", "-o", "out")["checksum"]
    assert survey.names == ("shot0001", "shot0002", "shot0003")
    assert np.array_equal(survey.data[1], sq.run(case, shot="shot0002").data)
    assert survey[-1].positions.tolist() == [[800, 150, 0]]
    assert (len(survey[0].snapshots) > 0) == ("snapshots" in output)
    for other in (sq.open("out"), sq.survey(case, output="ours")):
        for name in survey.names:
            expect_same(other[name], survey[name])
        assert np.array_equal(pickle.loads(pickle.dumps(other)).data, survey.data)
    dataset = survey.to_xarray()
    assert np.array_equal(dataset.vy.transpose("shot", ...), survey.data[:, :, 1])
    assert dataset.north.values.tolist() == [[500], [650], [800]]
    assert [trace.stats.shot for trace in survey.to_obspy()[::3]] == list(survey.names)


@pytest.mark.parametrize("name", ["'", '"', " a;b\u00a0", "total", "NaN", "1,5", "é", "'#"])
def test_any_name_comes_back_from_a_folder(name):
    receivers = {"name": ["A", name], "position": [[800, 300], [0, 0]]}
    result = sq.run(small(receiver=receivers, output={"spectra": [0.125, 1000]}), output="out")
    expect_same(sq.open("out"), result)


def test_replaced_results_are_never_mixed():
    first = sq.run(small(output={"snapshots": {"every": 1}}), output="out")
    sq.run(small(output={"snapshots": {"every": 0.5}}), output="out", overwrite=True)
    assert len(first.snapshots.vx_z0) == 3
    survey = sq.survey(shots(), output="all")
    sq.survey(shots(time={"duration": 1}), output="all", overwrite=True)
    with pytest.raises(sq.BadInput, match="replaced since"):
        survey[0]


def test_a_damaged_folder_is_refused():
    with pytest.raises(sq.BadInput, match="no such folder"):
        sq.open("out")
    sq.run(small(), output="out")
    file = Path("out/seismograms/a, b.csv")
    file.write_text("".join(file.read_text().splitlines(keepends=True)[:9]))
    with pytest.raises(sq.BadInput, match="'a, b' has other components or samples"):
        sq.open("out")
    summary = Path("out/run.json")
    summary.write_text(summary.read_text().replace("XX.ONE", "../../ONE"))
    with pytest.raises(sq.BadInput, match="run.json: .*cannot name a file"):
        sq.open("out")


def test_a_released_run_opens_from_each_of_its_formats():
    shutil.copytree(RELEASED / "run", "out")
    expected = np.loadtxt("out/seismograms/XX.ONE.csv", delimiter=",", skiprows=1)
    stored = obspy.read("out/seismograms.mseed")
    sac = obspy.read("out/seismograms/XX.ONE.N.sac")[0].stats.sac
    for used in ("*.nc", "*/*.csv", "*.sgy", "*/*.sac", "*.mseed"):
        result = sq.open("out")
        assert np.allclose(result.data[0], expected[:, 1:].T, atol=2e-7 * np.abs(expected).max())
        assert np.allclose(result.times, expected[:, 0], rtol=0, atol=1e-6)
        assert result.maps.pgv.max() > 0 and np.abs(result.snapshots.vz_z0).max() > 0
        north = result.to_obspy()[0]
        assert (north.id, north.stats.starttime) == (stored[0].id, stored[0].stats.starttime)
        assert np.allclose(north.data, stored[0].data, atol=2e-7 * np.abs(north.data).max())
        assert north.stats.coordinates.latitude == pytest.approx(sac.stla)
        assert north.stats.get("back_azimuth") == (None if used == "*.mseed" else sac.baz)
        for file in Path("out").glob(f"seismograms{used}"):
            file.unlink()
    with pytest.raises(sq.BadInput, match="seismograms .* are missing"):
        sq.open("out")


def test_a_released_survey_opens():
    survey = sq.open(RELEASED / "survey")
    traces = obspy.read(RELEASED / "survey/survey.sgy", unpack_trace_headers=True)
    assert np.array_equal(survey.data.reshape(len(traces), -1), [one.data for one in traces])
    assert survey.times[1] - survey.times[0] == pytest.approx(traces[0].stats.delta)
    assert [shot.positions[0].tolist() for shot in survey] == [[500, 50, 100], [800, 150, 100]]
    assert survey[1].components == ("p",)
    with pytest.raises(sq.BadInput, match="has not finished. Add resume=True"):
        sq.open(ROOT / "tests/stored/survey_1/out")
