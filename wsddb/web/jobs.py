"""Runs over uploads, one at a time and each in a process of its own.

A run in a thread would hold Python's lock, and slow every page for as long as it lasted.
"""

import multiprocessing
import os
import secrets
import shutil
import signal
import tempfile
import threading
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO, Any

from wsddb import database
from wsddb.documents import NamedFile
from wsddb.errors import InputError, SkippedFilesError, WsddbError
from wsddb.formats.file_options import Reading
from wsddb.formats.registry import suffix_of
from wsddb.progress import Progress

_SHEETS = {".xlsx", ".xlsm", ".xls", ".ods"}
_STOPPED = "The run was stopped. What it had stored is kept; add the texts again to do the rest."


class Upload:
    """Files in a folder that only this user can open. No name that was sent becomes a path."""

    def __init__(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="wsddb-upload-"))
        self.files: dict[str, Path] = {}
        self.sheet: tuple[str, Path] | None = None

    def add(self, given: str, content: IO[bytes]) -> None:
        name = _plain_name(given)
        if name in self.files:
            raise InputError(f"Two files are named '{name}'. Give each its own name.")
        self.files[name] = self._save(str(len(self.files)), content)

    def add_sheet(self, given: str, content: IO[bytes]) -> None:
        suffix = ".xlsx" if suffix_of(given) in _SHEETS else ".csv"
        self.sheet = _plain_name(given), self._save(f"sheet{suffix}", content)

    def _save(self, name: str, content: IO[bytes]) -> Path:
        with (self.folder / name).open("wb") as file:
            shutil.copyfileobj(content, file)
        return self.folder / name

    def as_given(self, message: str) -> str:
        return message.replace(str(self.sheet[1]), self.sheet[0]) if self.sheet else message

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)


def _plain_name(given: str) -> str:
    name = given.replace("\\", "/").rpartition("/")[2].strip()
    if name in {"", ".", "..", "-"} or not name.isprintable():
        raise InputError(f"'{given[:40]}' cannot name a document. Give it another name.")
    return name


@dataclass
class Job:
    corpus: str
    id: str = field(default_factory=lambda: secrets.token_hex(4))
    step: tuple[str, int, int | None] = ("Waiting for its turn", 0, None)
    notes: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    stored: bool = False
    ended: threading.Event = field(default_factory=threading.Event)
    stopping: threading.Event = field(default_factory=threading.Event)


class Jobs:
    def __init__(self, db: str | None) -> None:
        self._db = db
        self._turn = threading.Lock()
        self.all: dict[str, Job] = {}

    def start(self, upload: Upload, corpus: str, method: str | None, reading: Reading) -> Job:
        job = Job(corpus)
        self.all[job.id] = job
        reading = replace(reading, metadata=upload.sheet[1] if upload.sheet else None)
        files = [NamedFile(*each) for each in upload.files.items()]
        task = (self._db, files, corpus, method, reading)
        threading.Thread(target=self._follow, args=(job, upload, task), daemon=True).start()
        return job

    def unfinished(self) -> list[Job]:
        return [job for job in list(self.all.values()) if not job.ended.is_set()]

    def close(self) -> None:
        for job in (jobs := self.unfinished()):
            job.stopping.set()
        for job in jobs:
            job.ended.wait()

    def _follow(self, job: Job, upload: Upload, task: tuple[Any, ...]) -> None:
        try:
            with self._turn:
                if not job.stopping.is_set():
                    job.step = ("Starting", 0, None)
                    _run_apart(job, upload, task)
        finally:
            if not job.stored and not job.problems:
                job.problems.append(_STOPPED)
            upload.discard()
            job.ended.set()


def _run_apart(job: Job, upload: Upload, task: tuple[Any, ...]) -> None:
    # The task, with any password in it, goes by a pipe: other users can see a process's arguments.
    context = multiprocessing.get_context("spawn")
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=_work, args=(sender, *task), daemon=True)
    with receiver:
        with sender:
            process.start()
        while not job.stopping.is_set():
            try:
                if receiver.poll(0.1):
                    _record(job, upload, *receiver.recv())
            except EOFError, BrokenPipeError:
                break
        process.kill()  # each transaction is whole or undone, so nothing is left half stored
        process.join()


def _record(job: Job, upload: Upload, kind: str, news: Any) -> None:
    if kind == "step":
        job.step = news
    elif kind == "stored":
        job.stored = True
    else:
        (job.notes if kind == "note" else job.problems).append(upload.as_given(news))


class _Relay(Progress):
    def __init__(self, pipe: Any) -> None:
        self._pipe, self._lock = pipe, threading.Lock()

    def send(self, kind: str, news: object = None) -> None:
        with self._lock:  # news of a wait comes from another thread
            self._pipe.send((kind, news))

    def step(self, description: str, done: int = 0, total: int | None = None) -> None:
        self.send("step", (description, done, total))

    def note(self, message: str) -> None:
        self.send("note", message)

    def advise(self, message: str, advice: str) -> None:
        self.note(message)


def _work(
    pipe: Any,
    db: str | None,
    files: list[NamedFile],
    corpus: str,
    method: str | None,
    reading: Reading,
) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the server hears Ctrl-C too, and ends this
    if hasattr(os, "nice"):
        os.nice(10)  # people are waiting for the pages
    relay = _Relay(pipe)
    try:
        with database.open(db, progress=relay) as opened:
            opened.run(files, method, corpus=corpus, reading=reading)
        relay.send("stored")
    except SkippedFilesError as error:
        for problem in error.problems:
            relay.send("problem", problem)
        if error.run is not None:
            relay.send("stored")
    except WsddbError as error:
        relay.send("problem", str(error))
