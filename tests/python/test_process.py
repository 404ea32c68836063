"""A run beside the rest of its process."""

import ctypes
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import starquake as sq
from cases import ROOT, save, shots, small

ENDLESS = small(time={"duration": 20_000}, output={"interval": 0.1})


def python(script, **variables):
    words = [sys.executable, "-c", f"import sys; sys.path += [{str(ROOT / 'tests/python')!r}]\n"]
    words[-1] += script
    return subprocess.Popen(
        words, env={**os.environ, **variables}, stderr=subprocess.PIPE, text=True
    )


def environment():
    """As C has it, which os.environ does not follow."""
    entries = ctypes.POINTER(ctypes.c_char_p).in_dll(ctypes.CDLL(None), "environ")
    count = next(n for n in range(100_000) if not entries[n])
    return sorted(entries[:count])


@pytest.mark.parametrize(
    "flags",
    [
        {"cpus": 1, "gpus": 0, "block_size": 9, "halo": "tasks", "wavefront": 0},
        {"scheduler": "eager", "block_size": "12x30", "cpu_tile": 4, "wavefront": "auto"},
        {"block_size": np.array([8, 14]), "host_memory": "1G", "no_tuning": True, "gpus": None},
    ],
)
def test_keywords_change_the_plan_and_not_the_answer(flags):
    result = sq.run(small(), **flags)
    assert result.checksum == sq.run(small()).checksum
    assert result.info["blocks"] > 1
    assert result.info["scheduler"] == flags.get("scheduler", "resident")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ({"cpus": -1}, "cpus = -1 must be from"),
        ({"cpus": 1.5}, "cpus = 1.5 is not"),
        ({"halo": "none"}, "halo = 'none' is not"),
        ({"block_size": (1, 2, 3)}, "block_size = "),
        ({"gpu_memory": "much"}, "gpu_memory = 'much' is not"),
        ({"scheduler": "eagre"}, "eager"),
        ({"resume": True}, "resume needs an output"),
        ({"output": ""}, "output is empty"),
        ({"trace": True}, "^trace=True needs a folder"),
    ],
)
def test_bad_keywords_are_named(flags, message):
    with pytest.raises(sq.BadInput, match=message):
        sq.run(small(), **flags)


def test_an_unknown_keyword_is_a_type_error():
    with pytest.raises(TypeError, match="unknown keyword 'gpu'"):
        sq.run(small(), gpu=1)


def test_results_that_would_not_fit_need_a_folder():
    keys = {**ENDLESS, "output": {"interval": 0.1, "snapshots": {"every": 0.1, "volume": True}}}
    with pytest.raises(sq.BadInput, match="would take .* Give them an output folder"):
        sq.run(keys, host_memory="500M")


def test_other_threads_go_on_and_ctrl_c_stops_a_run():
    stepping = threading.Event()

    def press():
        stepping.wait()
        os.kill(os.getpid(), signal.SIGINT)

    expected = sq.run(small()).checksum
    threading.Thread(target=press).start()
    with pytest.raises(KeyboardInterrupt):
        sq.run(ENDLESS, progress=lambda status: stepping.set())
    assert sq.run(small()).checksum == expected


def test_a_bar_is_shown_and_ctrl_c_ends_a_script():
    script = python(f"import starquake; starquake.run({save(ENDLESS)!r})")
    assert "% " in script.stderr.readline()
    script.send_signal(signal.SIGINT)
    assert script.stderr.read().endswith("KeyboardInterrupt\n")
    assert script.wait() == -signal.SIGINT


def test_stopped_work_resumes():
    longer = {"duration": 60}
    for simulate, keys in ((sq.run, small(time=longer)), (sq.survey, shots(time=longer))):
        folder = simulate.__name__
        with pytest.raises(sq.Stopped):
            simulate(keys, output=folder, progress=lambda status: status.share == 0)
        with pytest.raises(sq.BadInput, match="Add resume=True"):
            simulate(keys, output=folder)
        resumed = simulate(keys, output=folder, resume=True, quiet=True)
        assert resumed.info.get("resumed_from_step") or resumed.info["shots_resumed"]
        assert np.array_equal(resumed.data, simulate(keys, quiet=True).data)


def test_the_environment_and_the_cores_stay_as_they_were():
    sq.release()
    before = environment(), os.sched_getaffinity(0)
    sq.run(small())
    with pytest.raises(ZeroDivisionError):
        sq.run(ENDLESS, progress=lambda status: 1 / 0)
    sq.survey(shots())
    assert (environment(), os.sched_getaffinity(0)) == before


def test_it_works_beside_openmp():
    script = f"""
import ctypes, os
allowed = os.sched_getaffinity(0)
import cases, numpy, starquake
assert os.sched_getaffinity(0) == allowed
team = []
body = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(team.append)
for _ in range(2):
    assert starquake.run(cases.small()).checksum == {sq.run(small()).checksum!r}
    ctypes.CDLL("libgomp.so.1").GOMP_parallel(body, None, 3, 0)
    assert (numpy.ones((500, 500)) @ numpy.ones((500, 500))).min() == 500
assert len(team) == 6
"""
    assert python(script, OMP_PROC_BIND="true").communicate()[1] == ""


def test_threads_take_turns_and_children_start_afresh():
    expected = sq.run(small()).checksum
    with ThreadPoolExecutor(3) as pool:
        assert {result.checksum for result in pool.map(sq.run, [small()] * 3)} == {expected}
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply(sq.run, [save(small())]).checksum == expected


def test_runs_leave_nothing_behind():
    class Heap(ctypes.Structure):
        _fields_ = [(f"field{n}", ctypes.c_size_t) for n in range(10)]

    heap = ctypes.CDLL(None).mallinfo2
    heap.restype = Heap
    vs = np.full((11, 9, 9), 1600.0)
    model = {"vs": vs, "spacing": 100, "corner": [0, -400, 0], "derive": "brocher"}
    output = {"snapshots": {"every": 0.1}, "spectra": [1]}
    keys = small(layer=None, model=model, time={"duration": 0.3}, output=output)

    def after(runs):
        for _ in range(runs):
            sq.run(keys, gpus=0)
        used = heap()
        counts = [len(os.listdir(Path("/proc/self") / kind)) for kind in ("fd", "task")]
        return used.field4 + used.field7, counts  # mapped and other allocations

    (bytes_before, counts_before), (bytes_after, counts) = after(10), after(60)
    assert counts == counts_before
    assert bytes_after - bytes_before < 60 * 1024


@pytest.mark.parametrize("name", ["earthquake", "marine", "migration", "checkerboard"])
def test_the_examples_run(name):
    """The inversion is held to one iteration."""
    script = ROOT / f"examples/python/{name}.py"
    subprocess.run([sys.executable, "-W", "error::UserWarning", script, "1"], check=True)
    assert Path(f"{name}.png").stat().st_size > 10_000
