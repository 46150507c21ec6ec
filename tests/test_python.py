"""The API as a notebook or a pipeline uses it."""

import inspect
import itertools
import pickle

import numpy as np
import pandas
import pytest
from conftest import counts, on_sqlite, run_texts
from hypothesis import given, settings
from hypothesis import strategies as st

import wsddb
from wsddb import First


@pytest.fixture(scope="module")
def tiny(tiny_sqlite):
    """For tests that store nothing."""
    with wsddb.open(tiny_sqlite) as db:
        yield db


def lemmas(words):
    return [word.lemma for word in words]


def test_many_texts_give_a_list_each_and_missing_ones_give_none(tiny):
    texts = pandas.Series(["The dog.", None, float("nan"), pandas.NA, "", "A cat."], list("abcdef"))
    found = list(tiny.disambiguate(texts, "first"))
    assert list(map(lemmas, found)) == [["dog"], [], [], [], [], ["cat"]]
    assert [word.document for words in found for word in words] == ["a", "f"]
    assert tiny.disambiguate(None) == tiny.disambiguate(np.float32("nan")) == []
    assert list(tiny.disambiguate([])) == []


def test_many_texts_are_read_only_as_they_are_needed(tiny):
    endless = (f"The dog saw {n} cats. " * 500 for n in itertools.count())
    assert [len(words) for words in itertools.islice(tiny.disambiguate(endless, "first"), 2)] == [
        1500
    ] * 2


SENTENCES = ["We saw the bank.", "The dog has seen a cat.\n\n", "He gave up.", " ", "Mr. Smith"]


@settings(max_examples=25, deadline=None, derandomize=True, database=None)
@given(st.lists(st.lists(st.sampled_from(SENTENCES), max_size=9).map(" ".join), max_size=6))
def test_a_text_among_many_is_read_as_if_alone_however_the_batches_fall(tiny, texts):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(First, "part_characters", 70)
        alone = [[word[1:] for word in tiny.disambiguate(text, "first")] for text in texts]
        together = [[word[1:] for word in words] for words in tiny.disambiguate(texts, "first")]
    assert together == alone


def test_a_text_that_spans_batches_is_numbered_as_a_whole(tiny, monkeypatch):
    texts = ["A cat.", " ".join(SENTENCES[:3] * 5), "A dog."]
    whole = list(tiny.disambiguate(texts, "first"))
    monkeypatch.setattr(First, "part_characters", 70)
    assert list(tiny.disambiguate(texts, "first")) == whole


@pytest.mark.parametrize("text", [7, b"dog", [["The", "dog"]], pandas.DataFrame({"text": ["a"]})])
def test_what_is_no_text_gets_a_message(tiny, text):
    with pytest.raises(wsddb.InputError, match=r"from_tokens|column of texts"):
        list(tiny.disambiguate(text, "first"))


@pytest.mark.parametrize(
    ("tokens", "expected"),
    [
        (["We", "saw", "the", "hot", "dog", "."], ["see.v.01", "hot_dog.n.01"]),
        ([("We", "PRP"), ("saw", "NN"), ("banks", "VBZ")], ["saw.n.01", "bank.v.01"]),
        ([[("leaves", "n", "leaf")], [("dgo", None, "dog")]], ["leaf.n.01", "dog.n.01"]),
        ([("hot", "ADJ"), ("dog", "VERB")], ["hot.a.01", None]),
        ([("hot", "s", np.nan), ("cats", pandas.NA)], ["hot.a.01", "cat.n.01"]),
    ],
)
def test_given_tokens_lemmas_and_tags_are_respected(tiny, tokens, expected):
    assert [
        word.sense for word in tiny.disambiguate(wsddb.from_tokens(tokens), "first")
    ] == expected


def test_a_frame_is_stored_with_its_other_columns(db):
    frame = pandas.DataFrame({"Text": ["The dog.", None, "A cat."], "year": [1921, 1930, None]})
    assert db.run(frame, "first").documents == 2
    assert [each.metadata for each in db.documents()] == ['{"year":"1921"}', "{}"]
    db.run(frame, "first")
    db.run(pandas.DataFrame({"text": ["The river."]}), "first")  # its row 0 is another document
    assert {each.sense: each.occurrences for each in db.senses()} == {
        "cat.n.01": 1,
        "dog.n.01": 1,
        "river.n.01": 1,
    }
    named = pandas.DataFrame({"key": [7], "body": ["A loan."]})
    run = db.run(named, "first", reading=wsddb.Reading(text_column="body", id_column="key"))
    assert [word.document for word in db.words(run)] == ["7"]
    with pytest.raises(wsddb.InputError, match=r"no column 'text' \(found: key, body\)"):
        db.run(named, "first")


