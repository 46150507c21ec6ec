"""Answers worked out on paper, from the links and glosses in tiny.py."""

import random
from collections import deque

import pytest
import tiny
from conftest import rows, run_texts, write

import wsddb
from wsddb import First, Graph, Lesk, relations
from wsddb.db.links import neighbourhoods
from wsddb.db.store import Address, Store

pytestmark = pytest.mark.mostly_python


def scores(db, nouns, method):
    """For each word, its candidates' synsets with their stored scores, best first."""
    run = db.run(write("a.data.xml", tiny.evaluation_file(nouns)), method)
    found = {word.start: [] for word in db.words(run)}
    query = (
        "SELECT start_char, synset, score FROM sense_candidates WHERE run_id = "
        f"{run.id} ORDER BY rank"
    )
    for start, *scored in rows(db, query):
        found[start].append(tuple(scored))
    return list(found.values())


def test_first_follows_wordnets_order(db):
    assert scores(db, "bank", First()) == [[("bank.n.01", 1), ("depository.n.01", 0.5)]]


def test_a_node_scores_its_parents_over_both_distances(db):
    # river is next to bank and 1 link from bank.1; loan is next to it and 2 links from bank.2.
    assert scores(db, "river bank loan", Graph())[1] == [("bank.n.01", 1), ("depository.n.01", 0.5)]
    # Now river is 3 nouns away, and bank.2 has two parents: 1/(1×2) + 1/(2×1).
    assert scores(db, "river money loan bank", Graph())[3] == [
        ("depository.n.01", 1),
        ("bank.n.01", 0.3333),
    ]


def test_scores_pass_down_the_levels(db):
    # plant.1 is 4 links from loan but 2 from bank.2, which scored 0.5.
    assert scores(db, "loan bank plant", Graph(depth=2))[2] == [("plant.n.01", 0.25)]
    assert scores(db, "loan bank plant", Graph(depth=4))[2] == [("plant.n.01", 0.125)]
    assert scores(db, "loan bank plant", Graph(depth=2, levels=1))[1:] == [
        [("depository.n.01", 0.5)],
        [],
    ]


def test_two_words_in_one_synset_are_one_link_apart(db):
    assert scores(db, "flora plant", Graph())[1] == [("plant.n.02", 1)]


def test_a_placed_word_is_closed(db):
    # plant.2 joins level 1 through leaf, so plant.1 never gets bank.2's score at level 2.
    assert scores(db, "loan bank plant leaf", Graph(depth=2))[2] == [("plant.n.02", 1)]


def test_graph_options(db):
    assert scores(db, "loan bank", Graph(depth=1))[1] == []
    assert scores(db, "river bank loan", Graph(relations=["hypernym", "topic_domain"]))[1] == [
        ("depository.n.01", 0.5)
    ]
    assert scores(db, "dog river bank loan", Graph(segment=2))[2] == [("depository.n.01", 0.5)]
    text = "We saw the river.\n\nThe bank gave a loan."
    assert db.disambiguate(text, Graph())[2].synset == "bank.n.01"
    assert db.disambiguate(text, Graph(paragraphs=True))[2].synset == "depository.n.01"
    assert db.disambiguate(text, Graph(), top=2)[2].alternatives == tiny.key("bank", "lender")


def test_graph_says_why_it_abstains(db):
    words = db.disambiguate("We saw the bank.", "graph")
    assert [(each.sense_key, each.reason) for each in words] == [
        (None, "not a noun"),
        (None, "not reached"),
    ]


def breadth_first(neighbours, origin, radius):
    distance, queue = {origin: 0}, deque([origin])
    while queue:
        here = queue.popleft()
        for there in neighbours[here] if distance[here] < radius else ():
            if there not in distance:
                distance[there] = distance[here] + 1
                queue.append(there)
    return distance


@pytest.mark.parametrize("radius", range(5))
def test_the_recursive_query_agrees_with_breadth_first_search(db, url, radius):
    names = {offset: name for name in tiny.SYNSETS for offset in [int(tiny.offset(name))]}
    name = {id: names[offset] for id, offset in rows(db, "SELECT id, wordnet_offset FROM synsets")}
    with Store(Address.parse(url)).reading() as connection:
        found = neighbourhoods(connection, list(name), radius, relations.mask(relations.KINDS))
    assert {(name[a], name[b], d) for a, b, d in zip(*found, strict=True)} == {
        (origin, *reached)
        for origin in tiny.SYNSETS
        for reached in breadth_first(tiny.links(), origin, radius).items()
    }


def plain_graph(nouns, depth):
    """The paper's algorithm, step by step."""
    senses = [
        [
            name
            for name, (kind, _, lemmas, *_) in tiny.SYNSETS.items()
            if kind == "n" and noun in lemmas.split()
        ]
        for noun in nouns
    ]
    level = {(at, each[0]): 1 for at, each in enumerate(senses) if len(each) == 1}
    placed = dict(level)
    while level:
        parents, level = level, {}
        for at in set(range(len(nouns))) - {at for at, _ in placed}:
            for sense in senses[at]:
                near = breadth_first(tiny.links(), sense, depth)
                passed = [
                    score / (abs(at - there) * max(near[s], 1))
                    for (there, s), score in parents.items()
                    if s in near
                ]
                if passed:
                    level[at, sense] = sum(passed)
        placed |= level
    return [
        sorted((score for (there, _), score in placed.items() if there == at), reverse=True)
        for at in range(len(nouns))
    ]


