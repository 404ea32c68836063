"""Whatever stands for a file gives the answer of that file."""

import datetime
import os
import re
import tempfile
from pathlib import Path

import numpy as np
import obspy
import pytest
import starquake as sq
import xarray as xr
from cases import EARTH, QUAKE, ROOT, save, shots, small, speeds

CUBE = {"spacing": [200, 200, 100], "corner": [0, -400, 0], "derive": "brocher"}
AXES = {"x": 200.0 * np.arange(6), "y": 200.0 * np.arange(5) - 400, "z": 100.0 * np.arange(9)}


def answer(case):
    result = sq.run(case)
    assert np.abs(result.data).max() > 0
    return result.checksum, result.data.tobytes(), result.names, result.origin_time


def with_model(**model):
    return small(layer=None, model=model)


def test_a_dict_and_its_file_give_the_programs_answer(program):
    result = sq.run(sq.Case(small()))
    assert result.checksum == program("run", save(small()), "-o", "out")["checksum"]
    rows = np.loadtxt("out/seismograms/a, b.csv", delimiter=",", skiprows=1)
    assert result.data.dtype == np.float32
    assert np.array_equal(result.data[1], rows[:, 1:].T.astype(np.float32))
    assert np.allclose(result.times, rows[:, 0], rtol=0, atol=1e-9)
    assert answer(sq.Case.load(Path("case.toml"))) == answer("case.toml") == answer(small())


def test_numbers_and_lists_may_be_of_any_type():
    keys = small()
    keys["domain"].update(x=(np.int64(0), 1e3), y=np.array([-400, 400]), depth=np.float32(800))
    keys.update(source=keys["source"][0], output={"peak_motion": np.True_, "interval": None})
    assert answer(keys) == answer(small())


@pytest.mark.parametrize(
    "origin",
    [
        "2020-06-01T12:00:01.5Z",
        datetime.datetime.fromisoformat("2020-06-01T14:00:01.5+02:00"),
        datetime.datetime(2020, 6, 1, 12, 0, 1, 500_000),
        np.datetime64("2020-06-01T12:00:01.5"),
        obspy.UTCDateTime(2020, 6, 1, 12, 0, 1.5),
    ],
)
def test_a_date_may_be_of_any_type(origin):
    result = sq.run(small(time={"duration": 1, "origin": origin}))
    assert result.origin_time.isoformat() == "2020-06-01T12:00:01.500000+00:00"


@pytest.mark.parametrize(
    "model",
    [
        lambda vs: {"vs": vs, **CUBE},
        lambda vs: {"vs": np.asfortranarray(vs.astype(">i2")), **CUBE},
        lambda vs: {"vs": vs[::-1].copy()[::-1] / 1e3, "units": "km/s", **CUBE},
        lambda vs: {**CUBE, "vs": {"file": vs, "spacing": CUBE["spacing"]}, "spacing": 7},
        lambda vs: {"vs": xr.DataArray(vs, dims=list("xyz")).transpose("z", "x", "y"), **CUBE},
        lambda vs: {"vs": xr.DataArray(vs, AXES), "derive": "brocher"},
        lambda vs: {"vs": xr.DataArray(vs, AXES).T, "x_axis": "north", "derive": "brocher"},
        lambda vs: {"file": xr.Dataset({"vs": xr.DataArray(vs, AXES)}), "derive": "brocher"},
    ],
)
def test_an_array_is_a_raw_cube(model):
    keys = model(speeds())
    (keys["vs"] if "units" in keys else speeds()).astype("<f4").tofile("vs.f32")
    raw = {"vs": "vs.f32", "shape": [6, 5, 9], "units": keys.get("units"), **CUBE}
    assert answer(with_model(**keys)) == answer(with_model(**raw))


def test_a_case_keeps_its_own_copy_and_writes_no_file(monkeypatch):
    vs = speeds().astype(np.float32)
    expected = answer(with_model(vs=vs, **CUBE))
    with monkeypatch.context() as patch:
        patch.setenv("TMPDIR", os.getcwd())
        patch.setattr(tempfile, "tempdir", os.getcwd())
        before = os.stat(".").st_mtime_ns
        case = sq.Case(with_model(vs=vs, **CUBE))
        assert os.stat(".").st_mtime_ns == before
    vs *= 2
    assert answer(case) == answer(case) == answer(case) == expected


