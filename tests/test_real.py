"""End to end on the real WordNet, Brown and SemCor."""

import random
import warnings
from collections import defaultdict
from operator import gt, lt

import pytest
import tiny
from conftest import rows, run_texts, write
from test_methods import breadth_first

import wsddb
from wsddb import Lesk, relations, semcor
from wsddb.db.links import neighbourhoods
from wsddb.db.store import Address, Store
from wsddb.tagger import brown

pytestmark = pytest.mark.real

# The nouns of Unny and Bhattacharyya's example in section 6, which is from the Brown corpus.
FULTON = """future portion funds juror failure burden taxpayer jury ordinary court fire practice
appointment appraiser guardian administrator awarding fee compensation"""
# Pal, Munshi and Saha's Text no. 10, which they took from Wikipedia.
PLANTS = """Plants, also called green plants, are living organisms of the kingdom Plantae including
such multi cellular groups as flowering plants, conifers, ferns and mosses, as well as, depending on
definition, the green algae, but not red or brown seaweeds like kelp, nor fungi or bacteria.

Green plants have cell walls with cellulose and characteristically obtain most of their energy from
sunlight via photosynthesis using chlorophyll contained in chloroplasts, which gives them their
green color. Some plants are parasitic and may not produce normal amounts of chlorophyll or
photosynthesize. Plants are also characterized by sexual reproduction, modular and indeterminate
growth, and an alternation of generations, although asexual reproduction is common, and some plants
bloom only once while others bears only one bloom.

Precise numbers are difficult to determine, but as of 2010, there are thought to be 300–315 thousand
species of plants, of which the great majority, some 260–290 thousand, are seed plants. Green plants
provide most of the world's molecular oxygen and are the basis of most of the earth's ecologies,
especially on land. Plants described as grains, fruits and vegetables form mankind's basic
foodstuffs, and have been domesticated for millennia. Plants enrich our lives as flowers and
ornaments. Until recently and in great variety they have served as the source of most of our
medicines and drugs. Their scientific study is known as botany."""


def semcor_file(corpora, name):
    return corpora["semcor"] / "brown1" / "tagfiles" / f"{name}.xml"


def test_all_of_wordnet_and_brown_is_loaded(real):
    sizes = {
        table: rows(real, f"SELECT count(*) FROM {table}")[0][0]
        for table in ("synsets", "senses", "relations", "links")
    }
    assert sizes == {"synsets": 117_659, "senses": 206_941, "relations": 377_592, "links": 367_578}
    details = {each.name: each.details for each in real.data()}
    assert details["brown"] == "57,340 sentences, 1,161,192 tokens"
    assert details["semcor"].startswith("352 documents")


@pytest.mark.slow
def test_every_sense_key_agrees_with_nltk(real, real_corpora, tmp_path, monkeypatch):
    import nltk.data
    from nltk.corpus.reader.wordnet import WordNetCorpusReader

    folder = tmp_path / "corpora" / "wordnet"
    folder.mkdir(parents=True)
    for file in real_corpora["wordnet"].iterdir():
        (folder / file.name).write_bytes(file.read_bytes())
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])
    with warnings.catch_warnings(action="ignore"):  # about other languages
        wordnet = WordNetCorpusReader(str(folder), None)
    theirs = {
        lemma.key(): (each.name(), each.offset(), each.lexname())
        for each in wordnet.all_synsets()
        for lemma in each.lemmas()
    }
    ours = rows(real, "SELECT sense_key, synset, wordnet_offset, supersense FROM lemma_senses")
    assert {row[0]: row[1:] for row in ours}.items() <= theirs.items()
    # NLTK makes up a second key where a synset has both "Earth" and "earth"; WordNet's index has
    # one.
    assert len(theirs) - len(ours) == 8
    for sense in [*real.lookup("bank"), *real.lookup("light")]:
        assert wordnet.synset(sense.sense).name() == sense.synset


@pytest.mark.parametrize("kind", ["sqlite", pytest.param("postgresql", marks=pytest.mark.slow)])
def test_link_distances_agree_with_breadth_first_search(real, kind, request):
    neighbours = defaultdict(set)
    for source, target in real.sql("SELECT source_id, target_id FROM relations"):
        neighbours[source].add(target), neighbours[target].add(source)
    origins = random.Random(0).sample(range(117_659), 60)
    with Store(Address.parse(request.getfixturevalue(f"real_{kind}"))).reading() as connection:
        found = neighbourhoods(connection, origins, 3, relations.mask(relations.KINDS))
    assert set(zip(*found, strict=True)) == {
        (origin, *reached)
        for origin in origins
        for reached in breadth_first(neighbours, origin, 3).items()
    }


