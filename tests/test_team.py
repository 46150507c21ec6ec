"""One PostgreSQL database, with members ana and ben, and rita who only reads."""

from dataclasses import replace

import psycopg
import pytest
from conftest import command, counts, execute, rows, run_texts
from postgres import PASSWORD, as_role

import wsddb
from wsddb.db import schema

TEXT = "The bank has a plant."
HERS = wsddb.Document("a", TEXT, {"year": "1851"}, sections=[wsddb.Section("part", "I", 0, 9)])
DENIED = "42501"


@pytest.fixture
def lab(make_database):
    """Ana's corpus, with a row of hers in every table that members write in."""
    url = make_database("postgresql", "team")
    with wsddb.open(as_role(url, "ana")) as ana:
        ana.adopt(ana.run(HERS, "first", corpus="shared"))
        ana.correct("a", "bank", "1")
        ana.rule("plant", "plant.n.02", corpus="shared")
        ana.define_sense("blorp", "a small dog", "dog.n.01")
        ana.allow("keeper", "shared")
    with psycopg.connect(as_role(url, "ana")) as connection:
        connection.execute("INSERT INTO fields (owner, name) VALUES ('ana', 'pets')")
        connection.execute("INSERT INTO field_items VALUES (1, 1, 12, NULL, true, false)")
    return url


def everything(url):
    with psycopg.connect(url) as connection:
        return {
            table.name: sorted(connection.execute(f"SELECT * FROM {table.name}"), key=repr)
            for table in schema.metadata.sorted_tables
        }


def forbidden_statements(url):
    with psycopg.connect(url) as connection:
        views = [
            name
            for (name,) in connection.execute(
                "SELECT viewname FROM pg_views WHERE schemaname = 'public'"
            )
        ]
        for name in [*schema.metadata.tables, "wsddb_version", *views]:
            columns = [
                each.name
                for each in connection.execute(f"SELECT * FROM {name} LIMIT 0").description
            ]
            yield from (
                f"DELETE FROM {name}",
                f"TRUNCATE {name} CASCADE",
                f"INSERT INTO {name} SELECT * FROM {name}",
            )
            yield from (
                f"DROP {'VIEW' if name in views else 'TABLE'} {name} CASCADE",
                f"ALTER TABLE {name} RENAME TO mine",
            )
            yield from (f"UPDATE {name} SET {column} = {column}" for column in columns)


def outcome(connection, statement):
    """The number of rows that it touched, or the SQLSTATE of its refusal."""
    try:
        return connection.execute(statement).rowcount
    except psycopg.Error as error:
        return error.sqlstate


@pytest.mark.parametrize("role", ["ben", "rita"])
def test_no_table_or_view_can_be_emptied_changed_or_dropped(lab, role):
    before, statements = everything(lab), list(forbidden_statements(lab))
    assert len(statements) > 300
    assert all(before[table.name] for table in schema.OWNED)
    with psycopg.connect(as_role(lab, role), autocommit=True) as connection:
        for statement in statements:
            # No right to; or a view, which cannot be written through or truncated.
            allowed = {0, DENIED, "55000", "42809", "0A000"}
            if statement == "DELETE FROM texts":
                allowed = {DENIED, "23503"}  # a document uses it
            elif statement.startswith("INSERT INTO decisions"):
                allowed = {DENIED, "23505"}  # anybody may repeat a correction, but it is there
            assert outcome(connection, statement) in allowed, statement
    assert everything(lab) == before


DOCUMENT = "INSERT INTO documents (corpus_id, name, path, text_id, owner, version) VALUES "
RUN = "INSERT INTO runs (corpus_id, owner, method, parameters, versions, all_words) "
CORRECTION = "INSERT INTO corrections (document_id, start_char, end_char, text, owner"
DECISION = """INSERT INTO decisions (result_id, start_char, precedence, end_char, sentence,
    position, text, lemma, pos, reason, correction_id, rule_id) VALUES """
SENSE = """INSERT INTO senses SELECT 1000101, 'dog%own1', lemma, pos, number, synset_id, synset,
    supersense, spelling, 2, 0, 0, 'dog.n.own1' FROM senses WHERE id = 1000100"""
