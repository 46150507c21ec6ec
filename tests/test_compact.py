"""The default method, with its shipped weights, on the real lexicon."""

import random
import zlib

import pytest
from conftest import run_texts, write

import wsddb
from wsddb import Compact, semcor
from wsddb.methods.compact import topic
from wsddb.methods.compact.model import SHIPPED, digest_of, identity

pytestmark = pytest.mark.real


def read(db, text, method="compact"):
    return " ".join(w.reason or f"{w.lemma}.{w.pos}" for w in db.disambiguate(text, method))


ANALYSES = {
    "Does the kettle leak?": "kettle.n leak.v",
    "Union Backs Pay Deal": "union.n back.v pay.n deal.n",
    "Water the roses.": "water.v rose.n",
    "She sold her shares in Shell.": "sell.v share.n name",
    "Mrs Baker phoned Holly.": "name phone.v name",
    "He turned the lights off and picked her up.": "turn_off.v light.n pick_up.v",
    "She pushed the cart up the hill.": "push.v cart.n hill.n",
    "They have been told, but we have time.": "tell.v have.v time.n",
    "i dont know why he was laughin'": "know.v laugh.v",
    "He hath a sword.": "have.v sword.n",
    "The silencing of critics went on.": "silence.v critic.n go_on.v",
    "They flew to New York.": "fly.v new_york.n",
}


def test_it_finds_parts_of_speech_phrases_and_names(real):
    assert {text: read(real, text) for text in ANALYSES} == ANALYSES


@pytest.mark.parametrize("method", ["compact", "ranker"])
def test_no_method_gives_an_absurd_sense(real, method):
    texts = ["Acme Inc paid five cts at 3 pm.", "Er, the NHS sailed in spite of Thou."]
    texts += ["In addition, they sailed."]
    sensed = {w.text for words in real.disambiguate(texts, method) for w in words if w.sense}
    assert sensed == {"paid", "five", "sailed"}


def test_a_plural_that_wordnet_lists_is_not_unknown(real):
    media, *_ = real.disambiguate("The media reported the scandal.")
    assert (media.lemma, media.reason) == ("medium", None)


def test_the_other_words_senses_bear_on_a_homonym(real, monkeypatch):
    def probability(text):
        word = next(w for w in real.disambiguate(text) if w.lemma == "mole")
        return word.score if word.sense == "mole.n.06" else 0

    text = "The gardener trapped a mole and two voles."
    with_topic = probability(text)
    monkeypatch.setattr(topic, "STRENGTH", 0)
    assert with_topic > probability(text) + 0.05


def test_a_use_that_wordnet_lacks_has_a_low_confidence(real):
    sure, new = (
        next(w for w in real.disambiguate(text) if w.lemma == word).confidence or 0
        for word, text in [
            ("protein", "Each subunit of the protein binds one ion."),
            ("subunit", "Each subunit of the protein binds one ion."),
        ]
    )
    assert new < 0.6 < 0.9 < sure


@pytest.fixture(scope="module")
def paragraphs(real_corpora):
    file = real_corpora["semcor"] / "brown1" / "tagfiles" / "br-k01.xml"
    (document,) = semcor.xml_documents("k01", file.read_text(encoding="utf-8"))
    return document.text.split("\n\n")[:14]


def answers(words):
    return [(w.text, w.sense, w.reason, w.confidence) for w in words]


def test_a_paragraph_is_read_alike_wherever_it_stands(real, paragraphs, monkeypatch):
    alone = dict(zip(paragraphs, map(answers, real.disambiguate(paragraphs)), strict=True))
    shuffled = random.Random(0).sample(paragraphs, len(paragraphs))
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    monkeypatch.setattr(Compact, "part_characters", 3000)
    together = answers(real.disambiguate("\n\n".join(shuffled)))
    assert together == [word for each in shuffled for word in alone[each]]


def test_targets_jobs_and_explanations_agree_with_a_plain_run(
    make_database, paragraphs, monkeypatch
):
    text = "\n\n".join(paragraphs)
    monkeypatch.setattr(Compact, "part_characters", 1500)  # so that the workers divide it
    with wsddb.open(make_database("sqlite", "real")) as db:
        plain = list(db.words(run_texts(db, "compact", a=text), top=2))
        word = next(w for w in reversed(plain) if w.alternatives and w.pos == "n")
        explained = db.explain(word.start)
        assert [each.sense_key for each in explained.candidates[:2]] == [
            word.sense_key,
            word.alternatives,
        ]
        assert "context" in explained.candidates[0].evidence and "a name" in explained.remarks[0]
        targeted = db.words(run_texts(db, Compact(targets=[word.lemma]), a=text), top=2)
        assert list(targeted) == [w for w in plain if w.lemma == word.lemma]
        assert list(db.words(db.run(wsddb.Document("a", text), jobs=2), top=2)) == plain
        places = "SELECT start_char, position, sentence FROM sense_assignments WHERE run_id = :run"
        assert sorted(db.sql(places, {"run": 1})) == sorted(db.sql(places, {"run": 3}))


CONLLU = """1	The	the	DET	_	_	3	det	_	_
2	United	United	PROPN	_	_	3	compound	_	_
3	States	States	PROPN	_	_	5	nsubj	_	_
4	is	be	AUX	_	_	5	cop	_	_
5	water	water	VERB	_	_	0	root	_	_
"""


@pytest.mark.parametrize("method", ["compact", "ranker"])
def test_phrases_are_found_over_given_tokens_whose_tags_stand(make_database, method):
    with wsddb.open(make_database("sqlite", "real")) as db:
        words = db.words(db.run(write("a.conllu", CONLLU), method))
        assert [(w.text, w.lemma, w.pos) for w in words] == [
            ("United States", "united_states", "n"),
            ("is", "be", "v"),
            ("water", "water", "v"),
        ]


@pytest.mark.parametrize(("method", "floor"), [("compact", 83), ("ranker", 80)])
def test_accuracy_has_a_floor(real, real_corpora, method, floor):
    """This guards against breakage and is no measure: both methods have learned from SemCor."""
    file = real_corpora["semcor"] / "brown1" / "tagfiles" / "br-a11.xml"
    scores = real.evaluate(write("a11.xml", file.read_bytes()), method).accuracy
    assert next(iter(scores)).f1 >= floor


def test_the_weights_are_what_their_digest_says_and_fit_a_small_wheel():
    assert digest_of(SHIPPED) == identity(SHIPPED)
    assert sum(len(zlib.compress(each.read_bytes(), 1)) for each in SHIPPED.iterdir()) < 45e6


def test_a_folder_without_weights_is_named(real):
    with pytest.raises(wsddb.DataError, match="holds no weights"):
        real.disambiguate("A dog.", Compact(weights="."))
