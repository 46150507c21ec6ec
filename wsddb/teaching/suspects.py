"""The words that probably hold the most errors."""

from collections import defaultdict
from heapq import nsmallest
from math import log10
from statistics import fmean

import orjson

from wsddb.db import doubts, senses
from wsddb.db.doubts import Tally
from wsddb.db.scope import Selection
from wsddb.records import Suspect

# Their senses are fine shades of grammar, which no study turns on.
_LIGHT_VERBS = frozenset(["be", "have", "do"])
_WITHOUT_SENSE = {"unknown": 0.5, "name": 0.15}  # the share that a researcher might want otherwise
# A word a hundred times commoner than usual is the corpus's own term. Then the method's confidence
# means little, since it learned from general text, and this share may be wrong in spite of it.
_TERM_OF_ART = 0.6
_RANKINGS_READ = 30


def suspects(selection: Selection, limit: int) -> list[Suspect]:
    by_word: dict[tuple[str, str, str | None], list[Tally]] = defaultdict(list)
    weighed = 10 * limit + 500
    tallies, total = doubts.tallies(selection, 2 * weighed)
    for each in tallies:
        if each.pos == "v" and each.lemma in _LIGHT_VERBS:
            total -= each.occurrences * isinstance(each.label, int)
        else:
            by_word[
                each.lemma, each.pos, each.label if isinstance(each.label, str) else None
            ].append(each)
    sizes = {word: sum(each.occurrences for each in found) for word, found in by_word.items()}
    common = nsmallest(weighed, sizes, key=lambda word: (-sizes[word], word[:2]))
    general, general_total = doubts.general_counts(selection, [word[0] for word in common])

    def suspect(word: tuple[str, str, str | None], poor_fit: float) -> Suspect:
        (lemma, pos, reason), size = word, sizes[word]
        if reason:
            return Suspect(
                lemma, pos, size, round(size * _WITHOUT_SENSE[reason]), 0, 0, None, reason, None
            )
        uses, count = general[lemma, pos]
        doubt = sum(each.doubt for each in by_word[word]) / size
        commoner = (size / total) / ((uses + 1) / general_total)
        special = min(max(log10(commoner) / 2, 0), 1) * (
            _TERM_OF_ART if count > 1 else _TERM_OF_ART / 4
        )
        errors = size * (1 - (1 - doubt) * (1 - poor_fit) * (1 - special))
        return Suspect(
            lemma,
            pos,
            size,
            round(errors),
            round(doubt, 2),
            round(poor_fit, 2),
            round(commoner, 1),
            None,
            None,
        )

    def rank(each: Suspect) -> tuple[int, int, str]:
        return -each.likely_errors, -each.occurrences, each.word

    likeliest = sorted(common, key=lambda word: rank(suspect(word, 0)))[: limit + limit // 2 + 5]
    usual = {
        word: max(by_word[word], key=lambda each: each.occurrences).label for word in likeliest
    }
    ids = [id for id in usual.values() if isinstance(id, int)]
    facts = senses.facts_by_id(selection.connection, ids)
    rankings = doubts.some_rankings(selection, ids, _RANKINGS_READ)
    listed = []
    for word in likeliest:
        if isinstance(id := usual[word], str):
            listed.append(suspect(word, 0))
        else:
            found = suspect(word, _poor_fit(rankings[id]))
            listed.append(found._replace(sense=facts[id].name, gloss=facts[id].gloss))
    return sorted(listed, key=rank)[:limit]


def _poor_fit(rankings: list[str]) -> float:
    """What `compact` leaves for a name, no sense, or an unlisted one. Others leave none."""
    return fmean([max(1 - sum(orjson.loads(each).values()), 0) for each in rankings] or [0])