FORGERIES = [
    "ALTER TABLE runs DISABLE ROW LEVEL SECURITY",
    "DROP POLICY add_own ON runs",
    "SET ROLE ana",
    "CREATE TABLE public.mine (id integer)",
    "SELECT setval('runs_id_seq', 1)",
    "INSERT INTO corpora (name, owner) VALUES ('x', 'ana')",
    "INSERT INTO texts (digest, characters, owner, content) VALUES ('false', 1, 'ben', 'x')",
    DOCUMENT + "(1, 'x', 'x', 1, 'ana', 1)",
    DOCUMENT + "(1, 'a', 'a', 1, 'ben', 2)",
    "INSERT INTO attributes VALUES (1, 'author', 'me')",
    "INSERT INTO sections VALUES (1, 'chapter', 4, 8, 'Two', 2, 1)",
    RUN + "VALUES (1, 'ana', '', '', '', true)",
    "INSERT INTO results (run_id, document_id, name) VALUES (1, 1, 'a')",
    "INSERT INTO sense_counts VALUES (1, 0, 9)",
    "INSERT INTO sentences VALUES (1, 9, 1, 0, 'x')",
    "INSERT INTO words (result_id, start_char, end_char, sentence, text, lemma, pos) "
    "VALUES (1, 0, 3, 1, 'x', 'x', 'n')",
    CORRECTION + ") VALUES (1, 4, 8, 'bank', 'ana')",
    CORRECTION + ", made_at) VALUES (1, 4, 8, 'bank', 'ben', '2001-01-01')",
    CORRECTION + ") VALUES (1, 0, 999, 'all', 'ben')",
    CORRECTION + ", reason) VALUES (1, 4, 8, 'bank', 'ben', 'covered')",
    "INSERT INTO teachers VALUES (1, 'ben')",
    "INSERT INTO rules (owner, corpus_id, kind, word, definition) VALUES ('ben', 1, '', '', '')",
    # In nobody's name; under ana's correction, at other words; and under her rule.
    DECISION + "(1, 9, 99999999999, 12, 1, 3, 'has', 'have', 'v', 'none', NULL, NULL)",
    DECISION + "(1, 9, 12884901889, 12, 1, 3, 'has', 'have', 'v', 'none', 1, NULL)",
    DECISION + "(1, 9, -12884901889, 12, 1, 3, 'has', 'have', 'v', 'covered', 1, NULL)",
    DECISION + "(1, 4, 12884901890, 8, 1, 2, 'bank', 'bank', 'n', 'none', 1, NULL)",
    DECISION + "(1, 9, 8589934593, 12, 1, 3, 'has', 'have', 'v', 'none', NULL, 1)",
    "INSERT INTO own_synsets (owner) VALUES ('ana')",
    "INSERT INTO synsets VALUES (1000009, 'x.n.own9', 'n', 0, 'noun.animal', 'x')",
    SENSE,
    "INSERT INTO relations VALUES (1000001, 'hypernym', 0, 2, 0, 0)",
    "INSERT INTO relations VALUES (0, 'hyponym', 1, 9, 0, 0)",
    "INSERT INTO fields (owner, name) VALUES ('ana', 'x')",
    "INSERT INTO field_items VALUES (1, 2, 12, NULL, true, true)",
]


@pytest.mark.parametrize("role", ["ben", "rita"])
def test_nothing_can_be_added_to_anothers_work(lab, role):
    before = everything(lab)
    with psycopg.connect(as_role(lab, role), autocommit=True) as connection:
        for statement in FORGERIES:
            assert outcome(connection, statement) == DENIED, statement
    assert everything(lab) == before


def test_an_empty_result_of_ones_own_displaces_nothing(lab):
    ben = wsddb.open(as_role(lab, "ben"))
    before = counts(ben)
    run_texts(ben, corpus="his", b="We.")
    with psycopg.connect(as_role(lab, "ben"), autocommit=True) as connection:
        for corpus in (1, 2):
            connection.execute(
                RUN + f"SELECT {corpus}, 'ben', method, parameters, '', true FROM runs LIMIT 1"
            )
        result = "INSERT INTO results (run_id, document_id, name, word_count) VALUES "
        for statement, expected in [
            (result + "(2, 1, 'a', NULL)", DENIED),  # a finished run
            (result + "(4, 1, 'a', NULL)", DENIED),  # a run in another corpus
            (result + "(3, 1, 'a', 0)", DENIED),
            (result + "(3, 1, 'a', NULL)", 1),
            ("UPDATE results SET word_count = 0", 1),
            ("INSERT INTO adopted_runs VALUES (3)", DENIED),
            ("UPDATE corpora SET method = 'lesk' WHERE name = 'shared'", 0),
        ]:
            assert outcome(connection, statement) == expected, statement
    assert counts(ben) == before


