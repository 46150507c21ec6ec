"""Counts, concordances, collocates and keyness, on texts small enough to count on paper."""

import csv
import io
import json
import random
from collections import Counter
from math import log, log2

import pytest
from conftest import command, run_texts

from wsddb import Document, InputError, Scope, Section
from wsddb.counting import token_starts
from wsddb.filters import number_in
from wsddb.reports.screens import concordance_lines


def sectioned(name, parts, metadata=None):
    """Each part is its text, and its sections by key."""
    text, sections = "", []
    for piece, keys in parts:
        sections += [Section(*each, len(text), len(text) + len(piece)) for each in keys.items()]
        text += piece + "\n\n"
    return Document(name, text, metadata, sections=sections)


LETTERS = [  # of 10, 5, 5 and 5 tokens
    ("The dog has a loan. The dog has a cat.", "Ann", "1899", "1899-12-30"),
    ("The hound has a leaf.", "Ann", "1905", "1905-01-02"),
    ("The worker has the money.", "Bo", "1909", "1905-01-20"),
    ("The cat has a blorp.", "Cy", "unknown", "1905-04-01"),
]
PLAY = [  # of 2, 5, 5, 10 and 5 tokens
    ("A dog.", {}),
    ("The dog has a cat.", {"chapter": "Prologue", "speaker": "Iago"}),
    ("The cat has a leaf.", {"chapter": "CHAPTER IX.", "speaker": "Emilia"}),
    ("We saw Mr. Smith there. We saw a hot dog.", {"chapter": "CHAPTER X.", "speaker": "Iago"}),
    ("We saw Jones in Paris.", {"chapter": "Epilogue"}),
]
SHELF, STAGE = Scope(corpus="shelf"), Scope(corpus="stage")


def stock(db):
    letters = [
        Document(f"letter{n}", text, dict(zip(("author", "year", "date"), rest, strict=True)))
        for n, (text, *rest) in zip((1, 2, 10, 11), LETTERS, strict=True)
    ]
    db.run(letters, "first", corpus="shelf")
    db.run(sectioned("play", PLAY), "first", corpus="stage")


def totals(db, word, scope, **options):
    return [
        (e.group, e.occurrences, e.tokens) for e in db.senses(word, scope, total=True, **options)
    ]


def texts(lines):
    return " ".join(line.text for line in lines)


def test_a_count_has_its_rate_interval_and_dispersion(shared):
    (dog,) = shared.senses("dog", SHELF)
    assert dog[:5] == (None, "dog.n.01", 2, 1, 1)
    assert (dog.tokens, dog.per_million, dog.units, dog.dp) == (25, 80_000, 4, 0.6)
    assert 0 < dog.low < 80_000 < dog.high


def test_within_one_document_dispersion_is_over_ten_parts(shared):
    (dog,) = shared.senses("dog", Scope(document="letter1"))
    assert (dog.units, dog.dp) == (1, 0.8)
    assert [e.position for e in shared.dispersion("dog", Scope(document="letter1"))] == [2, 7]


def test_a_total_gives_every_group_a_row(shared):
    counts = list(shared.senses("animal.n.01", SHELF, kinds=True, by="author", total=True))
    assert [(e.group, e.occurrences, e.tokens, e.documents) for e in counts] == [
        ("Ann", 4, 15, 2),
        ("Bo", 0, 5, 0),
        ("Cy", 1, 5, 1),
    ]
    assert counts[1].low == 0 < counts[1].high


def test_several_words_are_counted_together_or_each_by_itself(shared):
    assert totals(shared, ["dog", "cat", "dog.n.01"], SHELF) == [(None, 4, 25)]
    each = shared.senses(["loan", "cat"], SHELF, each=True)
    assert [(e.sense, e.occurrences) for e in each] == [("loan", 1), ("cat", 2)]


