"""Gradients against central differences of the misfit."""

import numpy as np
import pytest
import starquake as sq
from scipy.ndimage import gaussian_filter

RICKER = {"shape": "ricker", "frequency": 1.0}
TENSOR = {"xx": 3e14, "yy": -1e14, "zz": -7e14, "xy": 1e15, "xz": 4e14, "yz": -5e14}
PLACES = [[1050, 130, 0], [160, 890, 0], [980, 940, 620], [640, 70, 330]]


def smooth(shape, seed, width=1.5):
    noise = gaussian_filter(np.random.default_rng(seed).normal(size=shape), width)
    return noise / np.abs(noise).max()


def rock(shape=(13, 11, 9), contrast=0.05):
    depth = np.linspace(0, 1, shape[2])
    usual = {"vp": 3600 + 500 * depth, "vs": 2000 + 300 * depth, "density": 2300 + 200 * depth}
    return {
        name: values * (1 + contrast * smooth(shape, seed))
        for seed, (name, values) in enumerate(usual.items())
    }


def solid(model=None, **changes):
    return {
        "domain": {"x": [0, 1200], "y": [0, 1000], "depth": 800, "spacing": 100},
        "time": {"duration": 3.2},
        "output": {"interval": 0.04},
        "model": {"spacing": 100, **(model or rock())},
        "source": [{"position": [330, 420, 370], "moment_tensor": TENSOR, "time_function": RICKER}],
        "receiver": [{"name": "R", "position": PLACES}],
        **changes,
    }


def fluid(*properties, **changes):
    """It is less than a wavelength wide, so the absorbing layers' part weighs much."""
    model = {name: rock()[name] * 0.55 for name in properties}
    return solid(
        {"density": 1000, **model},
        physics="acoustic",
        source=[{"position": [330, 420, 370], "pressure": 1e6, "time_function": RICKER}],
        receiver=[{"name": "R", "position": np.add(PLACES, [0, 0, 60])}],
        **changes,
    )


def stepped():
    model = rock((13, 11, 33))
    for values in model.values():
        values[:, :, 14:] *= 1.35
    return solid({**model, "spacing": [100, 100, 25]})


def layered():
    layers = [
        {"top": 0, "vp": 3400, "vs": 1900, "density": 2100},
        {"top": 230, "vp": 4300, "vs": 2500, "density": 2500},
        {"top": 610, "vp": 5000, "vs": 2800, "density": 2700},
    ]
    return {**solid(), "model": None, "layer": layers}


def zoned():
    model = rock((13, 11, 25))
    for name in ("vp", "vs"):
        model[name] = model[name] * np.interp(np.arange(25), [2, 7], [1, 2.2])
    domain = {"x": [0, 1200], "y": [0, 1000], "depth": 2400, "spacing": 100, "coarsen": "auto"}
    deep = [{"name": "R", "position": [*PLACES, [700, 600, 1900]]}]
    return solid(model, domain=domain, receiver=deep)


CASES = {
    "acoustic": lambda: fluid("vp"),
    "acoustic with density": lambda: fluid("vp", "density"),
    "acoustic, short steps": lambda: fluid(
        "vp", "density", boundaries={"top": "absorbing"}, time={"duration": 3.2, "step": 0.003}
    ),
    "elastic": solid,
    "no surface": lambda: solid(boundaries={"top": "absorbing"}),
    "displacement": lambda: solid(output={"interval": 0.04, "quantity": "displacement"}),
    "strain": lambda: solid(output={"interval": 0.04, "quantity": "strain"}),
    "strain at a step": lambda: {**stepped(), "output": {"interval": 0.04, "quantity": "strain"}},
    "attenuation": lambda: solid(attenuation={"qs": 25, "qp": 40}),
    "attenuation by speed": lambda: solid(attenuation={"qs_per_vs": 0.012}),
    "coarse samples": lambda: solid({**rock((6, 5, 5)), "spacing": 310, "corner": [-90, -70, 0]}),
    "fine samples": lambda: solid({**rock((29, 24, 20)), "spacing": 44}),
    "a step": stepped,
    "layers": layered,
    "lossy layers": lambda: {**layered(), "attenuation": {"qs_per_vs": 0.01}},
    "constants": lambda: solid({"vp": 3600, "vs": 2000, "density": 2300, "spacing": None}),
    "zones": zoned,
}