def test_an_adopted_run_cannot_be_changed_or_extended(lab):
    ana, ben = (wsddb.open(as_role(lab, role)) for role in ("ana", "ben"))
    ana.adopt(ben.run(HERS, "lesk", corpus="shared"))
    run_texts(ana, "lesk", "shared", b="A dog.")
    before = counts(ana)
    with psycopg.connect(as_role(lab, "ben"), autocommit=True) as connection:
        assert outcome(connection, "UPDATE results SET word_count = NULL") == 0
        assert outcome(connection, "UPDATE runs SET finished_at = NULL") == 0
        execute(lab, "UPDATE runs SET finished_at = NULL WHERE id = 2")  # as an upgrade may find it
        extension = "INSERT INTO results (run_id, document_id, name) VALUES (2, 2, 'b')"
        assert outcome(connection, extension) == DENIED
    assert counts(ana) == before


def test_the_owner_of_an_earlier_version_cannot_make_it_the_latest(lab):
    execute(lab, DOCUMENT + "(1, 'a', 'a', 1, 'ben', 0)")  # as release 0.1.0 allowed
    with psycopg.connect(as_role(lab, "ben"), autocommit=True) as connection:
        assert outcome(connection, "UPDATE documents SET version = 9") == 0


def test_a_teacher_whose_leave_has_ended_decides_nothing_more(lab):
    ana, ben = (wsddb.open(as_role(lab, role)) for role in ("ana", "ben"))
    ana.allow("ben", "shared")
    ben.rule("bank", "bank.n.02", corpus="shared")
    ana.allow("ben", "shared", allowed=False)
    with psycopg.connect(as_role(lab, "ben"), autocommit=True) as connection:
        forged = DECISION + "(1, 9, 8589934594, 12, 1, 3, 'has', 'have', 'v', 'none', NULL, 2)"
        assert outcome(connection, forged) == DENIED


def test_a_member_can_do_all_that_is_theirs_to_do(lab):
    ana, ben = (wsddb.open(as_role(lab, role)) for role in ("ana", "ben"))
    ana.rule("dog", "cat.n.01", corpus="shared", where=["year=1851"])
    his = wsddb.Document("b", "A dog by the river bank.", {"year": "1900"})
    ben.run([HERS, his], corpus="shared", only_new=True)
    assert counts(ben, run=2, document="a") == counts(ben, run=1)
    ben.run(replace(his, metadata={"year": "1851"}), corpus="shared")
    own = ben.define_sense("riverbank", "a river's edge", "land.n.01").sense
    ben.correct("b", (13, 23), own)
    ben.correct("a", (9, 20), "none")
    assert counts(ben) == {"bank.n.01": 1, "cat.n.01": 1, own: 1}
    ben.delete_document("b")
    run_texts(ben, corpus="his", c="A loan.")
    ben.correct("c", "loan", "none")
    ben.rule("loan", "money.n.01", corpus="his")
    ben.delete_corpus("his")
    assert counts(ben) == {"bank.n.01": 1}
    assert rows(ben, "SELECT content FROM texts") == [(TEXT,)]


def test_a_member_cannot_give_their_work_away_or_rewrite_history(lab):
    with psycopg.connect(as_role(lab, "ana"), autocommit=True) as connection:
        for statement in (
            "UPDATE runs SET owner = 'ben'",
            "UPDATE words SET sense_id = 0",
            "UPDATE corrections SET sense_id = 0",
            "UPDATE texts SET content = ''",
            "DELETE FROM corrections",
            "UPDATE decisions SET sense_id = 0",
            "UPDATE documents SET owner = 'ben'",
        ):
            with pytest.raises(psycopg.errors.InsufficientPrivilege):
                connection.execute(statement)
        assert outcome(connection, "DELETE FROM decisions WHERE correction_id = 1") == 0


@pytest.mark.parametrize("role", ["ben", "rita"])
def test_forbidden_commands_are_refused_with_a_reason(lab, role):
    before = everything(lab)
    with wsddb.open(as_role(lab, role)) as db:
        actions = [
            lambda: db.delete_run(1),
            lambda: db.delete_corpus("shared"),
            lambda: db.delete_document("a"),
            lambda: db.delete_rule(1),
            lambda: db.adopt(1),
            lambda: db.allow(role, "shared"),
            lambda: db.resume(1),
            lambda: db.grant(role, "member"),
        ]
        if role == "rita":
            actions += [lambda: run_texts(db, b=TEXT), lambda: db.correct("a", "bank", "2")]
        for action in actions:
            with pytest.raises(wsddb.WsddbError, match=r"[Oo]nly the|may not do that"):
                action()
        assert db.disambiguate("A dog.", "graph")[0].synset == "dog.n.01"
        assert len(list(db.find("bank"))) == 1
    assert everything(lab) == before