@pytest.mark.parametrize(
    ("scope", "by", "expected"),
    [
        (SHELF, "document", [("letter1", 1, 10), ("letter2", 0, 5), ("letter10", 0, 5),
                             ("letter11", 1, 5)]),
        (SHELF, "year:decade", [("1890s", 1, 10), ("1900s", 0, 10), (None, 1, 5)]),
        (SHELF, "year:50", [("1850–1899", 1, 10), ("1900–1949", 0, 10), (None, 1, 5)]),
        (SHELF, "date:month", [("1899-12", 1, 10), ("1905-01", 0, 10), ("1905-04", 1, 5)]),
        (SHELF, "date:quarter", [("1899-Q4", 1, 10), ("1905-Q1", 0, 10), ("1905-Q2", 1, 5)]),
        (SHELF, ["author", "date:year"], [("Ann / 1899", 1, 10), ("Ann / 1905", 0, 5),
                                          ("Bo / 1905", 0, 5), ("Cy / 1905", 1, 5)]),
        (STAGE, "chapter", [("Prologue", 1, 5), ("CHAPTER IX.", 1, 5), ("CHAPTER X.", 0, 10),
                            ("Epilogue", 0, 5), (None, 0, 2)]),
        (STAGE, "chapter:10", [("0–9", 1, 5), ("10–19", 0, 10), (None, 1, 12)]),
        (Scope(), "speaker", [("Iago", 1, 15), ("Emilia", 1, 5), (None, 2, 32)]),
        (Scope(where=["speaker=iago"]), "chapter", [("Prologue", 1, 5), ("CHAPTER X.", 0, 10)]),
        (Scope(), "corpus", [("shelf", 2, 25), ("stage", 2, 27)]),
    ],
)  # fmt: skip
def test_groups_and_the_lines_behind_them(shared, scope, by, expected):
    assert totals(shared, "cat", scope, by=by) == expected
    for group, occurrences, _ in expected:
        assert shared.find("cat", scope, by=by, group=group).total == occurrences


@pytest.mark.parametrize(
    ("where", "tokens"),
    [
        (["year>=1900"], 10),
        (["year>999", "year<1905"], 10),
        (["year=1905.0"], 5),
        (["AUTHOR=ann|CY"], 20),
        ({"author": ["Bo", "Cy"]}, 10),
        (["author!=Ann"], 37),
        (["date<=1905-01"], 20),
        (["date<=1905"], 25),
        (["chapter>=10"], 10),
        (["speaker!=Iago"], 37),
        (["speaker=Iago", "chapter!=prologue"], 10),
    ],
)
def test_conditions(shared, where, tokens):
    assert totals(shared, None, Scope(where=where))[0][2] == tokens


def test_the_keys_and_values_to_choose_from(shared):
    assert list(shared.facets("stage")) == ["chapter", "speaker"]
    assert shared.facets()["year"] == ["1899", "1905", "1909", "unknown"]


@pytest.mark.parametrize(
    ("value", "number"),
    [("Chapter 12", 12), ("CHAPTER XLIV. In 1851", 44), ("IX.", 9), ("I saw", None), ("ill", None)],
)
def test_the_number_in_a_name(value, number):
    assert number_in(value) == number


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda db: db.senses("dog", Scope(where=["author=Al"])), "'author' has: Ann, Bo, Cy"),
        (lambda db: db.senses("dog", SHELF, by="chapter"), r"\(there is: author, date, year\)"),
        (lambda db: db.senses("dog", by="year:0"), "at least 1"),
        (lambda db: db.senses([]), "Name a word"),
        (lambda db: db.find("dogg"), "Check the spelling"),
        (lambda db: db.find("a\0b"), "printable"),
        (lambda db: db.find("dog", sort="up"), "Choose: text, left"),
        (lambda db: db.find("dog", offset=-1), "offset must be from 0"),
        (lambda db: db.find("dog", by="author", group="Al"), "They begin: Ann, Bo"),
        (lambda db: db.collocates("dog", pos="noun"), "n, v, a or r"),
        (lambda db: db.keyness(SHELF, STAGE, rest=True), "must be part of it"),
        (lambda db: db.keyness(Scope()), "reference has no analysed text"),
    ],
)
def test_a_bad_question_says_what_would_do(shared, ask, message):
    with pytest.raises(InputError, match=message):
        ask(shared)