def values_of(keys, name):
    if keys.get("layer"):
        return np.array([layer[name] for layer in keys["layer"]], float)
    return np.asarray(keys["model"][name], float)


def step_of(keys):
    """With Q, the rounding of the memory variables would drown a smaller difference."""
    return 0.01 if "attenuation" in keys else 0.003


def misfit(case, observed):
    result = sq.run(case, cpus=2)
    return 0.5 * np.sum((result.data.astype(float) - observed) ** 2) * result.interval


def slower(keys):
    """Data that the case does not fit."""
    speeds = [name for name in ("vp", "vs") if name == "vp" or keys.get("physics") != "acoustic"]
    other = sq.Case(keys).with_model(**{name: 0.96 * values_of(keys, name) for name in speeds})
    return 1.1 * sq.run(other, cpus=2).data


def compare(case, observed, name, values, by_values, change):
    ahead, behind = (case.with_model(**{name: values + side * change}) for side in (1, -1))
    difference = (misfit(ahead, observed) - misfit(behind, observed)) / 2
    return np.sum(by_values * change) / difference


@pytest.mark.parametrize("kind", CASES)
def test_by_the_model(kind):
    keys = CASES[kind]()
    case, observed = sq.Case(keys), slower(keys)
    gradient = sq.gradient(case, observed, cpus=2)
    assert gradient.misfit == pytest.approx(misfit(case, observed), rel=1e-6)
    ratios = {}
    for seed, name in enumerate(("vp", "vs", "density"), 10):
        if (by_values := getattr(gradient, name)) is None:
            assert keys["physics"] == "acoustic" and name == "vs"
            continue
        values = values_of(keys, name)
        assert by_values.shape == values.shape
        pattern = smooth(values.shape, seed, np.divide(values.shape, 7)) if values.ndim else 1
        if values.ndim == 0 and keys.get("physics") == "acoustic":
            assert by_values == 0  # pressures do not feel it
            continue
        ratios[name] = compare(
            case, observed, name, values, by_values, step_of(keys) * values * pattern
        )
    assert ratios == pytest.approx(dict.fromkeys(ratios, 1), abs=0.01)


@pytest.mark.parametrize("kind", ["elastic", "attenuation", "acoustic with density"])
def test_right_under_the_surface(kind):
    keys = CASES[kind]()
    keys["source"][0]["position"] = [330, 420, 40]
    case, observed = sq.Case(keys), slower(keys)
    gradient = sq.gradient(case, observed)
    for name in keys["model"].keys() - {"spacing"}:
        values = values_of(keys, name)
        change = np.zeros_like(values)
        change[..., 0] = step_of(keys) * values[..., 0] * (1 + smooth(values.shape[:2], 3))
        ratio = compare(case, observed, name, values, getattr(gradient, name), change)
        assert ratio == pytest.approx(1, abs=0.01), name


def test_the_misfit_is_smooth_where_the_default_step_would_change():
    """The record ends amid the waves, and these models would differ in their numbers of steps."""
    keys = solid(time={"duration": 2.0})
    case, observed, vp = sq.Case(keys), slower(keys), rock()["vp"]
    changes = np.linspace(-0.004, 0.004, 9)
    misfits = [misfit(case.with_model(vp=vp * (1 + change)), observed) for change in changes]
    parabola = np.polyval(np.polyfit(changes, misfits, 2), changes)
    np.testing.assert_allclose(misfits, parabola, rtol=2e-6)


