"""RotD50 against an integration that shares nothing with the solver's."""

import csv
from pathlib import Path

import numpy as np
import pytest
import starquake as sq
from cases import small
from scipy import signal

PERIODS = [0.01, 0.1, 0.4, 1, 3, 10]


def rotd50(times, accelerations, period):
    frequency = 2 * np.pi / period
    oscillator = ([-(frequency**2)], [1, 0.1 * frequency, frequency**2])
    padded = np.pad(accelerations, ((0, 0), (0, round(period / (times[1] - times[0])))))
    longer = (times[1] - times[0]) * np.arange(padded.shape[1])
    x, y = (signal.lsim(oscillator, one, longer)[1] for one in padded)
    angles = np.radians(np.arange(180))[:, None]
    return np.median(np.abs(np.cos(angles) * x + np.sin(angles) * y).max(axis=1))


def test_spectra_at_receivers_and_on_maps_are_those_of_the_accelerations():
    receivers = {"name": ["=1+1", "#2", 'a,"b"'], "position": [[800, 300], [900, -100], [0, -400]]}
    keys = small(receiver=receivers, time={"duration": 4})
    fine = sq.run({**keys, "output": {"quantity": "acceleration", "interval": 0.002}})
    expected = [[rotd50(fine.times, one[:2], period) for period in PERIODS] for one in fine.data]

    # Neither the quantity nor the sampling of the seismograms matters.
    result = sq.run({**keys, "output": {"spectra": PERIODS, "interval": 0.1}}, output="out")
    assert np.abs(result.spectra / expected - 1).max() < 0.002
    maps = result.maps.to_xarray().rotd50
    mapped = [maps.sel(north=x, east=y).values for x, y in receivers["position"]]
    assert np.abs(np.divide(mapped, expected) - 1).max() < 0.01

    assert np.array_equal(sq.open("out").spectra, result.spectra)
    with open("out/spectra.csv") as file:
        rows = list(csv.DictReader(file))
    assert [row["receiver"] for row in rows[:: len(PERIODS)]] == ["'=1+1", "'#2", 'a,"b"']
    assert [float(row["period"]) for row in rows] == 3 * PERIODS

    header, *lines = Path("out/spectra.csv").read_text().splitlines(keepends=True)
    Path("out/spectra.csv").write_text(header + "".join(lines[6:] + lines[:6]))
    with pytest.raises(sq.BadInput, match="spectra.csv:2: the row of '=1.1' at 0.01 s is due"):
        sq.open("out")