def test_deleting_never_takes_anothers_work(lab):
    ana, ben = (wsddb.open(as_role(lab, role)) for role in ("ana", "ben"))
    theirs = ben.run(HERS, "lesk", corpus="shared")

    def refused():
        for delete in (lambda: ana.delete_corpus("shared"), lambda: ana.delete_document("a")):
            with pytest.raises(wsddb.InputError, match="holds work by ben"):
                delete()
        with psycopg.connect(as_role(lab, "ana"), autocommit=True) as connection:
            assert outcome(connection, "DELETE FROM documents") == 0
            for table in ("texts", "corpora"):
                assert outcome(connection, f"DELETE FROM {table}") == "23503"

    refused()
    ben.delete_run(theirs)
    ben.correct("a", "plant", "1")
    refused()
    ana.delete_run(1)
    assert [each.author for each in ben.corrections()] == ["ana", "ben"]


def test_two_peoples_files_do_not_collide(lab):
    ana, ben = (wsddb.open(as_role(lab, role)) for role in ("ana", "ben"))
    run_texts(ana, notes="A dog."), run_texts(ben, notes="A cat.")
    assert [word.text for word in ana.words()] == ["dog"]
    assert rows(
        ben, "SELECT corpus, text FROM current_senses WHERE document = 'notes' ORDER BY 1"
    ) == [("ana", "dog"), ("ben", "cat")]
    ben.delete_corpus("ben")
    assert [each.name for each in ana.corpora()] == ["ana", "shared"]


def test_disagreement_is_shown_and_is_not_gold(lab):
    ben = wsddb.open(as_role(lab, "ben"))
    ben.correct("a", "bank", "2")
    best = "SELECT synset, corrected_by, disputed FROM best_senses WHERE lemma = 'bank'"
    assert rows(ben, best) == [("depository.n.01", "ben", True)]
    assert [(each.author, each.synset) for each in ben.corrections(disputed=True)] == [
        ("ana", "bank.n.01"),
        ("ben", "depository.n.01"),
    ]
    with pytest.raises(wsddb.InputError, match="no undisputed"):
        ben.evaluate()
    ben.correct("a", "bank", "1")
    assert rows(ben, best) == [("bank.n.01", "ben", False)]


def test_access_can_be_lowered_and_taken_away(lab):
    command("grant", "ana", "reader", db=lab)
    assert (
        "may not do that"
        in command("run", "-t", "dog", "-m", "first", db=as_role(lab, "ana"), status=1).stderr
    )
    command("grant", "ana", "none", db=lab)
    assert "wsddb grant" in command("senses", db=as_role(lab, "ana"), status=1).stderr
    assert (
        "no role" in command("grant", 'x"; DROP TABLE runs; --', "reader", db=lab, status=1).stderr
    )
    assert "cannot be limited" in command("grant", "postgres", "reader", db=lab, status=1).stderr


def test_no_password_is_shown_or_stored(lab):
    shown = [
        command("load", db=lab).stderr,
        repr(wsddb.open(lab)),
        command("list", "-f", "csv", db=lab).stdout,
    ]
    shown.append(command("list", db=lab.replace(PASSWORD, PASSWORD + "x"), status=1).stderr)
    assert "password authentication failed" in shown[-1]
    assert PASSWORD not in repr([shown, everything(lab)])


def test_a_database_moves_to_postgresql_and_back(make_database):
    start, server, archive = (
        make_database("sqlite", "tiny"),
        make_database("postgresql"),
        make_database("sqlite"),
    )
    with wsddb.open(start) as db:
        run_texts(db, "graph", a="🙂 " + TEXT)
        db.adopt(db.run(replace(HERS, name="b"), "ranker"))
        db.rule("plant", db.define_sense("plant", "a spy", "worker.n.01").sense)
        db.correct("b", "bank", "2", note="tab\there")
        views = [name for (name,) in db.sql("SELECT name FROM sqlite_master WHERE type = 'view'")]
    execute(start, "INSERT INTO fields (owner, name) VALUES ('ana', 'pets')")
    execute(start, "INSERT INTO field_items VALUES (1, 1, 12, NULL, true, false)")
    command("copy", server, db=start)
    command("copy", archive, db=server)
    assert "already holds data" in command("copy", archive, db=server, status=1).stderr

    def contents(url):
        with wsddb.open(url) as db:
            listed = [
                list(each) for each in (db.runs(), db.documents(), db.corrections(), db.data())
            ]
            for view in views:  # times are compared above, where both databases give datetimes
                columns = [
                    each
                    for each in db.sql(f"SELECT * FROM {view}").columns
                    if not each.endswith("_at")
                ]
                listed.append(set(db.sql(f"SELECT {', '.join(columns)} FROM {view}")))
            return listed, list(db.words(db.run(wsddb.Document("c", TEXT), "ranker", corpus="new")))

    original = contents(start)
    assert contents(server) == contents(archive) == original
    assert all(original[0])
