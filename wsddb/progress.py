"""How long jobs tell their caller what is going on."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event, Thread

_LOOK_SECONDS = 1.0


class Progress:
    """Receives news of a job. This one stays silent; subclass it to show something."""

    def step(self, description: str, done: int = 0, total: int | None = None) -> None:
        """The job has reached `done` of `total` units in the step described."""

    def note(self, message: str) -> None:
        """Something that the user should read. News of a wait comes from another thread."""

    def advise(self, message: str, advice: str) -> None:
        """A note, and what someone at the command line can do about it."""
        self.note(f"{message} {advice}")


QUIET = Progress()


@contextmanager
def waiting(progress: Progress, what: str | Callable[[], str | None]) -> Iterator[None]:
    """Say what the block is waiting for, once that has lasted two seconds.

    For a block that may wait at any point, `what` is a function. It is asked every second, from
    another thread, and gives None while all is well.
    """
    ended = Event()

    def watch() -> None:
        before: str | None = None
        said: str | None = None
        while not ended.wait(_LOOK_SECONDS):
            now = what if isinstance(what, str) else what()
            if now and now == before != said and not ended.is_set():
                progress.advise(f"Waiting for {now}.", "Ctrl-C stops.")
                said = now
            before, said = now, now and said

    if progress is not QUIET:
        Thread(target=watch, name="wsddb-waiting", daemon=True).start()
    try:
        yield
    finally:
        ended.set()