def test_the_graph_papers_example(make_database):
    with wsddb.open(make_database("sqlite", "real")) as db:
        db.run(write("fulton.data.xml", tiny.evaluation_file(FULTON)), "graph")
        found = db.explain("portion")
    assert found.word.sense_key == "portion%1:21:00::"
    assert "0.5 from 'funds' (level 0, text distance 1)" in found.candidates[0].evidence


def test_the_graph_papers_tables(real, real_corpora):
    """They rest on one of SemCor's files, and reading the others would take most of the time."""
    first = semcor_file(real_corpora, "br-a01").read_bytes()
    write("data/corpora/semcor/brown1/tagfiles/br-a01.xml", first)
    found = real.papers("data")
    measured = {(each.table, each.row, each.measure): each.measured for each in found}
    for depth, precision, top_two in [(3, 69.9, 80.2), (4, 65.6, 82.0), (5, 64.3, 79.7)]:
        assert measured["graph, Table 1", f"depth {depth}", "precision"] == precision
        assert measured["graph, Table 2", f"depth {depth}", "precision"] == top_two


@pytest.mark.slow
def test_the_lesk_papers_table(real):
    measured = {(each.table, each.row, each.measure): each.measured for each in real.papers()}
    for table in ("lesk, bank (16 texts)", "lesk, plant (22 texts)"):
        for measure, better in [("glosses a word", lt), ("accuracy", gt)]:
            assert better(
                *(measured[table, row, measure] for row in ("with the filter", "without"))
            )


def test_the_lesk_papers_examples(make_database):
    with wsddb.open(make_database("sqlite", "real")) as db:
        run = run_texts(
            db,
            Lesk(targets=["plant", "bank"]),
            plants=PLANTS,
            bank="Ram and Sita everyday go to bank for withdrawal of money.",
        )
        assert [each.synset for each in db.verdicts(run)] == [
            "plant.n.02",
            "depository_financial_institution.n.01",
        ]


@pytest.mark.slow
def test_the_tagger_on_a_held_out_tenth_of_brown(real_sqlite, real_corpora):
    from training.ranker.held_out import tagger_accuracy
    from wsddb.methods.models import Models

    reader = Models.current(Store(Address.parse(real_sqlite))).reader
    assert tagger_accuracy(reader, brown.read_brown(real_corpora["brown"])) >= 0.965


ANALYSES = {
    "She saw the leaves and found two mice.": "see.v leaf.n find.v two.a mouse.n",
    "He leaves today.": "leave.v today.n",
    "They can’t have been told, but we have time.": "tell.v have.v time.n",
    "Did she go? What did you do?": "go.v do.v",
    "Engineers design bridges.": "engineer.n design.v bridge.n",
    "He turned the lights off and picked her up.": "turn_off.v light.n pick_up.v",
    "She pushed the cart up the hill.": "push.v cart.n hill.n",
    "His mothers-in-law kicked the bucket.": "mother-in-law.n kick_the_bucket.v",
    "Dr. Hope Miller met Captain Hook in Boston. Hook "
    "smiled.": "name meet.v captain.n name boston.n name smile.v",
    "The Justice Ministry agreed.": "justice.n ministry.n agree.v",
    "FLOOD CLOSES ROAD TO COAST": "flood.n close.v road.n coast.n",
    "The US told us.": "us.n tell.v",
    "Thou speakest to an honest man.": "speak.v honest.a man.n",
    "ppl luv dat song at nite.": "people.n love.v song.n night.n",
}


def test_analyses(real):
    def analysed(text):
        return " ".join(
            word.reason or f"{word.lemma}.{word.pos}" for word in real.disambiguate(text, "first")
        )

    assert {text: analysed(text) for text in ANALYSES} == ANALYSES


@pytest.mark.parametrize(
    ("text", "word", "supersense"),
    [
        ("The crew lowered the boats and chased the whale.", "whale", "noun.animal"),
        ("A seal swam between the rocks, hunting fish.", "seal", "noun.animal"),
        ("They rowed to the far bank of the stream.", "bank", "noun.object"),
        ("The bank raised the rate on its mortgages.", "bank", "noun.group"),
    ],
)
def test_the_default_follows_context(real, text, word, supersense):
    assert real.explain_text(text, word).word.supersense == supersense


@pytest.mark.slow
def test_a_copy_gives_the_same_senses_on_both_databases(real, real_postgresql, real_corpora):
    (document,) = semcor.xml_documents(
        "f10", semcor_file(real_corpora, "br-f10").read_text("utf-8")
    )
    text = document.text
    with wsddb.open(real_postgresql) as server:
        for method in ("first", "graph", "lesk", "ranker", "compact"):
            assert server.disambiguate(text, method, top=2) == real.disambiguate(
                text, method, top=2
            )
