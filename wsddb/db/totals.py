"""Sums over all of a selection's words, which a handle remembers between questions.

A finished result never changes and its id is never used again, so a sum of what the method said
stays true. Corrections and rules are few, and are added afresh each time.
"""

from collections import Counter
from collections.abc import Callable
from heapq import nlargest
from sys import intern
from typing import Any
from weakref import WeakKeyDictionary

from sqlalchemy import ColumnElement, Engine, func, select, tuple_

from wsddb.db import schema
from wsddb.db.decisions import COVERED
from wsddb.db.dialects import among
from wsddb.db.schema import decisions, sense_counts, standing_decisions, words
from wsddb.db.scope import Selection

_KEPT = 12  # selections, for each kind of sum

Senseless = tuple[str, str, str]  # lemma, part of speech and reason
Sums = tuple[Counter[Any], ...]
_Known = dict[frozenset[int], Sums]  # by their results, and the last used last
_remembered: WeakKeyDictionary[Engine, dict[object, _Known]] = WeakKeyDictionary()
_concepts: WeakKeyDictionary[Engine, dict[int, tuple[int, str, str]]] = WeakKeyDictionary()


def forget() -> None:
    _remembered.clear()
    _concepts.clear()


def remembered(selection: Selection, add_up: Callable[[Selection], Sums]) -> Sums:
    """While a run stores results, only those that are new since the last question are read."""
    if selection.word_conditions(words.c):
        return add_up(selection)
    kinds = _remembered.setdefault(selection.connection.engine, {})
    known, ids = kinds.get(add_up, {}), frozenset(selection.result_ids)
    done = max(filter(ids.issuperset, known), key=len, default=None)
    if done is None:
        sums = add_up(selection)
    elif done == ids:
        sums = known[done]
    else:
        sums = tuple(each.copy() for each in known[done])
        for each, more in zip(sums, add_up(selection.among(sorted(ids - done))), strict=True):
            each.update(more)
    # Replaced and never changed, since other threads are reading.
    others = [each for each in known.items() if each[0] != ids]
    kinds[add_up] = dict([*others, (ids, sums)][-_KEPT:])
    return tuple(each.copy() for each in sums)


def _overruled(selection: Selection) -> ColumnElement[bool]:
    x = decisions.c
    places = select(x.result_id, x.start_char).where(selection.has_result(x.result_id))
    return tuple_(words.c.result_id, words.c.start_char).in_(places)


def _decided(selection: Selection) -> ColumnElement[bool]:
    s = standing_decisions.c
    return selection.has_result(s.result_id) & s.reason.is_distinct_from(COVERED)


def _senses(selection: Selection, c: Any, chosen: ColumnElement[bool]) -> Sums:
    doubt = func.sum(1 - func.coalesce(c.confidence, 0.5))
    query = select(c.sense_id, func.count(), doubt).where(
        chosen, selection.unindexed(c.sense_id).is_not(None), *selection.word_conditions(c)
    )
    return _by_sense(selection, query.group_by(c.sense_id))


def _by_sense(selection: Selection, query: Any) -> Sums:
    rows = selection.connection.execute(query).all()
    return Counter({id: int(n) for id, n, _ in rows}), Counter({id: d for id, _, d in rows})


def _said_senses(selection: Selection) -> Sums:
    if selection.word_conditions(words.c):
        return _senses(selection, words.c, selection.has_result(words.c.result_id))
    c = sense_counts.c
    query = select(c.sense_id, func.sum(c["count"]), func.sum(c.doubt)).group_by(c.sense_id)
    return _by_sense(selection, query.where(selection.has_result(c.result_id)))


def undecided_senses(selection: Selection) -> Sums:
    """By sense: the words that still have it from the method, and their 1 less the confidence."""
    sums = remembered(selection, _said_senses)
    if not selection.scope.uncorrected:
        lost = _senses(selection, words.c, _overruled(selection))
        for each, less in zip(sums, lost, strict=True):
            each.subtract(less)
    return sums


def senses(selection: Selection) -> Counter[int]:
    """The occurrences of each; some may be zero."""
    found, _ = undecided_senses(selection)
    if not selection.scope.uncorrected:
        found.update(_senses(selection, standing_decisions.c, _decided(selection))[0])
    return found


def concepts(selection: Selection, supersenses: bool, pos: str | None) -> Counter[Any]:
    """The occurrences by synset id, or by supersense."""
    connection, s, counts = selection.connection, schema.senses.c, senses(selection)
    known = _concepts.setdefault(connection.engine, {})
    if new := [id for id in counts if id not in known]:
        query = select(s.id, s.synset_id, s.supersense, s.pos).where(among(connection, s.id, new))
        rows = connection.execute(query).all()
        known.update({id: (synset, intern(name), its) for id, synset, name, its in rows})
    found: Counter[Any] = Counter()
    for id, n in counts.items():
        synset, supersense, its_pos = known[id]
        if n and pos in (None, its_pos):
            concept = supersense if supersenses else synset
            found[concept] = found.get(concept, 0) + n
    return found


def _senseless(selection: Selection, c: Any, *chosen: ColumnElement[bool]) -> Counter[Senseless]:
    keys = c.lemma, c.pos, c.reason
    query = select(func.count(), *keys).where(*chosen, *selection.word_conditions(c))
    rows = selection.connection.execute(query.group_by(*keys)).all()
    return Counter({(lemma, pos, reason): n for n, lemma, pos, reason in rows})


def _said_senseless(selection: Selection) -> Sums:
    w = words.c
    return (_senseless(selection, w, w.sense_id.is_(None), selection.has_result(w.result_id)),)


def undecided_senseless(selection: Selection) -> Counter[Senseless]:
    """The words that the method gave no sense, and that no person or rule has decided since."""
    (found,) = remembered(selection, _said_senseless)
    if not selection.scope.uncorrected:
        without = selection.unindexed(words.c.sense_id).is_(None)
        found.subtract(_senseless(selection, words.c, without, _overruled(selection)))
    return found


def senseless(selection: Selection) -> Counter[Senseless]:
    found, s = undecided_senseless(selection), standing_decisions.c
    if not selection.scope.uncorrected:
        found.update(_senseless(selection, s, s.sense_id.is_(None), _decided(selection)))
    return found


def commonest(counts: Counter[Any], most: int) -> list[Any]:
    """In no order, and with all that tie for the last place."""
    least = max(min(nlargest(most, counts.values()), default=1), 1)
    return [key for key, n in counts.items() if n >= least]
