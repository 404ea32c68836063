"""Full-waveform inversion of a 3D checkerboard with L-BFGS. An argument limits the iterations."""

import sys
from itertools import product

import matplotlib.pyplot as plt
import numpy as np
import starquake as sq
from numpy.typing import NDArray
from scipy.optimize import minimize

# The model's samples lie 50 m apart in a cube of 1 km. The squares are 250 m wide.
SIZE, BACKGROUND = 1000, 2000.0
x, y, z = np.meshgrid(*[np.linspace(0, SIZE, 21)] * 3, indexing="ij")
true = BACKGROUND * (1 + 0.04 * np.prod(np.sin(np.pi * np.array([x, y, z]) / 250), axis=0))

# Shots stand in the corners, and hydrophones on all six faces.
face = np.array([[side, a, b] for side in (0, SIZE) for a, b in product(x[2::4, 0, 0], repeat=2)])
start = sq.Case(
    {
        "physics": "acoustic",
        "domain": {"x": [0, SIZE], "y": [0, SIZE], "depth": SIZE, "spacing": 25},
        "boundaries": {"top": "absorbing"},
        "time": {"duration": 1.1},
        "model": {"vp": np.full(true.shape, BACKGROUND), "spacing": 50},
        "shot": {
            "position": list(product((50, SIZE - 50), repeat=3)),
            "pressure": 1e6,
            "time_function": {"shape": "ricker", "frequency": 6},
        },
        "receiver": {"name": "H", "position": np.vstack([np.roll(face, n, 1) for n in range(3)])},
        "output": {"interval": 0.008},
    }
)
observed = sq.survey(start.with_model(vp=true), quiet=True).data
misfits: list[float] = []


def misfit_and_gradient(change: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
    """SciPy's tolerances suit numbers near 1: the change is in 100 m/s, and the misfit relative."""
    case = start.with_model(vp=BACKGROUND + 100 * change.reshape(true.shape))
    gradient = sq.gradient(case, observed, quiet=True)
    assert gradient.vp is not None
    misfits.append(gradient.misfit)
    print(f"{len(misfits):3}: misfit {gradient.misfit / misfits[0]:.5f}", flush=True)
    return gradient.misfit / misfits[0], 100 * gradient.vp.ravel().astype(float) / misfits[0]


best = minimize(
    misfit_and_gradient,
    np.zeros(true.size),
    jac=True,
    method="L-BFGS-B",
    bounds=[(-2, 2)] * true.size,
    options={"maxiter": int(sys.argv[1]) if len(sys.argv) > 1 else 16},
)
found = BACKGROUND + 100 * best.x.reshape(true.shape)
alike = np.corrcoef(found.ravel(), true.ravel())[0, 1]
print(f"The misfit fell {1 / best.fun:.0f} times. The two models correlate by {alike:.2f}.")

figure, panels = plt.subplots(1, 2, figsize=(9, 4), layout="constrained")
for panel, title, vp in zip(panels, ("true", "found"), (true, found), strict=True):
    shown = panel.pcolormesh(x[:, 7], z[:, 7], vp[:, 7], cmap="RdBu", vmin=1920, vmax=2080)
    panel.set(title=title, xlabel="x (m)", ylabel="depth (m)", ylim=(SIZE, 0), aspect=1)
figure.colorbar(shown, label="vp (m/s)")
figure.savefig("checkerboard.png")
