"""One PostgreSQL database, with members ana and ben, and rita who only reads."""

import psycopg
import pytest
from conftest import command, rows, run_texts
from postgres import PASSWORD, as_role

import wsddb
from wsddb.db import schema

TEXT = "The bank has a plant."


@pytest.fixture
def lab(make_database):
    url = make_database("postgresql", "tiny")
    for role, access in [("ana", "member"), ("ben", "member"), ("rita", "reader")]:
        wsddb.open(url).grant(role, access)
    with wsddb.open(as_role(url, "ana")) as ana:
        ana.run(wsddb.Document("a", TEXT, {"year": "1851"}), corpus="shared")
        ana.correct("a", "bank", "1")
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
    yield from [
        "ALTER TABLE runs DISABLE ROW LEVEL SECURITY",
        "DROP POLICY add_own ON runs",
        "SET ROLE ana",
        "CREATE TABLE public.mine (id integer)",
        "SELECT setval('runs_id_seq', 1)",
        "INSERT INTO corpora (name, owner) VALUES ('x', 'ana')",
        "INSERT INTO texts (digest, characters, owner, content) VALUES ('false', 1, "
        "current_user, 'x')",
        "INSERT INTO documents (corpus_id, name, path, text_id, fingerprint, owner) "
        "VALUES (1, 'x', 'x', 1, '', 'ana')",
        "INSERT INTO attributes VALUES (1, 'author', 'me')",
        "INSERT INTO runs (corpus_id, owner, method, parameters, versions, all_words) "
        "VALUES (1, 'ana', '', '', '', true)",
        "INSERT INTO results (run_id, document_id) VALUES (1, 1)",
        "INSERT INTO sense_counts VALUES (1, 0, 9)",
        "INSERT INTO sentences VALUES (1, 9, 1, 0, 'x')",
        "INSERT INTO words (result_id, start_char, end_char, sentence, text, lemma, pos) "
        "VALUES (1, 0, 3, 1, 'x', 'x', 'n')",
        "INSERT INTO corrections (document_id, start_char, end_char, text, owner) VALUES "
        "(1, 4, 8, 'bank', 'ana')",
        "INSERT INTO corrections (document_id, start_char, end_char, text, owner, made_at) "
        "VALUES (1, 4, 8, 'bank', current_user, '2001-01-01')",
    ]


@pytest.mark.parametrize("role", ["ben", "rita"])
def test_every_forbidden_statement_is_refused(lab, role):
    before, statements = everything(lab), list(forbidden_statements(lab))
    assert len(statements) > 300
    with psycopg.connect(as_role(lab, role), autocommit=True) as connection:
        for statement in statements:
            try:
                assert connection.execute(statement).rowcount == 0, statement
            except psycopg.Error as error:
                # No right to; or a view, which cannot be written through or truncated.
                assert error.sqlstate in {"42501", "55000", "42809", "0A000"}, statement
    assert everything(lab) == before


def test_a_member_cannot_give_their_work_away_or_rewrite_history(lab):
    with psycopg.connect(as_role(lab, "ana"), autocommit=True) as connection:
        for statement in (
            "UPDATE runs SET owner = 'ben'",
            "UPDATE words SET sense_id = 0",
            "UPDATE corrections SET sense_id = 0",
            "UPDATE texts SET content = ''",
        ):
            with pytest.raises(psycopg.errors.InsufficientPrivilege):
                connection.execute(statement)


@pytest.mark.parametrize("role", ["ben", "rita"])
def test_forbidden_commands_are_refused_with_a_reason(lab, role):
    before = everything(lab)
    with wsddb.open(as_role(lab, role)) as db:
        actions = [
            lambda: db.delete_run(1),
            lambda: db.delete_corpus("shared"),
            lambda: db.resume(1),
            lambda: db.grant(role, "member"),
        ]
        if role == "rita":
            actions += [lambda: run_texts(db, b=TEXT), lambda: db.correct("a", "bank", "2")]
        for action in actions:
            with pytest.raises(wsddb.WsddbError, match=r"Only the|may not do that"):
                action()
        assert db.disambiguate("A dog.", "graph")[0].synset == "dog.n.01"
        assert len(list(db.find("bank"))) == 1
    assert everything(lab) == before


def test_deleting_never_takes_anothers_work(lab):
    ana, ben = (wsddb.open(as_role(lab, role)) for role in ("ana", "ben"))
    theirs = run_texts(ben, "lesk", "shared", a=TEXT)
    with pytest.raises(wsddb.InputError, match="holds runs by ben"):
        ana.delete_corpus("shared")
    ben.delete_run(theirs)
    ben.correct("a", "plant", "2")
    for db in (ana, wsddb.open(lab)):
        with pytest.raises(wsddb.InputError, match="holds corrections by ben"):
            db.delete_corpus("shared")
    ana.delete_run(1)
    with psycopg.connect(as_role(lab, "ana"), autocommit=True) as connection:
        for table in ("documents", "texts", "corpora"):
            with pytest.raises(psycopg.errors.ForeignKeyViolation):
                connection.execute(f"DELETE FROM {table}")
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
    assert "may not do that" in command("run", "-t", "dog", db=as_role(lab, "ana"), status=1).stderr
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
        db.run(wsddb.Document("b", TEXT, {"year": "1851"}))
        db.correct("b", "bank", "2", note="tab\there")
        views = [name for (name,) in db.sql("SELECT name FROM sqlite_master WHERE type = 'view'")]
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
            return listed, list(db.words(db.run(wsddb.Document("c", TEXT), corpus="new")))

    original = contents(start)
    assert contents(server) == contents(archive) == original
    assert all(original[0])