@pytest.mark.parametrize("by", [None, "author", "chapter"])
def test_a_limit_gives_the_first_rows_of_the_whole(shared, by):
    assert list(shared.senses(by=by, limit=3)) == list(shared.senses(by=by))[:3]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("blorp", "blorp"),
        ("Smith", "Mr. Smith"),
        ("jones", "Jones"),
        ("Jonës", "Jones"),
        ("*.name", "Mr. Smith Jones"),
        ("b*.none", "blorp"),
        ("l*", "loan leaf leaf"),
        ("ho???", "hound"),
        ("*_dog", "hot dog"),
        ("saw.n", ""),
        (["money", "loan"], "loan money"),
    ],
)
def test_names_unknown_words_and_patterns_are_found(shared, name, expected):
    assert texts(shared.find(name)) == expected
    assert sum(each.occurrences for each in shared.senses(name)) == shared.find(name).total


def test_a_row_of_a_name_leads_to_its_lines(shared):
    (row,) = shared.senses("Smith")
    (line,) = shared.find(row.sense)
    assert (row.sense, line.sense, line.gloss) == ("mr._smith.name", "name", "(name)")
    assert json.loads(line.metadata) == {"chapter": "CHAPTER X.", "speaker": "Iago"}


def test_lines_are_sorted_paged_and_cut_between_words(shared):
    def nearest(**options):
        return [(e.left + "_" + e.right) for e in shared.find("have", SHELF, **options)]

    assert nearest(sort="left", width=6) == [
        "cat _ a",
        "dog _ a",
        "dog _ a",
        "hound _ a",
        "_ the",
    ]
    assert nearest(sort="right", offset=1, limit=2) == ["The dog _ a cat.", "The hound _ a leaf."]
    assert nearest(offset=4) == ["The cat _ a blorp."]
    assert shared.find("have", SHELF, offset=1, limit=2).total == 5


def test_near_is_within_a_window_in_the_sentence(shared):
    assert [e.start for e in shared.find("dog", SHELF, near="cat")] == [24]
    assert shared.find("dog", SHELF, near="cat", window=2).total == 0
    assert shared.find("dog", SHELF, near=["cat", "noun.possession"], window=None).total == 2
    assert shared.find("dog", SHELF, near="dog", window=None).total == 0


def test_collocates(shared):
    # The letters have 15 stored words. 4 lie around "dog": "has" twice of its 5, loan and cat.
    loan, have, cat = shared.collocates("dog", SHELF, min_count=1)
    assert (loan.collocate, cat.collocate) == ("loan", "cat")
    cells = ((2, 4 * 5), (2, 4 * 10), (3, 11 * 5), (8, 11 * 10))
    assert have[:6] == (
        "dog.n.01",
        "have",
        2,
        round(14 + log2(2 * 2 / (2 + 5)), 2),
        round(2 * sum(n * log(n * 15 / margins) for n, margins in cells), 2),
        round(log2(2 * 15 / (4 * 5)), 2),
    )
    for options in ({}, {"window": 1, "min_count": 1}, {"pos": "v", "min_count": 1}):
        assert [e.collocate for e in shared.collocates("dog", SHELF, **options)] == ["have"]
    (sense,) = shared.collocates("dog.n.01", SHELF, synonyms=True, senses=True)
    assert (sense.collocate, sense.occurrences, sense.gloss) == ("have.v.01", 3, "own")


def test_keyness_compares_rates_per_token(shared):
    ann = Scope(corpus="shelf", where={"author": "Ann"})
    # The dog's synset is in both of Ann's letters, 3 times in 15 tokens, and not in the other 10.
    (dog,) = shared.keyness(ann)
    assert dog[:5] == ("dog.n.01", 3, 0, 2, round(2 * 3 * log(25 / 15), 2))
    assert (dog.per_million, dog.documents, dog.senses) == (200_000, 2, "dog.n.01, hound.n.01")
    assert dog.robust_likelihood == round(2 * log(15 / 5), 2)  # without the first letter
    assert [e.concept for e in shared.keyness(ann, robust=False)] == [
        "dog.n.01",
        "loan.n.01",
        "leaf.n.01",
    ]
    kinds = shared.keyness(ann, robust=False, kinds="money.n.01")
    assert [each.concept for each in kinds] == ["loan.n.01"]
    assert [e.concept for e in shared.keyness(ann, supersenses=True)] == ["noun.animal"]
    assert [e.concept for e in shared.keyness(STAGE, pos="v")] == ["see.v.01"]