def test_a_dataset_is_its_netcdf_file():
    axes = {
        "depth": ("depth", np.linspace(0, 1, 6), {"units": "km"}),
        "latitude": np.linspace(62.02, 61.99, 5),
        "longitude": np.linspace(9.98, 10.02, 9),
    }
    model = xr.Dataset({"Vs": (list(axes), speeds() / 1e3, {"units": "km/s"})}, axes)
    model.Vs.attrs["valid_range"] = np.array([1000, 9000], np.int16)
    packing = {"dtype": "int16", "scale_factor": 1e-3, "_FillValue": -1}
    model.to_netcdf("model.nc", encoding={"Vs": packing})

    def with_file(file):
        return small(EARTH, layer=None, model={"file": file, "derive": "brocher"})

    with xr.open_dataset("model.nc") as opened:
        assert answer(with_file(opened)) == answer(with_file("model.nc"))


def test_a_topography_may_be_an_array():
    x, y = np.arange(-2000.0, 3001, 100), np.arange(-2400.0, 2401, 200)
    heights = 120 + 90 * np.sin(x[:, None] / 500) + 0.02 * y
    rows = [f"{a},{b},{heights[i, j]}\n" for i, a in enumerate(x) for j, b in enumerate(y)]
    Path("ground.csv").write_text("x,y,elevation\n" + "".join(rows))

    def on(ground):
        receivers = [{"name": "A", "position": [700, 100]}]
        return answer(small(topography=ground, receiver=receivers, time={"duration": 0.5}))

    expected = on({"file": "ground.csv"})
    place = {"spacing": [100, 200], "corner": [-2000, -2400]}
    assert on({"file": heights, **place}) == expected
    assert on({"elevation": heights, **place}) == expected
    assert on(xr.DataArray(heights, {"x": x, "y": y})) == expected
    assert on({"file": xr.DataArray(heights.T, {"east": y, "north": x})}) == expected


def test_a_time_function_may_be_an_array():
    times = 0.03125 * np.arange(80)
    values = np.exp(-((times - 1.25) ** 2) / 0.125)
    np.savetxt("g.csv", np.c_[times, values], delimiter=",")

    def with_function(function):
        source = {"position": [300, 0, 400], **QUAKE, "time_function": function}
        return answer(small(source=[source]))

    expected = with_function({"shape": "samples", "file": "g.csv"})
    assert with_function({"shape": "samples", "file": np.c_[times, values]}) == expected
    assert with_function({"file": (times, values)}) == expected
    assert with_function({"file": values, "interval": 0.03125}) == expected
    assert with_function(xr.DataArray(values, {"time": times})) == expected
    assert with_function(obspy.Trace(values, {"delta": 0.03125})) == expected


@pytest.mark.filterwarnings("ignore::starquake.InputWarning")
def test_obspys_objects_are_their_files():
    catalog = obspy.read_events(ROOT / "examples/basin/CMTSOLUTION")
    catalog.write("event.xml", "QUAKEML")
    stations = [obspy.core.inventory.Station(f"S{n}", 43.97, 10.94 + n / 200, 0) for n in (0, 1)]
    inventory = obspy.Inventory([obspy.core.inventory.Network("XX", stations)])
    inventory.write("stations.xml", "STATIONXML")
    domain = {"x": [-900, 900], "y": [-900, 1500], "depth": 4200, "spacing": 300}
    domain["origin"] = {"latitude": 43.97, "longitude": 10.935}

    def with_objects(source, receiver):
        return answer(small(domain=domain, source=source, receiver=receiver))

    expected = with_objects([{"file": "event.xml"}], [{"file": "stations.xml"}])
    assert expected[2:] == (("XX.S0", "XX.S1"), datetime.datetime.fromisoformat("2020-06-01T12Z"))
    assert with_objects(catalog, inventory) == expected
    assert with_objects([catalog[0]], [inventory[0]]) == expected
    assert with_objects([{"file": catalog}], {"file": inventory}) == expected
    catalog[0].focal_mechanisms = []
    with pytest.raises(sq.BadInput, match=r"^source\[0\]: the event .* has no"):
        with_objects(catalog, inventory)


