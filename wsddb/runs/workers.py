"""Other processes that take tasks: this machine's, or a Dask cluster's."""

import signal
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from typing import NamedTuple

from wsddb.collector import collect_rarely
from wsddb.errors import InputError, missing_extra

MOST_JOBS = 256
_ONE_THREAD = dict.fromkeys(["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"], "1")


class Workers(NamedTuple):
    executor: Executor
    size: int


@contextmanager
def workers(jobs: int, scheduler: str | None) -> Iterator[Workers | None]:
    """None means that the caller works alone."""
    if not 1 <= jobs <= MOST_JOBS:
        raise InputError(f"jobs must be from 1 to {MOST_JOBS}, not {jobs}.")
    if scheduler:
        with _cluster(scheduler) as cluster:
            yield cluster
    elif jobs > 1:
        # Unlike the standard pool, loky needs no `__main__` guard in the user's script, and its
        # idle workers leave by themselves if their parent was killed.
        from loky import ProcessPoolExecutor

        pool = ProcessPoolExecutor(jobs, timeout=10, env=_ONE_THREAD, initializer=_prepare_worker)
        try:
            yield Workers(pool, jobs)
        finally:
            pool.shutdown(kill_workers=True)
    else:
        yield None


def _prepare_worker() -> None:
    collect_rarely()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle


@contextmanager
def _cluster(scheduler: str) -> Iterator[Workers]:
    try:
        from distributed import Client
    except ImportError:
        raise missing_extra("dask", "A Dask cluster") from None
    try:
        client = Client(scheduler, timeout=10, set_as_default=False)
    except (OSError, ValueError):
        raise InputError(f"No Dask scheduler answers at {scheduler}. Check its address.") from None
    with client:
        yield Workers(client.get_executor(pure=False), max(len(client.nthreads()), 1))
