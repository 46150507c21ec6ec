"""The second half of a run: score and store its pending documents, here or on workers."""

import json
from collections.abc import Iterator
from concurrent.futures import as_completed
from functools import lru_cache
from itertools import chain

from wsddb.db import dialects, documents, runs, schema
from wsddb.db.runs import Pending
from wsddb.db.store import Address, Store
from wsddb.errors import InputError, WsddbError
from wsddb.progress import Progress
from wsddb.records import Run
from wsddb.runs.gather import versions
from wsddb.runs.models import Models
from wsddb.runs.pipeline import Pipeline
from wsddb.runs.workers import Workers
from wsddb.settings import Method, method_named
from wsddb.text.parts import PART_CHARACTERS

_NEURAL_CHARACTERS = 30_000  # a few seconds' work, which is what an interruption may lose
_ROW_CHARACTERS = 20  # what even an empty document costs
_MANY_CHARACTERS = 2_000_000


def method_of(run: Run) -> Method:
    return method_named(run.method, **json.loads(run.parameters))


def finish_run(models: Models, run: Run, workers: Workers | None, progress: Progress) -> Run:
    store = models.store
    with store.reading() as connection:
        pending = runs.pending(connection, run.id)
        if pending and versions(connection, method_of(run)) != run.versions:
            raise InputError(
                f"Run {run.id} began with other versions of wsddb or its data ({run.versions}), "
                "so it cannot be continued alike. Start a new run."
            )
    done, total = 0, sum(each.characters for each in pending)
    progress.step("Disambiguating", done, total)
    try:
        for characters in _work(models, run, pending, workers):
            done += characters
            progress.step("Disambiguating", done, total)
        with store.writing() as connection:
            runs.finish(connection, run.id)
            if total > _MANY_CHARACTERS:
                dialects.analyse(
                    connection,
                    [schema.words, schema.sentences, schema.sense_counts, schema.results],
                )
            run = runs.find_run(connection, run.id)
            foreign = runs.foreign_documents(connection, run.id, 3)
    except BaseException:
        progress.note(f"Run {run.id} is unfinished. To finish it, run: wsddb resume {run.id}")
        raise
    if foreign:
        more = f" and {run.not_english - len(foreign):,} more" * (run.not_english > len(foreign))
        progress.note(
            f"Warning: not English, so the senses mean little: {', '.join(foreign)}{more}."
        )
    return run


def _work(
    models: Models, run: Run, pending: list[Pending], workers: Workers | None
) -> Iterator[int]:
    """Do the tasks, and yield the size of each as it is stored."""
    method = method_of(run)
    size = _NEURAL_CHARACTERS if method.name == "neural" else PART_CHARACTERS
    if workers is None:
        yield from (store_task(models, method, task) for task in _tasks(pending, size))
        return
    # Enough tasks to keep every worker busy to the end.
    size = min(size, sum(each.characters for each in pending) // (4 * workers.size))
    given = (_work_elsewhere, models.store.address, run.versions, method)
    try:
        futures = [workers.executor.submit(*given, task) for task in _tasks(pending, size)]
        yield from (future.result() for future in as_completed(futures))
    except WsddbError:
        raise
    except Exception as error:  # each executor has errors of its own for a worker that died
        cause = " ".join(str(error).split())[:200]
        raise WsddbError(f"A worker failed ({type(error).__name__}: {cause}).") from error


def _tasks(pending: list[Pending], size: int) -> Iterator[list[Pending]]:
    task: list[Pending] = []
    filled = 0
    for each in pending:
        if task and filled + each.characters > size:
            yield task
            task, filled = [], 0
        task.append(each)
        filled += each.characters + _ROW_CHARACTERS
    if task:
        yield task


def store_task(models: Models, method: Method, task: list[Pending]) -> int:
    """Score some documents and commit them together. Done twice, it stores once."""
    with models.store.reading() as connection:
        found = documents.documents_by_id(connection, (each.document for each in task))
    pipeline = Pipeline(models, method)
    listed = [(each.result, found[each.document]) for each in task if each.document in found]
    outcomes = list(pipeline.process(listed))
    with models.store.writing() as connection:
        if ours := runs.claim(connection, [each.result for each in task]):
            sentences: Iterator[tuple[object, ...]] = chain.from_iterable(
                o.sentences() for o in outcomes
            )
            words: Iterator[tuple[object, ...]] = chain.from_iterable(o.words() for o in outcomes)
            if len(ours) < len(task):
                sentences, words = (
                    (row for row in rows if row[0] in ours) for rows in (sentences, words)
                )
            runs.add_sentences(connection, sentences)
            runs.add_words(connection, words)
            runs.complete(connection, {id: pipeline.tallies[id] for id in sorted(ours)})
    return sum(each.characters for each in task)


@lru_cache(2)
def _worker_models(address: Address, run_versions: str) -> Models:
    return Models(Store(address))


def _work_elsewhere(
    address: Address, run_versions: str, method: Method, task: list[Pending]
) -> int:
    models = _worker_models(address, run_versions)
    with models.store.reading() as connection:
        if versions(connection, method) != run_versions:
            raise WsddbError("A worker has another version of wsddb. Install the same on all.")
    return store_task(models, method, task)
