"""Why a word got its sense. The evidence is worked out again when asked for, not stored."""

import numpy as np

from wsddb.db.senses import lemma_spelling
from wsddb.db.words import WordRow
from wsddb.documents import Document
from wsddb.errors import InputError
from wsddb.methods.protocol import Evidence
from wsddb.records import Candidate, Explanation
from wsddb.reports.picture import dag_picture
from wsddb.reports.words import Describer
from wsddb.runs.models import Models
from wsddb.settings import Method
from wsddb.text.parts import parts


def pick_word(rows: list[WordRow], word: str | int) -> WordRow:
    """The first word with this spelling or lemma, or the one at this offset."""
    for row in rows:
        if isinstance(word, int):
            if row.start_char <= word < row.end_char:
                return row
        elif lemma_spelling(word) in {row.lemma, lemma_spelling(row.text)}:
            return row
    listed = ", ".join(row.text for row in rows[:12]) or "none"
    raise InputError(f"'{word}' is not among the text's content words ({listed}).")


def explain(models: Models, method: Method, document: Document, row: WordRow) -> Explanation:
    part = next(each for each in parts(document) if row.start_char < each.offset + len(each.text))
    analysis = models.analyser.analyse([part])
    found = np.flatnonzero(analysis.words.start == row.start_char - part.offset)
    if not len(found):
        raise InputError(
            "This release reads that text differently. Run it again, and explain that run."
        )
    word = int(found[0])
    evidence = Evidence()
    if analysis.words.entry[word] >= 0:
        evidence = models.scorer(method).explain(analysis, word)
    tokens = analysis.tokens
    sentence = tokens.sentence == analysis.sentence[word]
    scores = row.ranked() | {sense: 0 for sense in evidence.by_sense if sense not in row.ranked()}
    with models.store.reading() as connection:
        describer = Describer(connection)
        describer.learn([*scores, *(arc.parent.sense for arc in evidence.arcs)])
        (described,) = describer.describe([document.name], [row])
    facts = describer.facts
    candidates = [
        Candidate(
            rank,
            facts[id].name,
            score,
            facts[id].key,
            facts[id].gloss,
            evidence.by_sense.get(id, ""),
        )
        for rank, (id, score) in enumerate(scores.items(), 1)
    ]
    names = {id: each.name for id, each in facts.items()}
    picture = dag_picture(evidence.arcs, names, row.sense_id) if evidence.arcs else None
    text = part.text[tokens.start[sentence][0] : tokens.end[sentence][-1]]
    return Explanation(method.name, described, text, candidates, picture)