def test_a_speaker_is_compared_with_the_rest_of_the_play(shared):
    iago = Scope(corpus="stage", where=["speaker=Iago"])
    others = Scope(corpus="stage", where=["speaker!=Iago"])
    assert list(shared.keyness(iago)) == list(shared.keyness(iago, others)) != []


def test_lookup_counts_and_gives_examples(shared):
    assert [(e.examples, e.occurrences) for e in shared.lookup("see")] == [("we saw a dog", 3)]
    assert [each.occurrences for each in shared.lookup("cat", SHELF)] == [2]


def test_the_commands(shared_url, shared):
    def records(line):
        printed = command(*line.split(), "-f", "jsonl", db=shared_url).stdout
        return list(map(json.loads, printed.splitlines()))

    ann, *_ = records("senses dog hound --by author --total")
    assert [ann[e] for e in ("group", "occurrences", "tokens", "per_million")] == [
        "Ann",
        3,
        15,
        2e5,
    ]
    drawn = [line._asdict() for line in shared.find("have", sample=3, seed=7)]
    assert records("find have --sample 3 --seed 7") == drawn
    assert len(records("find cat --by year:10 --group 1890-1899 --near dog --sentence")) == 1
    assert [each["collocate"] for each in records("collocates dog")] == ["have", "cat"]
    assert records("keyness year<1906 --corpus shelf")[0]["concept"] == "dog.n.01"
    assert records("keyness document=letter10 shelf")[0]["concept"] == "money.n.01"
    sketch = command("collocates", "dog", "cat", db=shared_url).stdout.splitlines()
    assert sketch[0].split() == ["cat.n.01", "(4)", "dog.n.01", "(4)"]


def test_a_concordance_fits_the_screen(shared):
    long = [e._replace(document=f"a/b/{e.document}-{'x' * 40}.txt") for e in shared.find("have")]
    lines = list(concordance_lines(long, 70))
    assert max(map(len, lines)) <= 71
    assert len({line.index(" has ") for line in lines[1:]}) == 1
    assert lines[1].startswith("lett…x")


def test_lines_are_a_sheet_of_corrections(db, url):
    run_texts(db, a="The bank has a blorp.\nWe saw Mr. Smith by the\nbank.")
    for sheet in ("lines.csv", "lines.xlsx"):
        command("find", "bank", "blorp", "Smith", "-o", sheet, db=url)
        assert db.correct_from(sheet) == 0
    rows = list(csv.DictReader(io.StringIO(command("find", "bank", "-f", "csv", db=url).stdout)))
    rows[1]["correction"] = "2"
    assert db.correct_from(rows) == 1
    assert [(e.sense, e.decided_by) for e in db.find("bank")] == [
        ("bank.n.01", "method"),
        ("bank.n.02", "correction"),
    ]
    assert [e.decided_by for e in db.find("bank", sort="confidence")] == ["correction", "method"]
    assert [e.sense for e in db.find("bank", Scope(uncorrected=True))] == ["bank.n.01"] * 2


def test_every_search_takes_a_sense_of_ones_own(db):
    run_texts(db, a="The blorp has a leaf. The blorp has money.", b="The worker has money.")
    own = db.define_sense("blorp", "a small furry beast", "animal.n.01").sense
    db.rule("blorp", own)
    db.define_field("beasts", kinds="animal.n.01")
    for name in (own, "blorp", "field:beasts", "bl*"):
        assert [each[1:3] for each in db.senses(name)] == [(own, 2)]
        assert texts(db.find(name)) == "blorp blorp"
        assert [each.collocate for each in db.collocates(name)] == ["have"]
    assert [each.collocate for each in db.collocates("have", senses=True)] == ["money.n.01", own]
    assert next(iter(db.keyness(Scope(document="a")))).concept == own
    assert [each.occurrences for each in db.lookup("blorp")] == [2]


@pytest.mark.parametrize("kind", ["sqlite"])
def test_a_word_that_is_only_a_name_here_says_how_to_find_it(db, notes):
    run_texts(db, a="The baker has a dog.")
    db.correct("a", "baker", "name")
    assert db.find("baker").total == 0
    assert notes.notes[-1].endswith("ask for baker.any")
    assert db.find("baker.any").total == db.find("Baker").total == 1