def test_rows_of_positions_are_numbered_as_a_line_is():
    line = {"from": [0, 0, 0], "to": [800, 400, 0], "count": 3}
    rows = np.linspace(line["from"], line["to"], 3)
    assert answer(small(receiver={"name": "L", "position": rows})) == answer(
        small(receiver={"name": "L", "line": line})
    )
    named = small(receiver={"name": np.array(["a", "b", "c"]), "position": rows[:, :2]})
    assert sq.run(named).names == ("a", "b", "c")
    places = np.linspace([200, 0, 100], [500, 100, 100], 3)
    many = shots(shot={"position": places, **QUAKE})
    assert sq.survey(many).checksum == sq.survey(shots()).checksum


def with_hole(value):
    vs = speeds()
    vs[2, 2, 3] = value
    return vs


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (small(time={"durration": 1}), "unknown key 'time.durration'. Did you mean 'duration'"),
        (small(time={"duration": -1}), "case: time.duration = -1 must be positive"),
        (small(time={"duration": "1"}), "time.duration must be a number"),
        (small(time={"duration": np.nan}), "time.duration holds nan"),
        (small(time={"duration": 1j}), "time.duration cannot be a value of type complex"),
        (small(time={"duration": speeds()}), "time.duration cannot be a value of type ndarray"),
        (small(time={"duration": 1, "origin": "noon"}), "time.origin = 'noon' is no date"),
        (small(receiver=[3]), "receiver[0] must be a dict"),
        (small(receiver=[{"name": "A", "position": [0, 0, 0]}] * 2), "receiver in receiver[0]"),
        (small(receiver=[{"name": "A", "position": [-5, 0, 0]}]), "receiver[0]: receiver.position"),
        (small(receiver={"name": ["A"], "position": np.ones((2, 3))}), "one for each of the 2"),
        (small(source={"file": obspy.Inventory()}), "source.file cannot be"),
        (small(topography={"file": np.ones((9, 9))}), "topography.spacing is missing"),
        (small(topography={"file": np.ones(9), "spacing": 1}), "topography.file needs 2 or more"),
        (with_model(vs=speeds()), "model.spacing is missing"),
        (with_model(vs=speeds()[0], **CUBE), "model.vs: an array needs 1 to"),
        (with_model(vs=speeds()[:0], **CUBE), "model.vs: an array needs 1 to"),
        (with_model(vs=speeds(), shape=[1, 2, 3], **CUBE), "model.vs: its shape is [6, 5, 9]"),
        (with_model(vs=speeds() * 1j, **CUBE), "model.vs must hold real numbers"),
        (with_model(vs=with_hole(np.nan), **CUBE), "model.vs: at x = "),
        (with_model(vs=np.ma.masked_equal(with_hole(1700), 1700), **CUBE), "model.vs: at x = "),
        (with_model(vs=xr.DataArray(speeds(), AXES).T), "Say where x points"),
        (with_model(file=speeds()), "model.file cannot be a plain array"),
        (small(source={"position": [0, 0], **QUAKE, "time_function": [1, 2]}), "has no times"),
        (
            small(source={"position": [0, 0], **QUAKE, "time_function": [[0, 1], [1, np.nan]]}),
            "source[0]: source.time_function: nan at 1 s is out of range",
        ),
    ],
)
def test_errors_name_the_key(keys, message):
    with pytest.raises(sq.BadInput, match=re.escape(message)) as error:
        sq.Case(keys)
    assert isinstance(error.value, ValueError)


def test_an_error_in_a_file_has_its_line():
    Path("bad.toml").write_bytes(b"\n[domain]\ncaf\xe9 = 1")
    with pytest.raises(sq.BadInput, match="^bad.toml:3: "):
        sq.Case.load("bad.toml")
    with pytest.raises(sq.BadInput, match="^none.toml: "):
        sq.Case.load("none.toml")


def test_a_warning_comes_once_and_points_at_the_caller():
    with pytest.warns(sq.InputWarning, match="no seismograms") as caught:
        result = sq.run(small(receiver=None))
    assert [warning.filename for warning in caught] == [__file__]
    assert result.data.size == len(result.to_obspy()) == 0
    assert result.maps.pgv.max() > 0
