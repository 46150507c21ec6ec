"""Learning from SemCor's names and WordNet's which words make a name a person's."""

from collections import Counter
from collections.abc import Iterator
from math import log

import numpy as np

from wsddb.analysis.names import TITLES, NameEvidence
from wsddb.documents import PROPER_NOUN, Document
from wsddb.text.spelling import plain
from wsddb.wordnet.contents import WordNetContents

_PLACES_AND_TIMES = {"noun.location", "noun.object", "noun.time"}


def learn_names(wordnet: WordNetContents, documents: list[Document]) -> NameEvidence:
    firsts: Counter[tuple[str, bool]] = Counter()
    lasts: Counter[tuple[str, bool]] = Counter()
    for written, person in _names(wordnet, documents):
        words = [plain(word) for word in written.split() if word[0].isupper()]
        while person and len(words) > 1 and words[0] in TITLES:
            del words[0]
        if len(words) > 1:
            firsts[words[0], person] += 1
        if words and written.split()[-1][0].isupper():
            lasts[words[-1], person] += 1
    known = sorted({word for word, _ in firsts + lasts})
    as_first, as_last = (
        np.array(
            [log((counts[w, True] + 0.5) / (counts[w, False] + 0.5)) for w in known], np.float32
        )
        for counts in (firsts, lasts)
    )
    # A lone "John" is seldom the king, but "Sydney" is the city and "Jesus" is Jesus.
    columns = (wordnet.senses[name] for name in ("spelling", "number", "supersense", "tag_count"))
    famous = {
        written.lower()
        for written, number, supersense, count in zip(*columns, strict=True)
        if written[0].isupper() and (count or (number == 1 and supersense in _PLACES_AND_TIMES))
    }
    forename = (as_first > 0) & np.array([word not in famous for word in known], bool)
    return NameEvidence(known, as_first, as_last, forename)


def _names(wordnet: WordNetContents, documents: list[Document]) -> Iterator[tuple[str, bool]]:
    """Each name with whether it is a person's, once for each synset or document that has it."""
    columns = (wordnet.senses[name] for name in ("spelling", "synset_id", "supersense", "pos"))
    for written, synset, supersense, pos in zip(*columns, strict=True):
        if pos == "n" and written[0].isupper():
            yield (
                written.replace("_", " "),
                bool(wordnet.instance[synset]) and supersense == "noun.person",
            )
    for document in documents:
        tokens = document.annotation.tokens if document.annotation else ()
        yield from {
            (document.text[token.start : token.end], token.keys[0].startswith("person%"))
            for token in tokens
            if token.pos == PROPER_NOUN and token.keys
        }
