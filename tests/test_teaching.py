"""Rules, senses of one's own and learned words, on the tiny lexicon."""

import csv
import io
import json

import pytest
from conftest import command, on_postgresql, rows, run_texts, write

import wsddb
from wsddb import Document, Scope
from wsddb.evaluation.taught import wilson_interval

pytestmark = pytest.mark.mostly_python

TEXT = "The bank gave a loan. We saw the river and the bank. We bank the money."


def senses(db, word="bank", **scope):
    """What each use is, and who decided; the API and the view must agree."""
    listed = [(each.sense, each.decided_by) for each in db.find(word, Scope(**scope))]
    if not scope:
        query = """SELECT sense, decided_by FROM best_senses WHERE best_lemma = :word
                   ORDER BY document_id, start_char"""
        assert [each for each in listed if each[0] not in {"name", "none"}] == [
            row for row in db.sql(query, {"word": word}) if row[0]
        ]
    return listed


def test_a_rule_decides_the_noun_now_and_later_until_it_is_undone(db):
    run_texts(db, corpus="news", a=TEXT)
    run_texts(db, corpus="other", b="The bank.")
    rule = db.rule("bank", "depository.n.01", corpus="news")
    assert (rule.says, rule.words) == ("the noun 'bank' is bank.n.02", 2)
    run_texts(db, corpus="news", c="The bank.")
    ruled, verb, left = ("bank.n.02", "rule"), ("bank.v.01", "method"), ("bank.n.01", "method")
    assert senses(db) == [ruled, ruled, verb, left, ruled]
    assert senses(db, uncorrected=True) == [left, left, verb, left, left]
    assert rows(db, "SELECT count(*) FROM sense_assignments WHERE sense = 'bank.n.02'") == [(0,)]
    assert (
        f"rule {rule.id}: the noun 'bank' is bank.n.02"
        in db.explain("bank", Scope(corpus="news")).remarks[0]
    )
    db.delete_rule(rule)
    assert senses(db) == [left, left, verb, left, left]


def test_a_correction_outranks_a_rule_and_a_later_rule_an_earlier(db):
    run_texts(db, a=TEXT)
    db.correct("a", 4, "ok", note="sure")
    db.rule("bank", "bank.n.02")
    later = db.rule("bank", "name", near="river", pos="any")
    assert later.words == 1
    assert [(w.sense, w.reason, w.decided_by) for w in db.words() if w.text == "bank"] == [
        ("bank.n.01", None, "correction"),
        (None, "name", "rule"),
        ("bank.v.01", None, "method"),
    ]
    assert db.explain(4).remarks[0].endswith("correction: sure")
    assert [each.words for each in db.rules()] == [0, 1]


def test_a_rule_can_ask_for_a_sense_capitals_or_metadata(db):
    def add(year):
        db.run(
            [
                Document("a", "The plant. We saw a Dog and a dog.", {"year": year}),
                Document("b", "The plant."),
            ],
            "first",
        )

    add("1900")
    db.rule("plant.n.01", "plant.n.02", where=["year<1950"])
    assert db.rule("Dog", "name").words == 1
    assert senses(db, "plant") == [("plant.n.02", "rule"), ("plant.n.01", "method")]
    add("1960")
    assert senses(db, "plant") == [("plant.n.01", "method")] * 2
    with pytest.raises(wsddb.InputError, match="'year' has: 1960"):
        db.rule("plant", "none", where=["year=1066"])


def test_own_senses_are_used_found_and_never_wordnets(db):
    run_texts(db, a="The blorps saw a river  dog and a dog. River dogs saw a cat.")
    blorp = db.define_sense(["blorp", "Blorper"], "a pet that blorps", "dog.n.01")
    assert (blorp.sense, blorp.sense_key, blorp.supersense) == (
        "blorp.n.own1",
        "blorp%own1",
        "noun.animal",
    )
    assert db.define_sense(["blorp", "Blorper"], "a pet that blorps", "dog.n.01") == blorp
    otter = db.define_sense("river dog", "an otter", blorp.sense)
    db.rule("blorp", blorp.sense)
    assert db.rule("river dog", otter.sense).words == 2
    db.correct("a", "cat", "blorper.n.own1")
    counted = {each.sense: each.occurrences for each in db.senses("animal.n.01", kinds=True)}
    assert counted == {"blorp.n.own1": 1, "blorper.n.own1": 1, "river_dog.n.own2": 2, "dog.n.01": 1}
    assert list(db.senses("river.n.01")) == []
    query = "SELECT position, gloss FROM best_senses WHERE synset = 'river_dog.n.own2' ORDER BY 1"
    assert rows(db, query) == [(5, "an otter"), (10, "an otter")]
    assert [each.kind_of for each in db.own_senses()] == ["dog.n.01", "dog.n.01", "blorp.n.own1"]
    assert next(iter(db.evaluate(method="first").accuracy)).f1 == 0
    with pytest.raises(wsddb.InputError, match="part of speech"):
        db.define_sense("blorp", "to blorp", "dog.n.01", pos="v")


