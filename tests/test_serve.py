"""What the served pages show and do, with no JavaScript."""

import csv
import io
import tempfile
import zipfile
from pathlib import Path

import pytest
from conftest import KINDS, command, run_texts, write
from serving import add_corpus, of_class, pages_of

import wsddb
from wsddb.documents import NamedFile
from wsddb.formats import decoding
from wsddb.reports import passages


@pytest.fixture
def pages(make_database, request):
    add_corpus(url := make_database(getattr(request, "param", "sqlite"), "tiny"))
    with pages_of(url) as opened:
        yield opened


@pytest.fixture
def empty(make_database, tmp_path, monkeypatch):
    url = make_database("sqlite", "tiny")
    (tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary"))
    with pages_of(url) as opened:
        yield opened
    assert list(Path("temporary").glob("wsddb-*")) == []


def total(page):
    return int(page.get_element_by_id("total").text.split()[0])


def ticks(page):
    return page.xpath("//input[@name='line']/@value")


def counts(db, word):
    return {each.sense: each.occurrences for each in db.senses(word)}


def test_every_count_leads_to_that_many_lines(pages):
    for view, given, path in (
        ("senses", {"q": "bank, dog"}, "//td[@class='n uses']/a"),
        ("senses", {"q": "animal.n.01", "widen": "kinds", "where": "author=ben"}, "//td[3]/a"),
        ("trend", {"q": "bank", "bin": "decade"}, "//*[@id='rates']//a"),
        ("trend", {"q": "animal.n.01", "widen": "kinds", "by": "author"}, "//*[@id='rates']//a"),
        ("compare", {"focus": "author=ben", "against": "author=ana"}, "//*[@id='concepts']//td/a"),
    ):
        links = pages.get(view, **given).xpath(path)
        assert links, view
        for link in links:
            assert total(pages.follow(link)) == int(link.text.strip("()")), link.get("href")
    (give,) = pages.get("collocates", q="loan").xpath("//tr[th/a='give']")
    assert total(pages.follow(give[0][0])) == int(give[1].text) == 2


def test_lines_are_paged_sampled_and_downloaded_whole(pages):
    run_texts(pages.db, "ranker", "tales", many="We saw a leaf.\n" * 120)
    page, seen = pages.get("lines", q="leaf", sort="right"), []
    while following := page.xpath("//a[@rel='next']"):
        seen += ticks(page)
        page = pages.follow(following[0])
    assert len({*seen, *ticks(page)}) == total(page) == 120
    drawn = [ticks(pages.get("lines", q="leaf", sample=5, seed=seed)) for seed in (1, 1, 2)]
    assert drawn[0] == drawn[1] != drawn[2]
    sheet = pages.client.get(f"{pages.folder}lines?q=leaf&download=csv").data.decode("utf-8-sig")
    assert len(list(csv.DictReader(io.StringIO(sheet)))) == 120


def test_every_download_that_a_view_offers_is_a_file_of_its_kind(empty):
    add_corpus(empty.db.location)
    empty.db.rule("cat", "name", corpus="tales")
    openings = {"csv": b"\xef\xbb\xbf", "xlsx": b"PK", "svg": b"<svg", "png": b"\x89PNG"}
    for view in " overview senses lines trend collocates compare review queue rules".split(" "):
        links = empty.get(view, q="bank", focus="author=ana").xpath("//*[@class='downloads']/a")
        assert links, view
        for address in (link.get("href") for link in links):
            with empty.client.get(address) as answer:
                assert answer.data.startswith(openings[address.rpartition("=")[2]]), address
                assert answer.headers["Content-Disposition"].startswith("attachment")
                assert answer.headers["Cache-Control"] == "no-store"


def test_selected_lines_are_corrected_and_can_be_corrected_back_and_again(pages):
    lines = ticks(pages.get("lines", q="bank"))
    for sense in ("bank.n.01", "bank.n.02", "bank.n.01"):
        page = pages.post("correct", line=lines, sense=sense, back=f"{pages.folder}lines?q={sense}")
        assert (of_class(page, "note")[0], total(page)) == (f"4 lines set to {sense}.", 4)
    refusal = pages.post("correct", 400, line=lines, sense="bank.n.09")
    assert of_class(refusal, "problem") == ["WordNet has no sense 'bank.n.09'."]


def test_the_panel_marks_its_word_and_needs_no_model(pages, monkeypatch):
    place = {"corpus": "tales", "name": "1901-ana.txt", "at": 26}
    assert "+" in pages.client.get(f"{pages.folder}reason", query_string=place).json["message"]
    monkeypatch.delattr("wsddb.methods.models.Models.disambiguator")
    (quoted,) = pages.get("word", part=1, **place).xpath("//blockquote")
    assert list(quoted.itertext()) == ["The ", "bank", " gave money."]


def test_a_judged_sample_gives_the_words_accuracy(pages):
    first, *others = ticks(pages.get("queue", q="bank", sample=3))
    pages.post("correct", line=first, sense="none")
    pages.post("correct", line=others, sense="ok")
    claim = next(iter(pages.db.check_word("bank")))
    assert (claim.lines, claim.right) == (3, 2)


def test_a_sense_of_ones_own_is_defined_ruled_and_undone(pages):
    page = pages.post("define", words="hound, cur", gloss="a keen fan", kind_of="worker.n.01")
    own = page.get_element_by_id("rule").fields["sense"]
    pages.post("make-rule", corpus="tales", word="hound", sense=own, condition="author=ben")
    assert counts(pages.db, "hound") == {own: 1}
    pages.post("undo-rule", rule=1)
    assert counts(pages.db, "hound") == {"hound.n.01": 1}


def test_a_field_grows_by_the_senses_ticked(pages):
    pages.post("add-to-field", field="My pets", sense="dog.n.01", include="synonyms")
    page = pages.post("add-to-field", field="my pets", sense="cat.n.01", include="sense")
    assert set(page.xpath("//tr/th/a/text()")) == {"dog.n.01", "hound.n.01", "cat.n.01"}
    pages.post("delete-field", field="field:my_pets")
    assert list(pages.db.fields()) == []


def test_a_note_stays_with_the_request_that_caused_it(pages):
    run_texts(pages.db, "first", "other", a="The bank.")
    assert of_class(pages.get("senses", q="bank"), "note") == [
        "These counts mix the methods first and ranker, which are not alike."
    ]
    assert of_class(pages.get("senses", q="bank", corpus="tales"), "note") == []


@pytest.mark.parametrize("unit", ["🙂 A hot\n\ndog gave up.\r\n", "hot dog ", "x"])
def test_a_documents_pages_meet_exactly_and_never_cut_a_word(db, unit, monkeypatch):
    monkeypatch.setattr(passages, "PAGE_CHARACTERS", 101)
    monkeypatch.setattr(passages, "_REACH", 30)
    text = unit * (700 // len(unit)) if unit != "x" else "-" * 700
    sections = [wsddb.Section("chapter", "I", 0, 300), wsddb.Section("chapter", "II", 300, 680)]
    db.run(wsddb.Document("a", text, sections=sections), "first")
    found = [db.passage("a")]
    while found[-1].end < len(text):
        found.append(db.passage("a", found[-1].end))
        assert db.passage("a", found[-1].start - 1) == found[-2]
    assert "".join(page.text for page in found) == text
    assert max(len(page.text) for page in found) < 200
    assert [w[:2] for page in found for w in page.words if w.end <= page.end] == [
        (word.start, word.end) for word in db.words()
    ]
    assert db.passage("a", 10**9) == found[-1]
    assert (found[0].sections, found[0].contents) == (sections[:1], sections)


@pytest.mark.parametrize("pages", KINDS, indirect=True)
def test_filters_offer_the_values_that_there_are_now_unless_they_are_many(pages):
    assert pages.db.facets("tales", most=2) == {"author": ["ana", "ben"], "year": []}
    pages.db.run(
        wsddb.Document("1901-ana.txt", "A cat.", {"author": "cy"}), "first", corpus="tales"
    )
    assert pages.db.facets("tales", most=2) == {"author": ["ben", "cy"], "year": ["1912", "1923"]}


def test_uploads_keep_their_names_and_a_second_is_a_new_version(empty):
    write("secret.txt", "The money.")
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as zipped:
        zipped.writestr("in/1950-cat.txt", "A cat.")
    page = empty.upload(
        {
            "../up/1901-é: a?.txt": b"A dog.",
            str(Path("secret.txt").absolute()): b"A leaf.",
            "rows.csv": b"id,text\na,The river.\nb,The city.\n",
            "all.zip": archive.getvalue(),
        },
        name_pattern="{year}-{who}.txt",
        sheet=(io.BytesIO(b"file,kind\nsecret.txt,memo\nlost.txt,memo\n"), "about.csv"),
        metadata="secret.txt",
        text="A loan.\r\n",
        title="Mine",
    )
    assert "Rows of about.csv that match no file: 1, such as 'lost.txt'." in of_class(page, "note")
    assert {each.document: each.metadata for each in empty.db.catalogue(limit=9).entries} == {
        "1901-é: a?.txt": {"year": "1901", "who": "é: a?"},
        "secret.txt": {"kind": "memo"},
        "rows.csv#a": {"id": "a"},
        "rows.csv#b": {"id": "b"},
        "all.zip#in/1950-cat.txt": {"year": "1950", "who": "cat"},
        "Mine": {},
    }
    assert [empty.db.passage(each).text for each in ("secret.txt", "Mine")] == [
        "A leaf.",
        "A loan.\n",
    ]

    page = empty.upload({"rows.csv": b"id,text\na,The land.\n", "bad.csv": b"id,body\n1,A cat.\n"})
    assert of_class(page, "problem") == ["bad.csv: it has no column 'text' (found: id, body)."]
    assert counts(empty.db, ["river", "city", "land"]) == {"land.n.01": 1}


def test_the_command_line_still_gets_its_advice(empty):
    done = command("run", write("bad.csv", "id,body\n1,A cat.\n"), db=empty.db.location, status=1)
    assert done.stderr.endswith("body). Name the column that holds the text (--text-column).\n")


def test_uploads_that_cannot_work_are_refused_and_leave_nothing(empty, monkeypatch):
    def files(*names):
        return [(io.BytesIO(b"A dog. " * 200), name) for name in names]

    for fields in ({}, {"files": files("a", "b/a")}, {"files": files("..")}, {"format": "x"}):
        empty.post("upload", 400, corpus="tales", **fields)
    empty.app.config["MAX_CONTENT_LENGTH"] = 1000
    assert "256 MB" in of_class(empty.post("upload", 413, files=files("a")), "problem")[0]
    assert empty.site.jobs.all == {}
    monkeypatch.setattr(decoding, "FILE_BYTES", 5)
    with pytest.raises(wsddb.SkippedFilesError, match=r"^a\.txt: it is over the limit"):
        empty.db.run([NamedFile("a.txt", write("0", "A long dog."))], "first", corpus="tales")


def test_a_run_can_be_stopped(empty):
    with empty.db._store.writing():  # so that it cannot finish first
        page = empty.post("upload", corpus="tales", method="first", text="A dog.")
        empty.post("stop-job", id=(id := page.xpath("//input[@name='id']/@value")[0]))
        empty.site.jobs.all[id].ended.wait()
    assert of_class(empty.get("job", id=id), "problem")[0].startswith("The run was stopped.")
    assert list(empty.db.corpora()) == []
