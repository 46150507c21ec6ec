"""Why a word got its sense. The evidence is worked out again when asked for, not stored."""

from collections.abc import Iterator

from sqlalchemy import Connection

from wsddb.db import corrections, rules
from wsddb.db.senses import lemma_spelling
from wsddb.db.store import Store
from wsddb.db.words import WordRow
from wsddb.documents import Document
from wsddb.errors import InputError
from wsddb.formats.files import checked
from wsddb.methods.models import Models
from wsddb.methods.protocol import Evidence
from wsddb.records import Candidate, Explanation
from wsddb.reports.picture import dag_picture
from wsddb.reports.word_rows import Describer
from wsddb.runs.pipeline import Pipeline
from wsddb.settings import Method
from wsddb.teaching.listing import in_words
from wsddb.text.parts import parts


def explain_text(models: Models, method: Method, text: str, word: str | int) -> Explanation:
    document = checked(Document("text", text))
    outcomes = list(Pipeline(models, method).process([(0, document)]))
    row = _pick_word([WordRow(*each) for outcome in outcomes for each in outcome.words()], word)
    sentences = (each for outcome in outcomes for each in outcome.sentences())
    sentence = next((at, text) for _, number, _, at, text in sentences if number == row.sentence)
    evidence = weighed(models, method, document, row)
    return explained(models.store, method.name, document.name, row, sentence, evidence)


def _pick_word(rows: list[WordRow], word: str | int) -> WordRow:
    """The first word with this spelling or lemma, or the one at this offset."""
    for row in rows:
        if isinstance(word, int):
            if row.start_char <= word < row.end_char:
                return row
        elif lemma_spelling(word) in {row.lemma, lemma_spelling(row.text)}:
            return row
    listed = ", ".join(row.text for row in rows[:12]) or "none"
    raise InputError(f"'{word}' is not among the text's content words ({listed}).")


def weighed(models: Models, method: Method | None, document: Document, row: WordRow) -> Evidence:
    """There is a `method` if these models gave the row. Others have no evidence for it."""
    if method is None:
        return Evidence(remark="Other models gave these scores. For evidence, run the text again.")
    if not row.ranking and row.decided_by != "method":
        return Evidence()
    cut = parts(document, method.part_characters)
    part = next(each for each in cut if row.start_char < each.offset + len(each.text))
    return models.disambiguator(method).explain(part, row.start_char - part.offset)


def explained(
    store: Store,
    method: str,
    document: str,
    row: WordRow,
    sentence: tuple[int, str],
    evidence: Evidence | None,
) -> Explanation:
    """The `sentence` comes with its offset."""
    evidence, (offset, text) = evidence or Evidence(), sentence
    scores = row.ranked() | {sense: 0 for sense in evidence.by_sense if sense not in row.ranked()}
    with store.reading() as connection:
        describer = Describer(connection)
        describer.learn([*scores, *(arc.parent.sense for arc in evidence.arcs)])
        (described,) = describer.describe(document, [row])
        remarks = [*_overruling(connection, row), *filter(None, [evidence.remark])]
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
    picture = dag_picture(evidence.arcs, names, next(iter(scores))) if evidence.arcs else None
    return Explanation(
        method, described, text, candidates, picture, remarks, max(row.start_char - offset, 0)
    )


def _overruling(connection: Connection, row: WordRow) -> Iterator[str]:
    if row.rule_id is not None:
        rule = rules.find_rule(connection, row.rule_id)
        yield f"Decided by {rule.owner}'s rule {rule.id}: {in_words(connection, rule)}."
    elif row.decided_by == "correction":
        author, note = corrections.standing_at(connection, row.result_id, row.start_char)
        yield f"Decided by {author}'s correction{f': {note}' if note else '.'}"