SHORE = "We saw the {} by the river and the bank."
MONEY = "The bank gave the {} a loan of money."
NOUNS = ["dog", "cat", "worker", "baker", "city", "cafe", "hound", "animal", "factory", "land"]


def lines(nouns):
    return {
        f"{kind}-{noun}": text.format(noun)
        for noun in nouns
        for kind, text in (("s", SHORE), ("m", MONEY))
    }


def teach(db, nouns):
    for noun in nouns:
        db.correct(f"s-{noun}", "bank", "ok")
        db.correct(f"m-{noun}", "bank", "bank.n.02")


def wrong(db):
    return [
        each.document
        for each in db.find("bank")
        if (each.sense == "bank.n.02") != (each.document[0] == "m")
    ]


def test_a_word_is_learned_shown_first_and_applied_to_later_runs(db):
    run_texts(db, **lines(NOUNS[:8]), verb="We bank the money.")
    with pytest.raises(wsddb.InputError, match="0 of them corrected"):
        db.learn("bank")
    teach(db, NOUNS[:4])
    others = rows(
        db, "SELECT * FROM best_senses WHERE lemma <> 'bank' ORDER BY document, start_char"
    )
    lesson = db.learn("bank")
    assert (lesson.lines, lesson.accuracy_before, lesson.accuracy_after) == (8, 50, 100)
    assert (lesson.uses, lesson.changed, lesson.rule, len(wrong(db))) == (8, 4, None, 4)
    assert next(iter(lesson.changes))[:3] == ("bank.n.01", "bank.n.02", 4)
    learned = db.learn("bank", apply=True).rule
    assert (
        rows(db, "SELECT * FROM best_senses WHERE lemma <> 'bank' ORDER BY document, start_char")
        == others
    )
    run_texts(db, **lines(NOUNS[8:]))
    assert wrong(db) == []
    assert {each.decided_by for each in db.find("bank.n.02")} == {"correction", "learned"}
    assert senses(db, document="verb") == [("bank.v.01", "method")]
    db.rule("bank", "bank.n.01", near="factory")
    assert wrong(db) == ["m-factory"]
    db.delete_rule(learned)
    assert len(wrong(db)) == 6


def judged(sheet):
    return [row._asdict() | {"correction": "2" if row.document[0] == "m" else "1"} for row in sheet]


def test_a_claim_never_rests_on_the_lines_that_were_learned_from(db, notes):
    run_texts(db, **lines(NOUNS))
    teach(db, NOUNS[:4])
    db.learn("bank", apply=True)
    assert {each.system for each in db.evaluate(method="first").accuracy} == {"first"}
    sample = list(db.review(word="bank", sample=20, seed=1))
    assert (
        sample
        == list(db.review(word="bank", sample=20, seed=1))
        != list(db.review(word="bank", sample=20))
    )
    db.correct_from(judged(sample[:5]))
    with pytest.raises(wsddb.InputError, match="Only 5 of the sample's 20"):
        db.check_word("bank")
    db.correct_from(judged(sample))
    assert [each[1:5] for each in db.check_word("bank")] == [
        ("method", 20, 10, 50),
        ("with rules and learning", 12, 12, 100),
    ]
    assert "learned from 8 of these lines" in notes.notes[-1]
    scores = {each.system: (each.items, each.f1) for each in db.evaluate(method="first").accuracy}
    assert scores == {"first": (20, 50), "with rules and learning": (12, 100)}


def test_the_wilson_interval():
    """Worked from its formula: the roots of (0.81 - p)² = 1.96² p (1 - p) / 100."""
    for bound in wilson_interval(81, 100):
        assert (0.81 - bound) ** 2 == pytest.approx(1.96**2 * bound * (1 - bound) / 100)
    assert wilson_interval(0, 10) == pytest.approx((0, 0.2775), abs=1e-4)


def test_review_offers_varied_lines_and_the_words_to_look_at(db):
    run_texts(db, **lines(NOUNS), strange="The blorp saw the blorp.")
    assert {each.document[0] for each in db.review(word="bank", limit=2)} == {"s", "m"}
    teach(db, NOUNS[:9])
    assert {each.document for each in db.review(word="bank")} == {"s-land", "m-land"}
    listed = {each.word: each for each in db.review_words(limit=50)}
    assert (listed["bank"].occurrences, listed["river"].occurrences) == (2, 10)
    assert (listed["blorp"].sense, listed["blorp"].occurrences) == ("unknown", 2)
    errors = [each.likely_errors for each in listed.values()]
    assert errors == sorted(errors, reverse=True)