@on_sqlite
def test_what_a_program_holds_is_stored_without_loss(db):
    for tokens in (["dog"], ["cat"]):
        db.run(wsddb.from_tokens(tokens), "first")
    numbered = wsddb.Reading(text_column=1, id_column=0)
    db.run(pandas.DataFrame([["a", "river"]]), "first", reading=numbered)
    db.run(wsddb.Document("b", "loan", {"year": None, "page": 0}), "first")
    assert counts(db).keys() == {"dog.n.01", "cat.n.01", "river.n.01", "loan.n.01"}
    described = {each.name: each.metadata for each in db.documents()}
    assert (described["a"], described["b"]) == ('{"0":"a"}', '{"page":"0"}')


@pytest.mark.parametrize(
    ("sources", "message"),
    [
        (pandas.Series(["The dog ran.", None]), "no such file.*to_frame"),
        ([{"text": "dog"}], "is no path.*DataFrame"),
        ("my notes.txt", r"no such file or folder\. Check the path\.$"),
        (wsddb.Document("a", None), "text of 'a' is None"),
    ],
)
def test_what_cannot_be_stored_gets_a_message(tiny, sources, message):
    with pytest.raises(wsddb.InputError, match=message):
        tiny.run(sources, "first")


def test_a_string_is_not_taken_for_its_letters():
    with pytest.raises(wsddb.InputError, match="list of tokens"):
        wsddb.from_tokens("The dog")


def test_sql_takes_numpys_numbers_and_leaves_quoted_colons(db):
    query = "SELECT ':a 1:20:30 50%', 1 -- it's :b\n WHERE 2 = :a AND 0.5 = :c"
    values = {"a": np.int64(2), "c": np.float32(0.5)}
    assert list(db.sql(query, values)) == [(":a 1:20:30 50%", 1)]


def test_sql_takes_parameters(db):
    run_texts(db, a="The dog saw a cat.")
    query = "SELECT text FROM best_senses WHERE lemma IN (:a, :b, :a) AND text LIKE '%t' ORDER BY 1"
    assert list(db.sql(query, {"a": "cat", "b": "x' OR 1=1 --"})) == [("cat",)]
    with pytest.raises(wsddb.InputError, match="a value for each"):
        db.sql(query, {"a": "cat"})


def test_a_listing_shows_itself_as_text(tiny):
    shown = tiny.sql("SELECT '<b>' AS bold, lemma FROM lemma_senses")._repr_html_()
    assert "<th>bold</th>" in shown and "<td>&lt;b&gt;</td>" in shown
    assert shown.count("<tr>") == 26 and "first 25 rows" in shown


def test_the_spacy_component(tiny_sqlite, tmp_path):
    import spacy

    nlp = spacy.blank("en")
    nlp.add_pipe("wsddb", config={"db": tiny_sqlite, "method": "first"})
    text = "He has a hot dog and a cat."
    expected = [
        None,
        "have.v.01",
        None,
        "hot_dog.n.01",
        "hot_dog.n.01",
        None,
        None,
        "cat.n.01",
        None,
    ]
    assert [token._.synset for token in nlp(text)] == expected
    nlp.to_disk(tmp_path / "pipeline")
    for again in (spacy.load(tmp_path / "pipeline"), pickle.loads(pickle.dumps(nlp))):
        one, empty, other = again.pipe([text, "", "The river."], n_process=2, batch_size=1)
        assert [token._.synset for token in one] == expected
        assert [(span.text, span._.sense) for span in one.spans["wsddb"]] == [
            ("hot dog", "hot_dog.n.01")
        ]
        assert (len(empty), other[1]._.gloss) == (0, "a large stream of water")
    with pytest.raises(wsddb.InputError, match="would save this password"):
        spacy.blank("en").add_pipe("wsddb", config={"db": "postgresql://ana:secret@localhost/lab"})


def test_a_notebook_can_show_every_signature():
    """Annotations are evaluated only now, when a name imported for type checkers is missing."""
    public = [getattr(wsddb, name) for name in wsddb.__all__]
    for each in [*public, *vars(wsddb.charts).values()]:
        members = inspect.getmembers(each) if inspect.isclass(each) else [("it", each)]
        for name, member in members:
            if inspect.isfunction(member) and not name.startswith("_"):
                assert str(inspect.signature(member)).startswith("(")