@pytest.mark.parametrize("depth", range(1, 7))
def test_graph_agrees_with_a_plain_implementation(db, depth):
    nouns = ["bank", "plant"] * 4 + "river land money loan building factory leaf dog cat".split()
    chance = random.Random(depth)
    for _ in range(8):
        text = chance.choices(nouns, k=chance.randint(1, 9))
        found = scores(db, " ".join(text), Graph(depth=depth))
        for word, expected in zip(found, plain_graph(text, depth), strict=True):
            assert [score for _, score in word] == pytest.approx(expected, rel=1e-3)


def test_lesk_counts_shared_lemmas_once(db):
    # bank.2's gloss has "money", "gives" and "loans"; bank.1's has "river".
    word = db.disambiguate("The bank gave a loan and a loan by the river.", "lesk", top=2)[0]
    assert (word.synset, word.score, word.alternatives) == (
        "depository.n.01",
        2,
        tiny.key("bank", "slope"),
    )


def test_lesk_ties_go_to_sense_order_and_sentences_are_apart(db):
    word = db.disambiguate("We saw the bank. He has a loan.", "lesk")[1]
    assert (word.synset, word.score) == ("bank.n.01", 0)


def test_without_the_filter_other_parts_of_speech_compete(db):
    text = "The plant is by the river in the land."
    assert db.disambiguate(text, Lesk())[0].synset == "plant.n.01"
    word = db.disambiguate(text, Lesk(filter=False))[0]
    assert (word.synset, word.pos, word.score) == ("plant.v.01", "v", 2)


def test_classic_lesk_compares_glosses_in_a_window(db):
    # leaf's gloss shares "green" with plant.2's; animal's shares "organism"; money's shares
    # "worker" with plant.1's.
    assert scores(db, "money leaf plant animal", Lesk(window=3))[2] == [
        ("plant.n.02", 2),
        ("plant.n.01", 0),
    ]
    assert scores(db, "money leaf plant animal", Lesk(window=5))[2] == [
        ("plant.n.02", 2),
        ("plant.n.01", 1),
    ]


def test_targets_get_one_verdict_for_each_text(db):
    text = "We saw the bank. We saw the bank by the river. The bank gave a loan."
    run = run_texts(db, Lesk(targets=["Bank"]), a=text, b="We saw a dog.")
    assert [each.synset for each in db.words(run)] == ["bank.n.01", "bank.n.01", "depository.n.01"]
    assert [each[:5] for each in db.verdicts(run)] == [("a", "bank", "bank.n.02", 2, 3)]


def test_ranker_follows_context_and_gives_probabilities(db):
    for text, expected in [
        ("The bank gave a loan.", "depository.n.01"),
        ("We saw the river and the bank.", "bank.n.01"),
    ]:
        found = db.explain_text(text, "bank", "ranker")
        assert found.word.synset == expected
        assert 0.5 < found.word.confidence <= found.word.score
        assert sum(each.score for each in found.candidates) == pytest.approx(1, abs=0.002)


@pytest.mark.parametrize(
    ("method", "parameters", "cause"),
    [
        (Graph, {"depth": 0}, "depth must be from 1 to 6, not 0"),
        (Graph, {"depth": 7}, "depth must be from 1 to 6, not 7"),
        (Graph, {"relations": ["cousin"]}, "cousin"),
        (Graph, {"segment": 1}, "segment must be from 2"),
        (Lesk, {"window": 4}, "window must be odd"),
    ],
)
def test_bad_parameters_are_refused(method, parameters, cause):
    with pytest.raises(wsddb.InputError, match=cause):
        method(**parameters)


def test_explanations_give_each_methods_evidence(db):
    text = "The loan is in the bank by the plant."
    run_texts(db, "lesk", a=text)
    assert [(each.sense, each.evidence) for each in db.explain("bank").candidates] == [
        ("bank.n.02", "shares: loan"),
        ("bank.n.01", "shares no word"),
    ]
    run_texts(db, Graph(depth=2), a=text)
    found = db.explain(text.index("plant") + 2)
    assert found.candidates[0].evidence == (
        "level 2, parents: 1\n0.25 from 'bank' (level 1, text distance 1): "
        "depository.n.01 -part_holonym-> building.n.01 -hyponym-> plant.n.01"
    )
    assert all(
        label in found.picture for label in ("loan (1, 1)", "bank (2, 0.5)", "plant (3, 0.25)")
    )
    assert db.explain("is").word.reason == "not a noun"
    run_texts(db, "ranker", a=text)
    assert db.explain("bank").candidates[0].evidence.startswith("+")
    with pytest.raises(wsddb.InputError, match="'cat' was not found"):
        db.explain("cat")
