"""Which stored document a file or a row is, and deleting them."""

import zipfile
from pathlib import Path

import pytest
from conftest import command, counts, on_sqlite, rows, run_texts, write

import wsddb

pytestmark = pytest.mark.mostly_python


def run(db, *paths, **options):
    return db.run([str(each) for each in paths], "first", corpus="c", **options)


def table(**texts):
    return "id,text\n" + "".join(f"{id[1:]},A {text}.\n" for id, text in texts.items())


def words(db, **scope):
    return sorted(sense.partition(".")[0] for sense in counts(db, **scope).elements())


def test_a_table_run_again_replaces_its_rows(db, notes):
    run(db, write("t.csv", table(r5="dog", r4="cat", r3="loan")))
    run(db, "t.csv")
    assert words(db) == ["cat", "dog", "loan"]
    db.correct("t.csv#4", "cat", "leaf.n.01")
    run(db, write("t.csv", table(r5="dog", r3="river", r9="city")), only_new=True)
    assert words(db) == ["city", "dog", "river"]
    assert notes.notes[-1] == (
        "Documents: 1 new, 1 changed (t.csv#3), 1 unchanged, 1 no longer in their files (t.csv#4)."
    )
    assert [each.documents for each in db.corpora()] == [3]
    run(db, write("t.csv", table(r4="cat")), only_new=True)
    assert words(db) == ["leaf"]


@on_sqlite
def test_a_table_that_cannot_be_read_keeps_its_rows(db):
    run(db, write("t.csv", table(r1="dog")))
    with pytest.raises(wsddb.SkippedFilesError, match="no column 'text'"):
        run(db, write("t.csv", "id,other\n1,A cat.\n"), write("a.txt", "A loan."))
    assert words(db) == ["dog", "loan"]


@on_sqlite
def test_a_file_that_becomes_lines_counts_once(db):
    write("a.txt", "A dog.\nA cat.\n")
    for lines in (False, True, False):
        run(db, "a.txt", reading=wsddb.Reading(lines=lines))
        assert words(db) == ["cat", "dog"]


@on_sqlite
def test_a_file_is_no_row_of_one_whose_name_begins_its_own(db):
    run(db, write("C#", "A dog."), write("C", "A cat."))
    run(db, "C")
    assert words(db) == ["cat", "dog"]


def test_a_file_counts_once_however_its_path_is_written(db, notes, monkeypatch):
    path = Path(write("in/a.txt", "A dog.")).resolve()
    run(db, path, "in/a.txt", "./in/../in/a.txt")
    monkeypatch.chdir("in")
    run(db, "a.txt")
    assert notes.notes[-1] == "Documents: 0 new, 0 changed, 1 unchanged."
    assert words(db) == words(db, document="a.txt") == words(db, document=str(path)) == ["dog"]


def test_either_slash_names_a_document(db):
    run(db, write("in/a.txt", "A dog."))
    run_texts(db, None, "c", **{"in\\a.txt": "A cat."})
    assert words(db) == words(db, document="in\\a.txt") == ["cat"]
    with pytest.raises(wsddb.InputError, match=r"Two documents are named 'in/a\.txt'"):
        run_texts(db, None, "c", **{"in\\a.txt": "A cat.", "in/a.txt": "A loan."})


def test_a_tables_rows_stay_together_under_two_spellings(db):
    run(db, Path(write("t.csv", table(r1="dog", r2="cat"))).resolve())
    run(db, write("t.csv", table(r1="dog", r3="loan")))
    assert words(db) == words(db, document="t.csv") == ["dog", "loan"]
    db.delete_document("t.csv")
    assert list(db.documents()) == []


@on_sqlite
def test_an_archive_with_a_damaged_member_counts_once(db):
    with zipfile.ZipFile("a.zip", "w") as archive:
        archive.writestr("a.txt", "A dog.")
        archive.writestr("b.docx", "not what it says")
    for path in ("a.zip", Path("a.zip").resolve()):
        with pytest.raises(wsddb.SkippedFilesError, match="not a whole Word document"):
            run(db, path)
    assert words(db) == ["dog"]


@on_sqlite
@pytest.mark.parametrize("compression", ["DEFLATED", "BZIP2", "LZMA", "ZSTANDARD"])
def test_damage_is_named_under_every_compression(db, compression):
    with zipfile.ZipFile("a.zip", "w", getattr(zipfile, f"ZIP_{compression}")) as archive:
        archive.writestr("a.txt", "A cat. " * 50)
        archive.writestr("b.txt", "A dog.")
    data = bytearray(Path("a.zip").read_bytes())
    start = data.index(b"a.txt") + len("a.txt")
    data[start + 2 : start + 12] = b"\xff" * 10
    Path("a.zip").write_bytes(data)
    with pytest.raises(wsddb.SkippedFilesError, match="not a whole zip"):
        run(db, "a.zip")
    assert words(db) == ["dog"]


