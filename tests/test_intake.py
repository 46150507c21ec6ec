"""Folders, archives and names, and that a file is taken whole or not at all."""

import gzip

import pytest
import samples
from conftest import Notes, write

import wsddb
from wsddb import Reading
from wsddb.formats import decoding
from wsddb.formats.intake import Intake


def take(*paths, **options):
    """The documents by name, the intake, and its notes."""
    progress = Notes()
    with Intake() as intake:
        intake.read(paths, Reading(**options), progress)
        found = {each.name: each for batch in intake.batches() for each in batch}
    return found, intake, progress.notes


def test_a_file_that_fails_late_gives_no_documents():
    write("a.csv", "text\nA dog\n"), write("c.csv", "text\nA fox\n"), write("d.csv", "text\n")
    write("b.csv", "n,text\n" + "1,A cat that runs far\n" * 50 + '2,"A hen\n')
    found, intake, _ = take("a.csv", "b.csv", "c.csv", "d.csv")
    assert {name: each.text for name, each in found.items()} == {
        "a.csv#1": "A dog",
        "c.csv#1": "A fox",
    }
    assert intake.files == ["a.csv", "c.csv", "d.csv"]
    assert intake.problems[0].startswith("b.csv: the row at line 52")


def test_records_with_no_text_are_counted_in_one_note():
    write("a.jsonl", '{"gone": 1}\n{"text": "A dog"}\n'), write("b.csv", "n,text\n1, \n")
    found, intake, notes = take("a.jsonl", "b.csv")
    assert (list(found), intake.problems) == (["a.jsonl#2"], [])
    assert notes == ["Passed over as records with no text: 2, such as a.jsonl, line 1."]


FOLDER = {
    "a.html": "A dog",
    "a_files/frame.html": "An advert",
    "b.txt.bak": "A copy",
    "b.txt~": "A copy",
    "site.css": "p {}",
    "my_files/b.txt.gz": gzip.compress(b"A cat"),
    "__MACOSX/._a.html": "x",
}


def test_by_products_are_no_documents_in_a_folder_or_an_archive():
    for name, content in FOLDER.items():
        write(f"in/{name}", content)
    found, _, notes = take("in", write("in.zip", samples.zipped(FOLDER)))
    assert list(found) == [
        f"{place}{name}" for place in ("in/", "in.zip#") for name in ("a.html", "my_files/b.txt.gz")
    ]
    assert notes == ["Passed over as not text files: 8, such as in/a_files."]


def test_a_bad_member_is_named_and_the_others_are_taken():
    write("a.zip", samples.zipped({"a.pdf": "x", "b/c.csv": "id,text\nk,A dog\n"}))
    found, intake, _ = take("a.zip")
    assert (list(found), intake.files) == (["a.zip#b/c.csv#k"], ["a.zip#b/c.csv"])
    assert intake.problems[0].startswith("a.zip#a.pdf: it is not a whole PDF")


def test_the_size_limit_is_on_all_that_an_archive_unpacks_to(monkeypatch):
    monkeypatch.setattr(decoding, "FILE_BYTES", 1_000_000)
    write("a.zip", samples.zipped({f"{n}.txt": "dog " * 100_000 for n in range(3)}))
    write("b.docx", samples.docx(samples.paragraph("dog " * 300_000)))
    write("c.xlsx", samples.xlsx(a=[["text"], *([f"{n} " * 9000] for n in range(10, 60))]))
    found, intake, _ = take("a.zip", "b.docx", "c.xlsx")
    assert not found
    assert ["over the limit of 1 MB" in each for each in intake.problems] == [True] * 3


@pytest.mark.parametrize(
    "pattern", ["{Kind}/{year}-{who}.md", "{kind}\\{year}-{who}", "*/{kind}/{year}-{who}.*"]
)
def test_names_give_metadata(pattern):
    (
        write("in/talks/1837-Van-Buren.md", "---\nwho: x\ntitle: Dogs\n---\nA dog"),
        write("in/b.md", "x"),
    )
    write("a.zip", samples.zipped({"notes/1901-Lee.md": "A cat"}))
    found, _, notes = take("in", "a.zip", name_pattern=pattern)
    assert [each.metadata for each in found.values()] == [
        None,
        {"kind": "talks", "year": "1837", "who": "Van-Buren", "title": "Dogs"},
        {"kind": "notes", "year": "1901", "who": "Lee"},
    ]
    assert notes == [f"Names that do not fit {pattern}: 1, such as in/b.md."]


@pytest.mark.parametrize("pattern", ["", "a.txt", "{a}-{A}", "{a}{b}", "{a-{b}"])
def test_a_bad_name_pattern_is_refused(pattern):
    with pytest.raises(wsddb.InputError, match="keys in braces"):
        Reading(name_pattern=pattern)


def test_skipped_spans_get_no_rows_and_offsets_hold(db):
    marker = "*** {} OF THE PROJECT GUTENBERG EBOOK CAT ***"
    text = f"A cat.\n{marker.format('START')}\nWe saw a dog.\n{marker.format('END')}\nA bank."
    run = db.run(write("a.txt", text), "first")
    assert [(word.lemma, text[word.start : word.end]) for word in db.words(run)] == [
        ("see", "saw"),
        ("dog", "dog"),
    ]
    assert list(db.sql("SELECT text FROM sentences")) == [("We saw a dog.",)]


@pytest.mark.parametrize("encoding", ["utf-8", "cp437"])
def test_a_members_name_is_read_though_its_encoding_is_not_marked(encoding):
    name = "café.txt".encode(encoding)
    plain = "x" * (len(name) - 4) + ".txt"
    found, _, _ = take(
        write("a.zip", samples.zipped({plain: "A dog"}).replace(plain.encode(), name))
    )
    assert list(found) == ["a.zip#café.txt"]
