"""Other processes that take tasks: this machine's, or a Dask cluster's."""

import os
import re
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, NamedTuple

from wsddb.collector import collect_rarely
from wsddb.errors import InputError, missing_extra
from wsddb.progress import QUIET, Progress, waiting

MOST_JOBS = 256
_ONE_THREAD = dict.fromkeys(["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"], "1")
_TOPIC = "wsddb-notes"


class Workers(NamedTuple):
    executor: Executor
    size: int


class _Relay(Progress):
    def __init__(self, send: Callable[[str], None]) -> None:
        self._send = send

    def note(self, message: str) -> None:
        with suppress(BrokenPipeError):  # the parent was killed
            self._send(message)


_to_parent: Progress | None = None  # set in a worker on this machine


def task_progress() -> Progress:
    """Inside a task: sends notes, such as of a wait for a lock, to whoever began the run."""
    if _to_parent:
        return _to_parent
    from distributed import get_worker

    return _Relay(partial(get_worker().log_event, _TOPIC))


@contextmanager
def workers(
    jobs: int, scheduler: str | None, progress: Progress = QUIET
) -> Iterator[Workers | None]:
    """None means that the caller works alone."""
    if not 1 <= jobs <= MOST_JOBS:
        raise InputError(f"jobs must be from 1 to {MOST_JOBS}, not {jobs}.")
    if scheduler:
        with _cluster(scheduler, progress) as cluster:
            yield cluster
    elif jobs > 1:
        with _relayed(progress) as pipe, _processes(jobs, pipe) as pool:
            yield Workers(pool, jobs)
    else:
        yield None


@contextmanager
def _relayed(progress: Progress) -> Iterator[Any]:
    from multiprocessing import Pipe

    receiver, sender = Pipe(duplex=False)

    def relay() -> None:
        with receiver, suppress(EOFError):
            while True:
                progress.note(receiver.recv())

    threading.Thread(target=relay, name="wsddb-relay", daemon=True).start()
    with sender:
        yield sender


@contextmanager
def _processes(jobs: int, pipe: Any) -> Iterator[Executor]:
    # Unlike the standard pool, loky needs no `__main__` guard in the user's script, and its
    # idle workers leave by themselves if their parent was killed.
    from loky import ProcessPoolExecutor

    class Pool(ProcessPoolExecutor):  # type: ignore[misc]
        def submit(self, *arguments: Any) -> Any:
            with _ctrl_c_put_off():  # this is where workers start
                return super().submit(*arguments)

    earlier = set(threading.enumerate())
    pool = Pool(jobs, timeout=10, env=_ONE_THREAD, initializer=_prepare_worker, initargs=(pipe,))
    try:
        yield pool
    finally:
        pool.shutdown(kill_workers=True)
        # loky does not wait for this thread, which frees the pool's semaphores as it ends. An exit
        # in the middle of that makes the resource tracker report a leak. One that is stuck, writing
        # to killed workers, frees nothing.
        for thread in set(threading.enumerate()) - earlier:
            if thread.name == "QueueFeederThread":
                thread.join(1)


@contextmanager
def _ctrl_c_put_off() -> Iterator[None]:
    """A process started in this block inherits that, so Ctrl-C cannot break into its imports."""
    if os.name == "nt":
        yield
        return
    from multiprocessing import resource_tracker

    resource_tracker.ensure_running()  # loky would start it, and starting it unblocks the signal
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _prepare_worker(pipe: Any) -> None:
    global _to_parent
    collect_rarely()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    _to_parent = _Relay(pipe.send)


@contextmanager
def _cluster(scheduler: str, progress: Progress) -> Iterator[Workers]:
    try:
        from distributed import Client
    except ImportError:
        raise missing_extra("dask", "A Dask cluster") from None
    if re.search("[@=]|^postgres[^.]*:/", scheduler):  # Dask's own logs would show a password
        raise InputError("Write a Dask address as tcp://host:8786, with no user or password.")
    try:
        with waiting(progress, f"the Dask scheduler at {scheduler} to answer"):
            client = Client(scheduler, timeout=10, set_as_default=False)
    except OSError, ValueError:
        raise InputError(f"No Dask scheduler answers at {scheduler}. Check its address.") from None

    def lack() -> str | None:
        # Tasks are sent all the same, since an adaptive cluster starts workers only for tasks.
        with suppress(Exception):  # the run itself reports a scheduler that has gone
            return None if client.nthreads() else f"a worker to join the cluster at {scheduler}"
        return None

    with client, waiting(progress, lack):
        client.subscribe_topic(_TOPIC, lambda event: progress.note(event[1]))
        yield Workers(client.get_executor(pure=False), max(len(client.nthreads()), 1))
