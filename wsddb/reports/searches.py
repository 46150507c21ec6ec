"""Counts, concordances and comparisons."""

import re
from collections.abc import Iterator
from math import log, log2

from sqlalchemy import Connection, Select, select

from wsddb.db import schema, searches, senses
from wsddb.db.dialects import Query, among
from wsddb.db.scope import Selection
from wsddb.db.senses import SenseFacts
from wsddb.db.store import Store
from wsddb.errors import InputError
from wsddb.progress import Progress
from wsddb.records import KeyConcept, Line, Scope, SenseCount

_CONTEXT = 50  # characters on each side of a concordance line
_WHITE_SPACE = re.compile(r"\s+")


def senses_of_word(
    store: Store, connection: Connection, word: str, stored: Selection | None = None
) -> list[SenseFacts]:
    """The senses of a lemma or, failing that, of the lemmas that the word is a form of.

    "men" and "found" are lemmas too; among `stored` words they count as such only if they occur.
    """
    found = senses.senses_of_lemmas(connection, [senses.lemma_spelling(word)])
    if not found or (stored and not searches.lemma_occurs(stored, found[0].lemma)):
        from wsddb.methods.models import Models  # NumPy, which most searches can do without
        from wsddb.text.spelling import lemma_form

        morphology = Models.current(store).morphology
        entries = {each.entry for each in morphology.readings(lemma_form(word))}
        ids = [
            id
            for entry in entries
            for id in range(*morphology.lexicon.first_sense[entry : entry + 2])
        ]
        found = list(senses.facts_by_id(connection, ids).values())
    if not found:
        raise InputError(f"WordNet has no word '{word}'. Check the spelling.")
    return found


def look_up(store: Store, connection: Connection, word: str) -> list[SenseFacts]:
    if not senses.names_a_sense(word):
        return senses_of_word(store, connection, word)
    named = senses.resolve(connection, word)
    members = senses.senses_of_synsets(connection, [named.synset])
    return [each for each in members if named.sense in {None, each.id}]


def wanted_senses(
    store: Store, selection: Selection, name: str, synonyms: bool, kinds: bool, progress: Progress
) -> Select[int]:
    """The senses that a word, a sense's name or a supersense stands for."""
    s, connection = schema.senses.c, selection.connection
    if re.fullmatch(r"(noun|verb|adj|adv)\.[A-Za-z]+", name):
        members = select(s.id).where(s.supersense == name)
        if connection.scalar(members.limit(1)) is None:
            raise InputError(
                f"WordNet has no supersense '{name}'. They are named as in noun.animal."
            )
        return members
    if not senses.names_a_sense(name):
        found = senses_of_word(store, connection, name, None if synonyms or kinds else selection)
        if (synonyms or kinds) and len(found) > 1:
            raise InputError(
                f"'{name}' has {len(found)} senses. Name one, such as {found[0].name} "
                f"({found[0].gloss}); to see them all, run: wsddb lookup {found[0].lemma}"
            )
        if not (synonyms or kinds):
            return select(s.id).where(among(connection, s.id, [each.id for each in found]))
        name = found[0].key
    named = senses.resolve(connection, name)
    if kinds:
        return senses.kinds_of(named.synset)
    if synonyms or named.sense is None:
        return senses.synonyms_of(named.synset)
    words = senses.senses_of_synsets(connection, [named.synset])
    # Listings name a synset after its first word, which need not be the one in the text.
    if words[0].synset == name and (others := [w.lemma for w in words if w.id != named.sense]):
        progress.note(
            f"Only the word itself is counted. For {', '.join(others)} too, add --synonyms."
        )
    return select(s.id).where(s.id == named.sense)


def sense_counts(connection: Connection, query: Query) -> Iterator[SenseCount]:
    for group, sense, count, total, *rest in searches.stream(connection, query):
        yield SenseCount(group, sense, int(count), round(int(count) / int(total), 4), *rest)


def lines(connection: Connection, query: Query) -> Iterator[Line]:
    for document, start, end, confidence, sense, corpus, run, sentence, offset in searches.stream(
        connection, query
    ):
        low, high = start - offset, end - offset
        left, text, right = (
            _WHITE_SPACE.sub(" ", each)
            for each in (
                sentence[max(low - 2 * _CONTEXT, 0) : low],
                sentence[low:high],
                sentence[high : high + 2 * _CONTEXT],
            )
        )
        yield Line(
            document,
            start,
            left[-_CONTEXT:],
            text,
            right[:_CONTEXT],
            sense,
            confidence,
            corpus,
            run,
        )


def key_concepts(
    connection: Connection, focus: Scope, reference: Scope, supersenses: bool, limit: int | None
) -> list[KeyConcept]:
    """The concepts that are commoner in the focus, by Dunning's log-likelihood."""
    ours, theirs = (
        searches.count_concepts(Selection(connection, each), supersenses=supersenses)
        for each in (focus, reference)
    )
    if not ours or not theirs:
        side = "second" if ours else "first"
        raise InputError(f"The {side} of the two has no stored senses. See: wsddb list documents")
    size, other_size = sum(ours.values()), sum(theirs.values())
    scored = [
        (round(_log_likelihood(count, theirs.get(concept, 0), size, other_size), 2), concept)
        for concept, count in ours.items()
        if count * other_size > theirs.get(concept, 0) * size
    ]
    scored = sorted(scored, key=lambda each: (-each[0], each[1]))[:limit]
    members = [] if supersenses else senses.senses_of_synsets(connection, (c for _, c in scored))
    described = {each.synset_id: (each.synset, each.gloss) for each in members}
    concepts = []
    for likelihood, concept in scored:
        name, gloss = described.get(concept, (concept, None))
        count, other = ours[concept], theirs.get(concept, 0)
        ratio = log2((count / size) / ((other or 0.5) / other_size))
        concepts.append(KeyConcept(name, count, other, round(ratio, 2), likelihood, gloss))
    return concepts


def _log_likelihood(count: int, other: int, size: int, other_size: int) -> float:
    """2 Σ observed × ln(observed / expected): 10 of 100 against 0 of 100 gives 20 ln 2 = 13.86."""
    rate = (count + other) / (size + other_size)
    return 2 * sum(
        n * log(n / (rate * total)) for n, total in ((count, size), (other, other_size)) if n
    )