def test_review_reads_only_some_uses_of_a_common_word_but_all_if_they_prove_few(db, monkeypatch):
    monkeypatch.setattr("wsddb.teaching.review._USES_COMPARED", 4)
    run_texts(db, "first", a="We see a dog. " * 60 + "We saw a cat. A blorp, a blorp, a blorp.")
    db.correct("a", 9, "none")
    starts = {each.start for each in db.review(word="dog", limit=2)}
    assert len(starts - {9}) == 2
    assert [each.text for each in db.review(word="saw", limit=2)] == ["saw"]
    assert len(list(db.review(word="blorp", limit=2))) == 2  # which has no scores


def test_rules_and_learned_words_move_to_another_database(db, make_database):
    run_texts(db, **lines(NOUNS[:6]))
    teach(db, NOUNS[:4])
    db.learn("bank", apply=True)
    db.rule("dog", db.define_sense("dog", "a toy", "building.n.01").sense)
    with wsddb.open(make_database("sqlite", "tiny")) as other:
        other.define_sense("cat", "takes the first number", "animal.n.01")
        run_texts(other, corpus="new", **lines(["dog", "land"]))
        assert [other.load_rules(db.export_rules(), "new") for _ in range(2)] == [2, 0]
        assert wrong(other) == []
        assert {(each.sense, each.gloss) for each in other.senses("dog")} == {
            ("dog.n.own2", "a toy")
        }
        damaged = json.loads(db.export_rules())
        damaged["rules"] = [{**damaged["rules"][1], "word": "cat"}, {"kind": "rule"}]
        for text in (json.dumps(damaged), "[]", "no"):
            with pytest.raises(wsddb.InputError, match="not a file of rules"):
                other.load_rules(text, "new")
        assert len(list(other.rules())) == 2


@on_postgresql
def test_a_members_rule_needs_the_owners_leave_and_reaches_their_runs(team):
    ana, ben = team("ana"), team("ben")
    run_texts(ana, corpus="lab", a="The bank.")
    with pytest.raises(wsddb.InputError, match="needs ana's leave"):
        ben.rule("bank", "bank.n.02", corpus="lab")
    hers = ana.rule("dog", "name", corpus="lab")
    ana.allow("ben", "lab")
    his = ben.rule("bank", ben.define_sense("bank", "a row", "land.n.01").sense, corpus="lab")
    run_texts(ana, corpus="lab", b="The bank.")
    assert senses(ana) == [("bank.n.own1", "rule")] * 2
    with pytest.raises(wsddb.InputError, match="ana's"):
        ben.delete_rule(hers)
    ana.allow("ben", "lab", allowed=False)
    assert not ben.may_teach("lab")
    ana.delete_rule(his)
    assert senses(ben) == [("bank.n.01", "method")] * 2


def test_from_the_command_line(make_database):
    url = make_database("sqlite", "tiny")
    for name, text in lines(NOUNS).items():
        write(f"texts/{name}.txt", text)
    command("run", "texts", "--corpus", "news", "-m", "first", db=url)
    assert "bank" in command("review", "--words", db=url).stdout

    def judge(*options):
        sheet = list(
            csv.DictReader(io.StringIO(command("review", "bank", *options, db=url).stdout))
        )
        with open("sheet.csv", "w", newline="") as file:  # noqa: PTH123
            writer = csv.DictWriter(file, sheet[0].keys())
            writer.writeheader()
            writer.writerows(
                row | {"correction": "2" if "/m-" in row["document"] else "1"} for row in sheet
            )
        command("correct", "--file", "sheet.csv", db=url)

    judge("-n", 8)
    asked = command("learn", "bank", "--corpus", "news", db=url, status=1)
    assert "would change" in asked.stderr and "Nothing was changed" in asked.stderr
    assert "rule 1" in command("learn", "bank", "--corpus", "news", "--yes", db=url).stderr
    judge("--sample", 20)
    claims = command("eval", "--word", "bank", "-f", "jsonl", db=url).stdout.splitlines()
    assert [json.loads(each)["accuracy"] for each in claims] == [50, 100]
    name = command(
        "define", "cat", "--gloss", "a boat", "--kind-of", "building.n.01", db=url
    ).stdout
    assert "decides: 2" in command("rule", "cat", name.strip(), "--corpus", "news", db=url).stderr
    write("rules.json", command("rule", "--export", "--corpus", "news", db=url).stdout)
    command("delete", "rule", 2, "--yes", db=url)
    assert (
        "New rules: 1" in command("rule", "--file", "rules.json", "--corpus", "news", db=url).stderr
    )
    assert "'cat' is cat.n.own1" in command("list", "rules", db=url).stdout
