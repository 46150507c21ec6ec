"""Runs, and the storing of their results."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from sqlalchemy import (
    Connection,
    bindparam,
    case,
    delete,
    exists,
    func,
    insert,
    select,
    update,
)

from wsddb.db import dialects
from wsddb.db.dialects import among, insert_rows
from wsddb.db.schema import (
    corpora,
    current_results,
    documents,
    results,
    runs,
    sense_counts,
    sentences,
    texts,
    words,
)
from wsddb.errors import DatabaseError, InputError
from wsddb.records import Run

LARGEST_ID = 2**31 - 1


class Pending(NamedTuple):
    result: int
    document: int
    characters: int


class Earlier(NamedTuple):
    own: int | None  # a result of the same user's, by the same method and models
    counted: int | None  # anybody's such result, if it is the one that searches count
    standing: int  # of whichever result they count, as the view `standings` has it; or -1


class Tally(NamedTuple):
    words: int
    senses: int
    english: bool


def add_run(
    connection: Connection,
    corpus: int,
    user: str,
    method: str,
    parameters: str,
    versions: str,
    all_words: bool,
) -> int:
    values = {"method": method, "parameters": parameters, "versions": versions}
    statement = insert(runs).values(corpus_id=corpus, owner=user, all_words=all_words, **values)
    return int(connection.execute(statement.returning(runs.c.id)).scalar_one())


def add_results(connection: Connection, run: int, named: Iterable[tuple[int, str]]) -> None:
    """For each document's id and name, a result that is still to be stored."""
    insert_rows(connection, results, "run_id, document_id, name", ((run, *each) for each in named))


def earlier_results(connection: Connection, run: int, ids: list[int]) -> dict[int, Earlier]:
    """By document: what there is already of the work that this run would do."""
    this, r, u = runs.alias("this"), results.c, runs.c
    alike = [u[each] == this.c[each] for each in ("method", "parameters", "versions")]
    query = (
        select(r.document_id, r.id, u.owner == this.c.owner)
        .select_from(results.join(runs).join(this, this.c.id == run))
        .where(among(connection, r.document_id, ids), r.word_count.is_not(None), *alike)
        .order_by(r.id)
    )
    found = connection.execute(query).all()
    t = current_results.c
    counting = select(t.document_id, t.result_id, t.standing)
    standings = connection.execute(counting.where(among(connection, t.document_id, ids))).all()
    standing, current = {id: each for id, _, each in standings}, {each[1] for each in standings}
    own = {document: result for document, result, mine in found if mine}
    counted = {document: result for document, result, _ in found if result in current}
    return {id: Earlier(own.get(id), counted.get(id), standing.get(id, -1)) for id in ids}


def pending(connection: Connection, run: int) -> list[Pending]:
    query = (
        select(results.c.id, results.c.document_id, texts.c.characters)
        .select_from(results.join(documents).join(texts))
        .where(results.c.run_id == run, results.c.word_count.is_(None))
        .order_by(results.c.id)
    )
    return list(map(Pending._make, connection.execute(query)))


def claim(connection: Connection, ids: Sequence[int]) -> set[int]:
    """Those results that are still to be stored. Whoever else wants them waits for our commit."""
    query = select(results.c.id).where(
        among(connection, results.c.id, ids), results.c.word_count.is_(None)
    )
    return set(connection.scalars(query.order_by(results.c.id).with_for_update()))


def add_sentences(connection: Connection, rows: Iterable[Sequence[Any]]) -> None:
    insert_rows(connection, sentences, "result_id, number, paragraph, start_char, text", rows)


def add_words(connection: Connection, rows: Iterable[Sequence[Any]]) -> None:
    """The rows are in the order of the table's columns."""
    insert_rows(connection, words, ", ".join(words.c.keys()), rows)


def complete(connection: Connection, tallies: dict[int, Tally]) -> None:
    if not tallies:
        return
    w = words.c
    doubt = func.sum(1 - func.coalesce(w.confidence, 0.5))
    counted = select(w.result_id, w.sense_id, func.count(), doubt).where(
        among(connection, w.result_id, tallies), (w.sense_id + 0).is_not(None)
    )
    connection.execute(
        insert(sense_counts).from_select(
            sense_counts.c.keys(), counted.group_by(w.result_id, w.sense_id)
        )
    )
    rows = [{"result": id, **tally._asdict()} for id, tally in tallies.items()]
    statement = update(results).where(results.c.id == bindparam("result"))
    statement = statement.values(word_count=bindparam("words"), sense_count=bindparam("senses"))
    connection.execute(statement, rows)


