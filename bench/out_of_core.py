#!/usr/bin/env python3
"""Times a grid in core and then under a cap. With --host-memory, a third run keeps emptying the
page cache of the scratch file, so that the blocks really come from the disk."""

import contextlib
import json
import os
import subprocess
import time
from pathlib import Path
from typing import Any

from program import Problem, parser_for


def drop_scratch_pages(process: int) -> None:
    for link in Path(f"/proc/{process}/fd").iterdir():
        name = Path(os.readlink(link)).name
        if name.startswith("starquake-") and name.endswith("(deleted)"):
            with link.open("rb") as file:
                os.fdatasync(file.fileno())
                os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def run_without_page_cache(problem: Problem, flags: str) -> tuple[Any, int]:
    """The report, and the bytes that the kernel read from the disk for it."""
    with subprocess.Popen([*problem.command, *flags.split()], stdout=subprocess.PIPE) as process:
        read = 0
        while process.poll() is None:
            with contextlib.suppress(OSError):  # files close, and the process ends, at any time
                drop_scratch_pages(process.pid)
                lines = Path(f"/proc/{process.pid}/io").read_text().splitlines()
                read = int(dict(line.split(": ") for line in lines)["read_bytes"])
            time.sleep(0.1)
        return problem.check(json.loads(process.communicate()[0])), read


def show(name: str, report: Any, in_core: Any) -> None:
    rate = report["updates_per_second"]
    peaks = (f"{place} {size >> 20}" for place, size in report["peak_memory_bytes"].items())
    moved = (f"{t['from']} to {t['to']} {t['bytes'] >> 20}" for t in report["transfers"])
    print(
        f"{name}: {rate / 1e9:.3g} billion updates/s, {rate / in_core['updates_per_second']:.0%} "
        f"of in core, wavefront {report['wavefront']}\n"
        f"  peak MiB: {', '.join(peaks)}; moved MiB: {', '.join(moved) or 'none'}",
        flush=True,
    )


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("problem", metavar="GRID:STEPS[:FLAGS]")
    parser.add_argument("--gpu-memory")
    parser.add_argument("--host-memory")
    args = parser.parse_args()
    caps = {"--gpu-memory": args.gpu_memory, "--host-memory": args.host_memory}
    flags = " ".join(f"{flag} {cap}" for flag, cap in caps.items() if cap)

    problem = Problem(args.program, args.problem)
    in_core = problem.run()
    show("in core", in_core, in_core)
    show(flags, problem.run(flags), in_core)
    if args.host_memory:
        report, read = run_without_page_cache(problem, flags)
        show(f"without the page cache ({read >> 20} MiB from the device)", report, in_core)


if __name__ == "__main__":
    main()