@on_sqlite
def test_a_folder_can_be_moved(db, monkeypatch):
    write("one/a.txt", "A dog.")
    monkeypatch.chdir("one")
    run(db, "a.txt")
    monkeypatch.chdir(Path.cwd().rename(Path.cwd().with_name("two")))
    for path in ("a.txt", Path("a.txt").resolve()):
        assert run(db, path, only_new=True).documents == 0


@pytest.mark.parametrize(
    ("name", "one", "other"),
    [
        ("notes.txt", "A dog.", "A cat."),
        ("t.csv", table(r1="dog", r2="city"), table(r1="cat")),
    ],
)
def test_another_projects_file_of_one_name_is_noticed_and_both_can_be_kept(
    db, notes, monkeypatch, name, one, other
):
    first = Path(write(f"one/{name}", one)).resolve()
    second = Path(write(f"two/{name}", other)).resolve()
    monkeypatch.chdir(first.parent)
    run(db, name)
    both = sorted([*words(db), "cat"])
    monkeypatch.chdir(second.parent)
    run(db, name)
    assert f"1 changed ({name}" in notes.notes[-1]
    assert words(db) == ["cat"]
    for folder, path in [(second, first), (first, name), (second, name), (first, second)]:
        monkeypatch.chdir(folder.parent)
        run(db, path)
        assert words(db) == both


@on_sqlite
def test_a_file_keeps_its_document_beside_another_that_has_its_name(db, monkeypatch):
    write("one/a.txt", "A dog."), write("two/a.txt", "A cat.")
    monkeypatch.chdir("one")
    run(db, "a.txt")
    db.correct("a.txt", "dog", "leaf.n.01")
    monkeypatch.chdir("../two")
    run(db, "a.txt", "../one/a.txt")
    assert words(db) == ["cat", "leaf"]


def test_a_files_place_does_not_name_another_corpuss_document(db):
    run(db, write("a.txt", "A dog."))
    run_texts(db, corpus="other", **{"a.txt": "A cat."})
    assert words(db, document=str(Path("a.txt").resolve())) == ["dog"]


def test_new_metadata_does_not_analyse_the_text_again(db, notes, no_analysis):
    before = list(db.words(db.run(wsddb.Document("a", "A dog.", {"year": "1"}), "ranker")))
    no_analysis()
    for year, only_new in [("2", False), ("3", True)]:
        db.run(wsddb.Document("a", "A dog.", {"year": year}), "ranker", only_new=only_new)
        assert "1 with new metadata" in " ".join(notes.notes[-2:])
        assert words(db, where={"year": year}) == ["dog"]
    assert list(db.words(2)) == before
    assert [each.version for each in db.documents()] == [1]


def test_rules_follow_the_metadata_of_a_row_that_comes_back(db):
    run(db, write("t.csv", "id,text,kind\n1,A dog.,pet\n2,A loan.,wild\n"))
    db.rule("dog", "cat.n.01", corpus="c", where=["kind=pet"])
    run(db, write("t.csv", "id,text,kind\n2,A loan.,wild\n"))
    run(db, write("t.csv", "id,text,kind\n1,A dog.,wild\n"), only_new=True)
    assert words(db) == words(db, run=1, document="t.csv#1") == ["dog"]


def test_deleting_a_document_takes_its_versions_and_the_texts_that_nothing_else_uses(db, url):
    run_texts(db, a="A dog.", b="A cat."), run_texts(db, a="A cat.")
    db.correct("a", "cat", "none")
    command("delete", "document", "a", "--yes", db=url)
    assert (words(db), list(db.corrections())) == (["cat"], [])
    assert rows(db, "SELECT content FROM texts") == [("A cat.",)]
    assert "no document 'a'" in command("delete", "document", "a", "--yes", db=url, status=1).stderr


def test_the_databases_owner_deletes_a_corpus_that_two_people_added_to(team):
    run_texts(team("ana"), corpus="c", a="A dog.")
    run_texts(team("ben"), corpus="c", a="A dog.", b="A cat.")
    team("ben").correct("a", "dog", "none")
    team("keeper").delete_corpus("c")
    for name in ("corpora", "texts", "runs", "words", "corrections", "decisions"):
        assert rows(team("keeper"), f"SELECT count(*) FROM {name}") == [(0,)]


@on_sqlite
def test_deleting_gives_sqlites_space_back(db, url):
    def size():
        return sum(each.stat().st_size for each in Path(url).parent.iterdir())

    empty, text = size(), "The bank gave a loan. " * 5000
    for delete in (db.delete_corpus, db.delete_document):
        run_texts(db, corpus="c", c=text)
        assert size() > empty + 1_000_000
        delete("c")
        assert size() < empty + 100_000
