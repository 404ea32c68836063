"""Reverse-time migration: the gradient in a smooth model is an image of what that lacks."""

import matplotlib.pyplot as plt
import numpy as np
import starquake as sq

x, y, z = np.meshgrid(
    np.arange(0, 2001, 20), np.arange(-100, 101, 20), np.arange(0, 901, 20), indexing="ij"
)
smooth = 2000 + 0.4 * z
dome = 650 - 180 * np.exp(-(((x - 1000) / 350) ** 2))
true = smooth + 250 * np.exp(-(((z - dome) / 20) ** 2))

case = sq.Case(
    {
        "physics": "acoustic",
        "domain": {"x": [0, 2000], "y": [-100, 100], "depth": 900, "spacing": 20},
        "boundaries": {"top": "absorbing"},
        "time": {"duration": 1.2},
        "model": {"vp": smooth, "spacing": 20, "corner": [0, -100, 0]},
        "shot": {
            "line": {"from": [200, 0, 20], "to": [1800, 0, 20], "count": 9},
            "pressure": 1e6,
            "time_function": {"shape": "ricker", "frequency": 8.5},
        },
        "receiver": {"name": "H", "line": {"from": [0, 0, 20], "to": [2000, 0, 20], "count": 51}},
        "output": {"interval": 0.004},
    }
)
# The smooth model predicts the direct waves, so the residual is the reflections.
gradient = sq.gradient(case, sq.survey(case.with_model(vp=true)))
assert gradient.vp is not None

# The samples are the domain's nodes here, so the illumination evens out the depths. A second
# difference removes the long waves that lie along the rays.
image = -(gradient.vp / gradient.illumination)[:, 5]
image = -np.gradient(np.gradient(image, axis=1), axis=1)
below = z[0, 0] > 200
top = z[0, 0, below][image[50, below].argmax()]
print(f"The image has the dome's top at {top} m, and the model at {dome[50, 0, 0]:.0f} m.")

figure, panel = plt.subplots(figsize=(9, 4), layout="constrained")
most = np.abs(image[:, below]).max()
panel.pcolormesh(x[:, 5], z[:, 5], image, cmap="gray", vmin=-most, vmax=most)
panel.set(xlabel="x (m)", ylabel="depth (m)", ylim=(900, 0), aspect=1)
figure.savefig("migration.png")