def test_a_words_meaning_depends_on_neither_filters_nor_other_corpora(db):
    run_texts(db, corpus="one", a="We saw a dog.", b="We saw a cat.")
    run_texts(db, corpus="other", c="He has a saw.", d="We saw a leaf.")
    for scope in (Scope(corpus="one"), Scope(document="a")):
        assert {each.sense for each in db.find("saw", scope)} == {"see.v.01"}
    assert db.find("saw", Scope(document="d")).total == 0


@pytest.mark.parametrize("kind", ["sqlite"])
def test_every_search_says_when_it_mixes_methods(db, notes):
    run_texts(db, "first", "one", a="The dog has a cat.")
    run_texts(db, "lesk", "other", b="The dog has a leaf.")
    for search in (db.lookup, db.senses, db.find, db.collocates, db.dispersion):
        notes.notes.clear()
        search("dog")
        assert "mix the methods first and lesk" in notes.notes[0]
    notes.notes.clear()
    db.keyness(Scope(corpus="one"), Scope(corpus="other"))
    assert "mix the methods first and lesk" in notes.notes[0]


@pytest.mark.parametrize("kind", ["sqlite"])
def test_examples_are_whole_short_and_self_contained(db):
    best = "The worker gave the dog a green leaf by the river."
    worse = ["a dog", "And he gave them the dog by the river in the city.", best[:-1] * 4 + "."]
    run_texts(db, a="\n\n".join([*worse, best, best]))
    ranked = [line.sentence for line in db.find("dog", sort="examples")]
    assert ranked[0] == best != ranked[1]


def test_samples_are_repeatable_even_and_alike_on_both_databases(db):
    run_texts(db, a="A dog. " * 10, b="A dog. " * 10)

    def sample(size, seed):
        return [line[:2] for line in db.find("dog", sample=size, seed=seed)]

    assert sample(3, 1) == [("a", 65), ("b", 9), ("b", 44)]
    assert set(sample(3, 1)) < set(sample(6, 1)) < set(sample(99, 1))
    drawn = Counter(each for seed in range(20) for each in sample(10, seed))
    assert len(drawn) == 20
    assert all(4 <= n <= 16 for n in drawn.values())


def test_searches_agree_with_counting_the_words_one_by_one(db):
    chance = random.Random(5)
    nouns = "dog cat bank loan blorp river".split()

    def part(n):
        sentence = "The {} has a {} by the {}.".format(*chance.choices(nouns, k=3))
        return sentence, {"chapter": f"Chapter {n // 2}"} if chance.random() < 0.8 else {}

    # Enough documents for their ids to be selected as a range, and some to leave gaps in it.
    documents = [
        sectioned(f"d{n}", map(part, range(chance.randint(1, 4))), {"shelf": str(n % 9)})
        for n in range(130)
    ]
    db.run(documents, "first")
    db.correct_from(
        line._asdict() | {"correction": chance.choice(["2", "none"])}
        for line in list(db.find("bank", sample=20))
    )
    scope = Scope(where=["shelf!=4"])
    chosen = {each.name: each for each in documents if each.metadata["shelf"] != "4"}
    words = [each for each in db.words() if each.document in chosen]

    def chapter(name, start):
        return next((e.name for e in chosen[name].sections if e.start <= start < e.end), None)

    counts = list(db.senses(None, scope, by="chapter"))
    assert {(e.group, e.sense): e.occurrences for e in counts} == Counter(
        (chapter(e.document, e.start), e.sense) for e in words if e.sense
    )
    assert {e.group: e.tokens for e in counts} == Counter(
        chapter(name, start) for name, e in chosen.items() for start in token_starts(e.text)
    )
    lemmas = Counter(each.lemma for each in words)
    rows = list(db.collocates("bank", scope, window=None))
    assert len({row.sense for row in rows}) == 2
    for row in rows:
        hits = [each for each in words if each.sense == row.sense]
        around = {
            other
            for hit in hits
            for other in words
            if other != hit
            and (other.document, other.sentence_number) == (hit.document, hit.sentence_number)
        }
        n = sum(each.lemma == row.collocate for each in around)
        assert (row.occurrences, row.collocate_occurrences) == (n, lemmas[row.collocate])
        expected = len(around) * lemmas[row.collocate] / len(words)
        assert row.mutual_information == pytest.approx(log2(n / expected), abs=0.005)
        assert row.lines == db.find(row.sense, scope, near=row.near, window=None).total
