"""A marine survey from arrays: three air guns over a sloping seabed with a dome in it."""

import matplotlib.pyplot as plt
import numpy as np
import starquake as sq

# The model's samples lie 20 m apart, and need not be those of the grid.
x, y, z = np.meshgrid(
    np.arange(0, 2001, 20), np.arange(-200, 201, 20), np.arange(0, 901, 20), indexing="ij"
)
reflector = 700 - 150 * np.exp(-((x - 1100) ** 2 + y**2) / 400**2)
vs = 1200 + 0.3 * z + 300 * (1 + np.tanh((z - reflector) / 30))
seafloor = -220 - 0.05 * x[:, :, 0]

# The guns' signature is a Ricker wavelet here, and might be a measured one.
times = np.arange(0, 1.2, 0.004)
phase = (np.pi * 2.5 * (times - 0.6)) ** 2
signature = (1 - 2 * phase) * np.exp(-phase)

offsets = np.arange(150, 1401, 25)
survey = sq.survey(
    {
        "domain": {"x": [0, 2000], "y": [-200, 200], "depth": 900, "spacing": 20},
        "time": {"duration": 2},
        "model": {"vp": 1.9 * vs, "vs": vs, "density": 2100, "spacing": 20, "corner": [0, -200, 0]},
        "topography": {"file": seafloor, "spacing": 20, "corner": [0, -200]},
        "ocean": {},
        "shot": {
            "position": [[start, 0, 10] for start in (100, 300, 500)],
            "pressure": 2e6,
            "time_function": {"file": signature, "interval": 0.004},
        },
        "receiver": {
            "name": "H",
            "relative": True,
            "position": [[offset, 0, 15] for offset in offsets],
        },
        "output": {"quantity": "pressure", "interval": 0.004},
    }
)
print(survey, survey.data.shape)  # [shot, receiver, component, sample]

figure, panels = plt.subplots(1, len(survey), sharey=True, figsize=(10, 5), layout="constrained")
for panel, name, shot in zip(panels, survey.names, survey, strict=True):
    gather = shot.data[:, 0] / abs(shot.data[:, 0]).max(axis=1, keepdims=True)
    panel.pcolormesh(offsets, shot.times, gather.T, cmap="RdBu", vmin=-1, vmax=1)
    panel.set(title=name, xlabel="offset (m)")
panels[0].set(ylabel="time (s)", ylim=(2, 0))
figure.savefig("marine.png")