@pytest.mark.parametrize("kind", ["elastic", "a step", "layers", "acoustic with density"])
def test_with_too_many_sources_for_derivatives_by_them(kind):
    """The medium still shapes those at the surface and at a jump."""
    keys = CASES[kind]()
    places = [[x, 420, z] for x in np.linspace(200, 600, 9) for z in np.linspace(20, 450, 8)]
    keys["source"] = [{**keys["source"][0], "position": place} for place in places]
    case, observed = sq.Case(keys), slower(keys)
    gradient = sq.gradient(case, observed)
    assert gradient.sources == ()
    for seed, name in enumerate(("vp", "vs", "density"), 10):
        if (by_values := getattr(gradient, name)) is not None:
            values = values_of(keys, name)
            change = step_of(keys) * values * smooth(values.shape, seed, np.divide(values.shape, 7))
            ratio = compare(case, observed, name, values, by_values, change)
            assert ratio == pytest.approx(1, abs=0.01), name


def test_through_a_derived_property():
    keys = solid({"vs": rock()["vs"], "derive": "brocher"})
    case = sq.Case(keys)
    observed = sq.run(case.with_model(vs=0.96 * rock()["vs"])).data
    gradient = sq.gradient(case, observed)
    assert gradient.vp is None and gradient.density is None
    change = 6 * smooth(gradient.vs.shape, 4)
    ratio = compare(case, observed, "vs", rock()["vs"], gradient.vs, change)
    assert ratio == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize("density", [{"derive": "brocher"}, {"density": 1000}])
def test_from_a_uniform_fluid(density):
    """Its run has no term for the density, which a derived one would still change."""
    vp = np.full(rock()["vp"].shape, 2100.0)
    keys = {**fluid("vp"), "model": {"spacing": 100, "vp": vp, **density}}
    case, observed = sq.Case(keys), slower(keys)
    gradient = sq.gradient(case, observed)
    change = step_of(keys) * vp * gradient.vp / np.abs(gradient.vp).max()  # as in an inversion
    assert compare(case, observed, "vp", vp, gradient.vp, change) == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize("kind", ["attenuation", "a step", "acoustic with density"])
def test_by_the_source(kind):
    keys = CASES[kind]()
    source = keys["source"][0]
    width = 0.4 / source["time_function"]["frequency"]
    times = np.linspace(0, 8 * width, 81)
    age = times / width - 4
    values = age * np.exp(-(age**2))
    source["time_function"] = np.column_stack([times, values])
    observed = slower(keys)
    (found,) = sq.gradient(keys, observed).sources

    def difference(changed):
        ahead, behind = ({**keys, "source": [{**source, **changed(side)}]} for side in (1, -1))
        return (misfit(ahead, observed) - misfit(behind, observed)) / 2

    np.testing.assert_allclose(found.times, times, atol=1e-12)
    change = 0.01 * (1 + age - age**3) * np.exp(-(age**2))
    expected = difference(lambda side: {"time_function": np.c_[times, values + side * change]})
    assert found.time_function @ change == pytest.approx(expected, rel=0.01)
    if "pressure" in source:
        expected = difference(lambda side: {"pressure": 1e6 + side * 1e4})
        assert found.pressure * 1e4 == pytest.approx(expected, rel=0.01)
        return
    for n, entry in enumerate(TENSOR):
        expected = difference(
            lambda side, entry=entry: {
                "moment_tensor": {**TENSOR, entry: TENSOR[entry] + side * 1e14}
            }
        )
        assert found.moment_tensor[n] * 1e14 == pytest.approx(expected, rel=0.01), entry


def test_by_a_force():
    def pushed(force):
        return solid(source=[{"position": [330, 420, 0], "force": force, "time_function": RICKER}])

    force, change = np.array([1e9, -2e9, 3e9]), np.array([2e8, 1e8, -1e8])
    observed = slower(pushed(force))
    expected = misfit(pushed(force + change), observed) - misfit(pushed(force - change), observed)
    (found,) = sq.gradient(pushed(force), observed).sources
    assert 2 * found.force @ change == pytest.approx(expected, rel=0.01)
