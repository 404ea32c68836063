"""Times Devito on the problem that `starquake bench` times, and prints the rate as JSON.

Fourth-order elastic velocity-stress with three material arrays averaged to the staggered points,
or twelfth-order acoustics with one. Float32, in-place fields, no absorbing layers. Threads and
huge pages come from the environment.
"""

import argparse
import json

import devito as dv
import numpy as np


def acoustic_operator(grid: dv.Grid) -> dv.Operator:
    random = np.random.default_rng(1)
    p = dv.TimeFunction(name="p", grid=grid, space_order=12, time_order=2, save=dv.Buffer(2))
    p.data[:] = random.random(p.data.shape, dtype=np.float32) - 0.5
    reach = dv.Function(name="reach", grid=grid, space_order=0)  # (vp dt)^2
    reach.data[:] = 35.0**2 * (0.9 + 0.2 * random.random(grid.shape, dtype=np.float32))
    update = dv.Eq(p.forward, 2 * p - p.backward + reach * p.laplace)
    return dv.Operator([update], subs=grid.spacing_map)


def elastic_operator(grid: dv.Grid) -> dv.Operator:
    shape = grid.shape
    in_place = {"grid": grid, "space_order": 4, "time_order": 1, "save": dv.Buffer(1)}
    v = dv.VectorTimeFunction(name="v", **in_place)
    tau = dv.TensorTimeFunction(name="tau", **in_place)

    random = np.random.default_rng(1)

    def material(name: str, value: float) -> dv.Function:
        field = dv.Function(name=name, grid=grid, space_order=2)
        field.data[:] = value * (0.95 + 0.1 * random.random(shape, dtype=np.float32))
        return field

    b, lam, mu = material("b", 1 / 2500), material("lam", 2.3e10), material("mu", 2.2e10)
    for fields, scale in ((v, 1.0), (tau, 1e7)):
        for field in set(fields):
            field.data[0] = scale * (random.random(shape, dtype=np.float32) - 0.5)

    dt = 0.007
    strain = dv.grad(v.forward) + dv.grad(v.forward).transpose(inner=False)
    stress_rate = lam * dv.diag(dv.div(v.forward)) + mu * strain
    return dv.Operator(
        [dv.Eq(v.forward, v + dt * b * dv.div(tau)), dv.Eq(tau.forward, tau + dt * stress_rate)],
        subs=grid.spacing_map,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--grid", required=True, help="NXxNYxNZ")
    parser.add_argument("--physics", choices=["elastic", "acoustic"], default="elastic")
    parser.add_argument("--steps", type=int, required=True)
    parser.add_argument("--tiles", required=True, help="cache tiles to try, such as 8x8,16x32")
    args = parser.parse_args()
    shape = tuple(int(n) for n in args.grid.split("x"))

    grid = dv.Grid(shape=shape, extent=tuple(100.0 * (n - 1) for n in shape), dtype=np.float32)
    operator = (acoustic_operator if args.physics == "acoustic" else elastic_operator)(grid)
    operator.apply(time_m=1, time_M=2)
    rates = {}
    for tile in args.tiles.split(","):
        sizes = dict(zip("xy", (int(n) for n in tile.split("x")), strict=True))
        tiling = {
            p.name: sizes[p.name[0]] for p in operator.parameters if p.name.endswith("blk0_size")
        }
        summary = operator.apply(time_m=1, time_M=args.steps, **tiling)
        seconds = sum(section.time for section in summary.values())
        rates[tile] = float(np.prod(shape)) * args.steps / seconds
    print(json.dumps({"version": dv.__version__, "updates_per_second": rates}))


if __name__ == "__main__":
    main()
