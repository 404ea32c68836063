"""The one thread on which all cases are checked and run.

The caller's thread stays free for Ctrl-C, and whatever a run does to its thread's cores or GPU is
done to this one.
"""

import atexit
import os
import queue
import signal
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any, TypeVar

from ._load import core

T = TypeVar("T")
Work = Callable[[core.Job, core.Session], T]

_POLL_SECONDS = 0.05
# After this, work that was told to stop goes on to its end unwatched.
_PATIENCE_SECONDS = 1.5
_FAULTS = {signal.SIGSEGV, signal.SIGBUS, signal.SIGFPE, signal.SIGILL, signal.SIGABRT}


class _Worker:
    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._calls: queue.SimpleQueue[tuple[Work[Any], core.Job, Future[Any]] | None]
        self._thread: threading.Thread | None = None
        self._jobs: set[core.Job] = set()
        atexit.register(self._quit)
        # A child would get StarPU without its threads.
        os.register_at_fork(
            before=self._hold, after_in_parent=self._let_go, after_in_child=self._forget_lock
        )

    def submit(self, work: Work[T], job: core.Job) -> Future[T]:
        future: Future[T] = Future()
        with self._lock:
            if self._thread is None:
                self._calls = queue.SimpleQueue()
                self._thread = threading.Thread(target=self._serve, name="starquake", daemon=True)
                self._thread.start()
            self._jobs.add(job)
            self._calls.put((work, job, future))
        return future

    def release(self) -> None:
        with self._lock:
            if self._thread is None:
                return
            self._calls.put(None)
            try:
                self._thread.join()
            except BaseException:
                self._quit()
                raise
            self._thread = None

    def _serve(self) -> None:
        # The threads that this one starts inherit that, so signals reach the caller's.
        signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals() - _FAULTS)
        session = core.Session()
        while self._serve_one(session):
            pass
        session.close()

    def _serve_one(self, session: core.Session) -> bool:
        call = self._calls.get()
        if call is None:
            return False
        work, job, future = call
        try:
            future.set_result(work(job, session))
        except Exception as error:
            future.set_exception(error.with_traceback(None))
        self._jobs.discard(job)
        return True

    def _quit(self) -> None:
        for job in list(self._jobs):
            job.stop()
        self.release()

    def _hold(self) -> None:
        self._lock.acquire()
        self.release()

    def _let_go(self) -> None:
        self._lock.release()

    def _forget_lock(self) -> None:
        self._lock = threading.RLock()


_worker = _Worker()


def perform(work: Work[T], follow: Callable[[core.Job], None] = lambda job: None) -> T:
    """Calls `follow` now and then, and at the end. Whatever that raises stops the work."""
    job = core.Job()
    future = _worker.submit(work, job)
    try:
        while not wait([future], _POLL_SECONDS).done:
            follow(job)
    except BaseException:
        job.stop()
        wait([future], _PATIENCE_SECONDS)
        raise
    follow(job)
    return future.result()


def release() -> None:
    """Stops StarPU, and frees the GPU's memory and the model that it keeps between runs.

    It waits for a run that is under way. The next run starts afresh.
    """
    _worker.release()