def copy_results(connection: Connection, sources: dict[int, int]) -> set[int]:
    """Fill pending results with the rows of others. Those whose source has gone stay pending."""
    r = results.c
    query = select(r.id, r.word_count, r.sense_count, r.english)
    found = {
        id: Tally(*rest)
        for id, *rest in connection.execute(query.where(among(connection, r.id, sources.values())))
    }
    copied = {id: source for id, source in sources.items() if source in found}
    pairs = dialects.pairs(connection, copied.items())
    for table in (sentences, words):
        rows = select(pairs.c.first, *list(table.c)[1:])
        rows = rows.join_from(pairs, table, table.c.result_id == pairs.c.second)
        connection.execute(insert(table).from_select(table.c.keys(), rows))
    if connection.scalar(select(func.count()).where(among(connection, r.id, found))) != len(found):
        raise DatabaseError("Somebody deleted a run while its results were being copied.")
    complete(connection, {id: found[source] for id, source in copied.items()})
    return set(copied)


def results_of_documents(connection: Connection, ids: list[int]) -> list[int]:
    r = results.c
    done = select(r.id).where(among(connection, r.document_id, ids), r.word_count.is_not(None))
    return list(connection.scalars(done))


def results_of_corpus(connection: Connection, corpus: int) -> list[int]:
    """Of all its runs, and not only those that count."""
    done = (
        select(results.c.id)
        .join(runs)
        .where(runs.c.corpus_id == corpus, results.c.word_count.is_not(None))
    )
    return list(connection.scalars(done))


def counted_documents(connection: Connection, run: int) -> int:
    """For how many of its documents searches use this run's results."""
    t = current_results.c
    return connection.execute(select(func.count()).where(t.run_id == run)).scalar_one()


def finish(connection: Connection, run: int) -> None:
    unfinished = exists().where(results.c.run_id == run, results.c.word_count.is_(None))
    this = update(runs).where(runs.c.id == run, runs.c.finished_at.is_(None), ~unfinished)
    connection.execute(this.values(finished_at=func.now()))


def _runs(connection: Connection, *conditions: Any) -> Iterator[Run]:
    u, r = runs.c, results.c
    query = (
        select(u.id, corpora.c.name, u.method)
        .add_columns(case((u.finished_at.is_(None), "unfinished"), else_="finished"))
        .add_columns(func.count(r.id), func.count(r.word_count))
        .add_columns(*(func.coalesce(func.sum(each), 0) for each in (r.word_count, r.sense_count)))
        .add_columns(func.count(case((~r.english, 1))))
        .add_columns(u.owner, u.started_at, u.finished_at, u.parameters, u.versions)
        .select_from(runs.join(corpora).outerjoin(results))
        .where(*conditions)
        .group_by(u.id, corpora.c.id)
        .order_by(u.id)
    )
    return map(Run._make, connection.execute(query))


def runs_in(connection: Connection, corpus: int | None) -> Iterator[Run]:
    return _runs(connection, *([] if corpus is None else [runs.c.corpus_id == corpus]))


def find_run(connection: Connection, run: int | None, *, unfinished: bool = False) -> Run:
    """The run with this id, or by default the user's latest."""
    if run is None:
        mine = select(func.max(runs.c.id)).where(runs.c.owner == dialects.current_user(connection))
        run = connection.scalar(mine.where(runs.c.finished_at.is_(None)) if unfinished else mine)
        if run is None:
            which = "unfinished run" if unfinished else "run"
            raise InputError(
                f"You have no {which} here.", "To see everyone's, run: wsddb list runs"
            )
    found = next(_runs(connection, runs.c.id == run), None) if 0 < run <= LARGEST_ID else None
    if found is None:
        raise InputError(f"There is no run {run}.", "To see them all, run: wsddb list runs")
    return found


def foreign_documents(connection: Connection, run: int, limit: int) -> list[str]:
    query = select(results.c.name).where(results.c.run_id == run, ~results.c.english)
    return list(connection.scalars(query.order_by(results.c.id).limit(limit)))


def require_own(connection: Connection, run: Run, action: str) -> None:
    """Row security would silently touch nothing, which is no answer to give a user."""
    if not dialects.acts_for(connection, run.owner):
        raise InputError(f"Run {run.id} is {run.owner}'s. Only they can {action} it.")


def delete_run(connection: Connection, run: Run) -> None:
    require_own(connection, run, "delete")
    connection.execute(delete(runs).where(runs.c.id == run.id))
