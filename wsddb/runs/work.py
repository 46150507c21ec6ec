"""The second half of a run: score and store its pending documents, here or on workers."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import as_completed
from contextlib import contextmanager
from itertools import chain, islice
from typing import Any, NamedTuple

from sqlalchemy import Connection

from wsddb.batching import batched
from wsddb.db import corpora, decisions, dialects, documents, runs, schema
from wsddb.db.runs import Pending
from wsddb.db.store import Address, Store
from wsddb.documents import Document
from wsddb.errors import InputError, WsddbError
from wsddb.methods.models import Models
from wsddb.progress import Progress
from wsddb.records import Run
from wsddb.runs.pipeline import Batch, Outcome, Pipeline, batches, continued, tallies
from wsddb.runs.workers import Workers, task_progress
from wsddb.settings import METHODS, Method, stored_method
from wsddb.teaching.rules import apply_rules

_ROW_CHARACTERS = 20  # what even an empty document costs
_MANY_CHARACTERS = 2_000_000
_COPIES_AT_ONCE = 2000

Done = Callable[[int], None]  # is told of each piece of work, in characters


class _Job(NamedTuple):
    """What a worker must know of a run."""

    address: Address
    versions: str
    method: Method


def method_of(run: Run) -> Method:
    return stored_method(run.method, run.parameters)


def repeatable(models: Models, run: Run) -> bool:
    """Whether these models, in this release, are the ones that made the run."""
    return run.method in METHODS and models.versions(method_of(run)) == run.versions


def finish_run(
    models: Models, run: Run, workers: Workers | None, progress: Progress, copies: Mapping[int, int]
) -> Run:
    """`copies` names, by document, a result whose rows will do."""
    store = models.store
    with store.reading() as connection:
        pending = runs.pending(connection, run.id)
    if pending and not repeatable(models, run):
        raise InputError(
            f"Run {run.id} began with another version of wsddb or its models, so it cannot be "
            "continued alike. What it has stored is kept.",
            "To do the rest, run its files again with --new.",
        )
    done, total = 0, sum(each.characters for each in pending)

    def advance(characters: int) -> None:
        nonlocal done
        done += characters
        progress.step("Disambiguating", done, total)

    advance(0)
    try:
        if pending := _copy(models, run, pending, copies, advance):
            _work(models, run, pending, workers, advance)
        with store.writing() as connection:
            runs.finish(connection, run.id)
            if total > _MANY_CHARACTERS:
                tables = [schema.words, schema.sentences, schema.sense_counts, schema.results]
                dialects.analyse(connection, tables)
            run = runs.find_run(connection, run.id)
            remarks = list(_remarks(connection, run))
    except BaseException:
        progress.advise(f"Run {run.id} is unfinished.", f"To finish it, run: wsddb resume {run.id}")
        raise
    for remark, advice in remarks:
        if advice:
            progress.advise(remark, advice)
        else:
            progress.note(remark)
    return run


def _remarks(connection: Connection, run: Run) -> Iterator[tuple[str, str]]:
    """Each with its advice for the command line, if any."""
    if foreign := runs.foreign_documents(connection, run.id, 3):
        more = f" and {run.not_english - len(foreign):,} more" * (run.not_english > len(foreign))
        yield f"Warning: not English, so the senses mean little: {', '.join(foreign)}{more}.", ""
    if run.targets or not run.documents:
        return
    corpus, counted = (
        corpora.find_corpus(connection, run.corpus),
        runs.counted_documents(connection, run.id),
    )
    trial = (run.method, run.parameters) != (corpus.method, corpus.parameters)
    usual = f"{corpus.method}{' with other parameters' * (run.method == corpus.method)}"
    why = f"The corpus's method is {usual}" if trial else "Their owners' results come first"
    if counted < run.documents:
        yield (
            f"Run {run.id} is stored, but searches keep the earlier results of "
            f"{run.documents - counted:,} of its {run.documents:,} documents. {why}.",
            f"To count it, {corpus.owner} can run: wsddb adopt {run.id}",
        )
    elif trial:
        yield f"{why}, but searches use this run, since its documents have no results by that.", ""


def _copy(
    models: Models, run: Run, pending: list[Pending], copies: Mapping[int, int], done: Done
) -> list[Pending]:
    """Return what is still to do."""
    copied: set[int] = set()
    wanted = (each for each in pending if each.document in copies)
    while task := list(islice(wanted, _COPIES_AT_ONCE)):
        with _storing(models, run.corpus, task) as (connection, ours):
            sources = {each.result: copies[each.document] for each in task if each.result in ours}
            ours &= runs.copy_results(connection, sources)
        copied |= ours
        done(sum(each.characters for each in task if each.result in ours))
    return [each for each in pending if each.result not in copied]


def _work(
    models: Models, run: Run, pending: list[Pending], workers: Workers | None, done: Done
) -> None:
    method = method_of(run)
    size = method.part_characters
    if workers is None:
        for task in _tasks(pending, size):
            outcomes = Pipeline(models, method).process(_read(models, task), done)
            _store(models, run.corpus, task, outcomes)
        return
    # A document that would keep one worker busy while the others wait is divided among them.
    share = sum(each.characters for each in pending) // workers.size
    long = [each for each in pending if each.characters > max(share // 2, 2 * size)]
    given = _Job(models.store.address, run.versions, method)
    try:
        short = _tasks([each for each in pending if each not in long], min(size, share // 4))
        futures = [
            workers.executor.submit(_task_elsewhere, given, run.corpus, each) for each in short
        ]
        for each in long:
            divided = _divided(workers, given, batches(_read(models, [each]), size), done)
            _store(models, run.corpus, [each], continued(divided))
        for future in as_completed(futures):
            done(future.result())
    except WsddbError:
        raise
    except Exception as error:  # each executor has errors of its own for a worker that died
        cause = " ".join(str(error).split())[:200]
        raise WsddbError(f"A worker failed ({type(error).__name__}: {cause}).") from error


def _divided(
    workers: Workers, given: _Job, parts: Iterable[Batch], done: Done
) -> Iterator[Outcome]:
    futures = deque(workers.executor.submit(_batch_elsewhere, given, each) for each in parts)
    while futures:
        outcome: Outcome = futures.popleft().result()
        done(sum(map(len, outcome.texts)))
        yield outcome


def _tasks(pending: list[Pending], size: int) -> Iterator[list[Pending]]:
    return batched(pending, lambda each: each.characters + _ROW_CHARACTERS, size)


def _read(models: Models, task: list[Pending]) -> list[tuple[int, Document]]:
    with models.store.reading() as connection:
        found = documents.documents_by_id(connection, (each.document for each in task))
    return [(each.result, found[each.document]) for each in task if each.document in found]


@contextmanager
def _storing(
    models: Models, corpus: str, task: list[Pending]
) -> Iterator[tuple[Connection, set[int]]]:
    """Claim the results that are still pending, and commit them with their decisions."""
    with models.store.writing() as connection:
        ours = runs.claim(connection, [each.result for each in task])
        yield connection, ours
        if ours:
            id = corpora.find_corpus(connection, corpus).id
            decisions.lock_decisions(connection, id)
            decisions.carry_out_corrections(connection, in_results=ours)
            apply_rules(models, connection, id, sorted(ours))


def _store(models: Models, corpus: str, task: list[Pending], scored: Iterable[Outcome]) -> None:
    """Commit some documents together. Done twice, it stores once."""
    outcomes = list(scored)
    with _storing(models, corpus, task) as (connection, ours):
        for add, rows_of in (
            (runs.add_sentences, Outcome.sentences),
            (runs.add_words, Outcome.words),
        ):
            rows: Iterable[Any] = chain.from_iterable(map(rows_of, outcomes))
            add(connection, rows if len(ours) == len(task) else (r for r in rows if r[0] in ours))
        counts = tallies(outcomes)
        runs.complete(connection, {id: counts[id] for id in sorted(ours)})


_worker_models: dict[Address, Models] = {}


def _models_of_worker(job: _Job) -> Models:
    earlier = _worker_models.get(job.address)
    store = earlier.store if earlier else Store(job.address, task_progress())
    models = Models.current(store, earlier)
    _worker_models.clear()  # a cluster outlives many databases
    _worker_models[job.address] = models
    if models.versions(job.method) != job.versions:
        raise WsddbError("A worker has another version of wsddb. Install the same on all.")
    return models


def _task_elsewhere(job: _Job, corpus: str, task: list[Pending]) -> int:
    models = _models_of_worker(job)
    _store(models, corpus, task, Pipeline(models, job.method).process(_read(models, task)))
    return sum(each.characters for each in task)


def _batch_elsewhere(job: _Job, batch: Batch) -> Outcome:
    return Pipeline(_models_of_worker(job), job.method).outcome(batch)
