"""The analysis, on the tiny lexicon and on random text."""

import random

import pytest
from conftest import rows, run_texts

import wsddb

pytestmark = pytest.mark.mostly_python


def lemmas(db, text):
    return [
        f"{w.lemma}.{w.pos}" if w.sense_key else f"{w.text}:{w.reason}"
        for w in db.disambiguate(text, "first")
    ]


CASES = {
    "We saw a saw.": "see.v saw.n",
    "The plant has green leaves.": "plant.n have.v green.a leaf.n",
    "The dog has seen the workers.": "dog.n see.v worker.n",
    "The worker’s dog isn’t in the café.": "worker.n dog.n be.v cafe.n",
    "He has hot dogs and a hot-dog.": "have.v hot_dog.n hot_dog.n",
    "The river is hot. Dog money is green.": "river.n be.v hot.a dog.n money.n be.v green.a",
    "He gave the money up.": "give_up.v money.n",
    "We saw a build-\r\ning and a ri\xadver and a cafe\u0301.": "see.v building.n river.n cafe.n",
    "We saw a ﬂora—a dog/cat.": "see.v flora.n dog.n cat.n",
    "We saw https://dog.org/cat, river@bank.com, @dog.": "see.v",
    "We saw a #GreenDog &amp; a<br />build- ing.": "see.v green.a dog.n building.n",
    "We saw a \x1b[32mdog\x1b[0m.": "see.v dog.n",
    "We saw a florp.": "see.v florp:unknown",
    "Mr. Baker saw Paris.": "Mr. Baker:name see.v paris.n",
}


def test_words_get_their_lemmas(db):
    assert {text: " ".join(lemmas(db, text)) for text in CASES} == CASES


def test_sentences_and_paragraphs(db):
    text = (
        "THE RIVER\r\n\r\nMr. Smith saw a\r\ndog. “We saw no. 5!” he said. A "
        "cat?\r\n\r\n- a dog\r\n- a cat"
    )
    run_texts(db, a=text)
    assert rows(db, "SELECT number, paragraph, text FROM sentences ORDER BY 1") == [
        (1, 1, "THE RIVER"),
        (2, 2, "Mr. Smith saw a\r\ndog."),
        (3, 2, "“We saw no. 5!” he said."),
        (4, 2, "A cat?"),
        (5, 3, "- a dog"),
        (6, 3, "- a cat"),
    ]


PIECES = [
    *(
        "the dog bank Bank PLANT hot gave up saw Mr. Baker Paris n't 's ’s can't café ﬂora "
        "U.S. 3.5 a@b.org"
    ).split(),
    *" " * 25,
    *".,;!?-—'\"“”()_*/&%\n\r\t\xa0\xad\u200b\u0301\u2028\ufeff\x00\x1b🙂İß中𝒹",
    "\n\n",
    "\r\n",
    "-\n",
]


def random_texts(seed, count, longest):
    chance = random.Random(seed)
    return {
        f"t{n}": "".join(chance.choices(PIECES, k=chance.randint(0, longest))) for n in range(count)
    }


@pytest.mark.parametrize(
    "method", ["first", "graph", "lesk", "ranker", wsddb.Lesk(window=3, filter=False)], ids=str
)
def test_every_stored_span_is_its_slice_of_the_stored_text(db, method):
    texts = random_texts(1, 400, 60)
    run = run_texts(db, method, **texts)
    stored = dict(rows(db, "SELECT document, text FROM document_texts"))
    assert stored == {name: text.replace("\0", "\ufffd") for name, text in texts.items()}
    reached = {}
    for word in db.words(run):
        assert stored[word.document][word.start : word.end] == word.text != ""
        assert word.start >= reached.get(word.document, 0)
        assert (word.sense_key is None) == (word.reason is not None)
        reached[word.document] = word.end
    assert len(reached) > 200
    sql = """SELECT count(*) FROM sense_assignments a JOIN document_texts t USING (document_id)
        WHERE substr(t.text, start_char + 1, end_char - start_char) <> a.text
           OR substr(sentence, start_char - sentence_start + 1, end_char - start_char) <> a.text"""
    assert rows(db, sql) == [(0,)]


@pytest.mark.parametrize("method", ["graph", "lesk", "ranker"])
def test_a_texts_senses_do_not_depend_on_its_company(db, method):
    texts = random_texts(2, 80, 25)
    together = [word[1:] for word in db.words(run_texts(db, method, **texts))]
    alone = [word[1:] for text in texts.values() for word in db.disambiguate(text, method)]
    assert [each[:9] for each in together] == [each[:9] for each in alone]


def test_cutting_a_long_text_into_parts_changes_nothing(db, monkeypatch):
    text = "The bank gave a loan. We saw a hot dog.\n\n" * 40
    whole = db.disambiguate(text, "lesk")
    monkeypatch.setattr(wsddb.Method, "part_characters", 200)
    assert db.disambiguate(text, "lesk") == whole
    assert whole[-1].sentence_number == 80


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", 0),
        (" \n", 0),
        ("dog\0cat", 2),
        ("a" * 1_000_000, 0),
        ("the dog " * 125_000, 125_000),
        ("a-" * 300_000, 0),
        ("a." * 300_000, 0),
        ("x@" * 300_000, 0),
        ("' " * 300_000, 0),
    ],
    ids=[
        "empty",
        "blank",
        "nul",
        "one token",
        "no sentence end",
        "hyphens",
        "stops",
        "ats",
        "quotes",
    ],
)
def test_extreme_texts_are_stored(db, text, words):
    run = run_texts(db, "ranker", a=text)
    assert (run.status, run.words) == ("finished", words)


def test_text_that_is_not_english_is_flagged(db, notes):
    run = run_texts(
        db,
        english="The bank gave a loan. " * 5,
        finnish="Kissa istui joen rannalla ja katseli hiljaa ohi uivia kaloja.",
    )
    assert run.not_english == 1
    assert {each.name: each.english for each in db.documents()} == {
        "english": True,
        "finnish": False,
    }
    assert "Warning: not English, so the senses mean little: finnish." in notes.notes
