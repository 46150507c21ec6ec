import gzip
import json
import random

import pytest
import tiny
from conftest import command, rows, write

import wsddb
from wsddb import Reading
from wsddb.formats import decoding

pytestmark = pytest.mark.mostly_python

TEXT = "“The café’s naïve dog”—we saw it.\nThe bank gave a loan.\n\nWe saw a cat.\n"


def texts(db, *paths, **options):
    run = db.run(paths, "first", reading=Reading(**options))
    query = f"""SELECT document, text FROM document_texts JOIN results USING (document_id)
        WHERE run_id = {run.id} ORDER BY results.id"""
    return dict(rows(db, query))


def problem(db, path, **options):
    with pytest.raises(wsddb.SkippedFilesError) as caught:
        db.run(path, "first", reading=Reading(**options))
    assert caught.value.run is None
    assert str(caught.value).startswith(f"{path}: ")
    return str(caught.value)


def test_encodings_and_line_ends_give_the_same_senses(db):
    expected = [
        (w.text, w.sense_key, w.confidence, w.sentence_number) for w in db.disambiguate(TEXT)
    ]
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252"):
        for line_end in ("\n", "\r\n", "\r"):
            text = TEXT.replace("\n", line_end)
            assert texts(db, write("a.txt", text.encode(encoding))) == {"a.txt": text}
            assert [
                (w.text, w.sense_key, w.confidence, w.sentence_number)
                for w in db.words(db.run("a.txt"))
            ] == expected


def test_short_texts_are_decoded_rightly():
    chance = random.Random(0)
    words = "a the dog café naïve “so” it’s — £5 Straße señor 42 ... ! \n".split(" ")
    for _ in range(400):
        for encoding, extra in (
            ("utf-8", ["🙂", "中文", "Ωμέγα", "ﬁ", "\0", "\x1b[0m"]),
            ("cp1252", []),
            ("utf-16", ["🙂"]),
        ):
            text = " ".join(chance.choices(words + extra, k=chance.randint(1, 8)))
            assert decoding.read_text(write("a.txt", text.encode(encoding))) == text, encoding


def test_the_encoding_can_be_given(db):
    write("a.txt", "Łódź dog".encode("iso8859-2"))
    assert texts(db, "a.txt", encoding="iso8859-2") == {"a.txt": "Łódź dog"}
    assert "not utf-8" in problem(db, "a.txt", encoding="utf-8")
    for name in ("klingon", "zlib"):
        with pytest.raises(wsddb.InputError, match="is no encoding"):
            Reading(encoding=name)


def test_markup_gives_its_readable_text(db):
    write(
        "a.html",
        "<title>cat</title><style>p{}</style><h1>The river</h1><p>A <b>d</b>og &amp;\n "
        "a<br>cat<script>bank</script><!-- loan --><p hidden>money</p><table><td>x<td>y",
    )
    write(
        "a.md",
        "---\ntitle: cat\n---\n# The *river*\n\nA "
        "[dog](http://bank.org).\n\n```\nloan\n```\n- one\n- two\n",
    )
    write("deep.html", "<span>" * 5000 + "dog")
    assert texts(db, "a.html", "a.md", "deep.html") == {
        "a.html": "The river\n\nA dog & a\ncat\n\nx\n\ny",
        "a.md": "The river\n\nA dog.\n\none\n\ntwo",
        "deep.html": "dog",
    }


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'id,text,year\nx,"A dog, a cat",1851\ny,A bank,\n'),
        (
            "a.csv",
            "\ufeffMy export;;\r\n;;\r\n ID ;Text;YEAR;\r\nx;A dog, a "
            "cat;1851;\r\n;;;\r\n\r\ny;A bank\r\n",
        ),
        ("a.csv", 'sep=,\nid, text, year\nx, "A dog, a cat", 1851\ny, A bank,\n'),
        ("a.csv", 'Text\nid,text,year\nx,"A dog, a cat",1851\ny,A bank,\n'),
        ("a.tsv", "id\ttext\tyear\nx\tA dog, a cat\t1851\ny\tA bank\t\n"),
        (
            "a.jsonl",
            '{"id": "x", "Text": "A dog, a cat", "year": 1851}\n\n{"id": "y", "text": "A '
            'bank", "year": null}',
        ),
        ("a.csv.gz", gzip.compress(b'id,text,year\nx,"A dog, a cat",1851\ny,A bank,\n')),
    ],
)
def test_a_table_has_a_document_a_row(db, name, content):
    assert texts(db, write(name, content)) == {f"{name}#x": "A dog, a cat", f"{name}#y": "A bank"}
    assert rows(db, "SELECT document, value FROM document_metadata WHERE key = 'year'") == [
        (f"{name}#x", "1851")
    ]


def test_columns_can_be_named(db):
    write("a.tsv", 'key\tBody\nk\t"Dog," he said\n')
    assert texts(db, "a.tsv", text_column="body") == {"a.tsv#1": '"Dog," he said'}
    assert list(texts(db, "a.tsv", text_column="body", id_column="Key")) == ["a.tsv#k"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "id,body\n1,dog\n", "no column 'text' (found: id, body)"),
        ("a.csv", "id,text\n1,a dog, a cat\n", "line 2 has more cells"),
        ("a.csv", 'id,text\n1,dog\n2,"cat\n3,bank\n', "line 3 has a stray or unclosed"),
        ("a.csv", "id,text\n1,dog\n1,cat\n", "two documents have the id '1'"),
        ("a.csv", "text,Text\ndog,cat\n", "'text' occurs twice"),
        ("a.jsonl", '{"text": "dog"}\n{"text": \n', "line 2 is not JSON"),
        ("a.jsonl", '{"text": ["dog"]}', "is not a string"),
        ("a.conllu", "1 dog dog NOUN\n", "line 1 does not have"),
        ("a.xml", "<corpus><text>", "not well-formed"),
        ("a.xml", '<!DOCTYPE a [<!ENTITY x SYSTEM "secret.txt">]><corpus>&x;</corpus>', "'x' not"),
        ("a.txt", random.Random(0).randbytes(4000), "binary"),
        ("a.txt", random.Random(1).randbytes(4001), "binary"),
        ("a.txt", "A dog and a cat.".encode("utf-16-le"), "UTF-16 with a byte-order mark"),
        ("a.pdf", "%PDF-1.4", "not a whole PDF"),
        ("a.doc", "x", ".doc files are not read"),
        ("a.txt.gz", gzip.compress(b"dog" * 999)[:-9], "not a whole gzip file"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_a_bad_file_is_named_with_its_cause(db, name, content, cause):
    assert cause in problem(db, write(name, content))
    assert list(db.runs()) == []


def test_the_size_limit_holds_after_decompression(db, monkeypatch):
    monkeypatch.setattr(decoding, "FILE_BYTES", 1_000_000)
    for path in (write("a.txt", "dog " * 300_000), write("a.gz", gzip.compress(b"dog " * 300_000))):
        assert "over the limit of 1 MB" in problem(db, path)


def test_good_files_are_stored_beside_bad_ones(db, url):
    write("in/a.txt", "A dog."), write("in/b.csv", "body\ncat\n"), write("in/sub/c.txt", "A cat.")
    write("in/.hidden", "A bank."), write("in/cover.png", b"\x89PNG")
    done = command("run", "in", "--format", "jsonl", db=url, status=1)
    assert [json.loads(line)["document"] for line in done.stdout.splitlines()] == [
        "in/a.txt",
        "in/sub/c.txt",
    ]
    assert "wsddb: in/b.csv: it has no column 'text'" in done.stderr
    assert "in/cover.png" in done.stderr
    assert db.get_run().status == "finished"


def test_metadata_is_attached_to_plain_files_and_kept(db, notes):
    write("novels/a.txt", "A dog."), write("novels/b.txt", "A cat.")
    write("novels/about.csv", "File;Author\na.txt;Ann\nnovels\\b;Bo\nc.txt;Cy\n")
    db.run("novels", "first", reading=Reading(metadata="novels/about.csv"))
    assert notes.notes[:2] == [
        "Rows of novels/about.csv that match no file: 1, such as 'c.txt'.",
        "Documents: 2 new, 0 changed, 0 unchanged.",
    ]
    db.run(["novels/a.txt", "novels/b.txt"], "lesk")
    assert [(each.name, each.metadata) for each in db.documents()] == [
        ("novels/a.txt", '{"author":"Ann"}'),
        ("novels/b.txt", '{"author":"Bo"}'),
    ]


CONLLU = """\
# newdoc id = one
# text = We've  saw bank.
1-2\tWe've\t_\t_\t_\t_\t_\t_\t_\t_
1\tWe\twe\tPRON\t_\t_\t3\tnsubj\t_\t_
2\t've\thave\tAUX\t_\t_\t3\taux\t_\t_
3\tsaw\tsaw\tNOUN\t_\t_\t0\troot\t_\t{saw}
3.1\tdog\tdog\tNOUN\t_\t_\t_\t_\t3:obj\t_
4\tbank\tbank\tVERB\t_\t_\t3\tobj\t_\tSpaceAfter=No{bank}
5\t.\t.\tPUNCT\t_\t_\t3\tpunct\t_\t_

# newdoc id = two
1\tBaker\tBaker\tPROPN\t_\t_\t0\troot\t_\t_
2\tleaves\t_\tNOUN\t_\t_\t1\tdep\t_\t{leaf}

"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_conllu_is_respected_and_comes_back_with_only_misc_changed(db, line_end):
    given = CONLLU.replace("\n", line_end)
    assert texts(db, write("a.conllu", given.format(saw="_", bank="", leaf="_"))) == {
        "a.conllu#one": "We've saw bank.",
        "a.conllu#two": "Baker leaves",
    }
    expected = given.format(
        saw=f"Sense={tiny.key('saw', 'tool')}|Synset=saw.n.01",
        bank=f"|Sense={tiny.key('bank', 'deposit')}|Synset=bank.v.01",
        leaf=f"Sense={tiny.key('leaf', 'leaf')}|Synset=leaf.n.01",
    )
    assert "".join(db.export("conllu")) == expected
    assert "".join(db.export("conllu", db.run(write("b.conllu", expected), "first"))) == expected


def test_the_evaluation_format_keeps_its_lemmas_tags_and_ids(db):
    db.run(write("a.data.xml", tiny.evaluation_file("hot/ADJ dog bank/VERB", "florp cat")), "first")
    assert "".join(db.export("keys")).split() == [
        *("d0.t0", tiny.key("hot", "hot"), "d0.t1", tiny.key("dog", "dog")),
        *("d0.t2", tiny.key("bank", "deposit"), "d1.t1", tiny.key("cat", "cat")),
    ]
    assert [each.name for each in db.documents()] == ["a.data.xml#d0", "a.data.xml#d1"]


def test_semcor_is_read(db):
    assert texts(db, write("br.xml", tiny.semcor_file(5)))["br.xml"].startswith(
        "He has a hot dog. He gave up."
    )
    assert [word.lemma for word in db.words()][:3] == ["have", "hot_dog", "give_up"]


def test_a_row_of_data_is_never_taken_for_the_header(db):
    assert "no column 'text' (found: id, type, body)" in problem(
        db, write("a.csv", "id,type,body\n1,image,x\n2,text,A dog\n3,text,A cat\n")
    )
    assert texts(db, write("b.csv", 'id,"Your\nage",text,note\n1,30,A dog,\n')) == {
        "b.csv#1": "A dog"
    }
    assert list(texts(db, write("c.csv", "text\nA dog; text; more\nA cat\n")).values()) == [
        "A dog; text; more",
        "A cat",
    ]


def test_quotation_marks_in_plain_tsv_join_no_rows(db):
    assert list(
        texts(db, write("a.tsv", 'n\ttext\n1\t"A dog\n2\tA cat\n3\tof 12"\n')).values()
    ) == ['"A dog', "A cat", 'of 12"']


def test_json_as_python_writes_it(db):
    assert texts(
        db, write("a.jsonl", json.dumps({"text": "A dog\ud83d", "year": float("nan")}))
    ) == {"a.jsonl#1": "A dog\ufffd"}


def test_unclosed_raw_elements_swallow_nothing(db):
    write(
        "a.xhtml", '<html><head><title/><script src="a.js"/></head><body><p>A dog</p></body></html>'
    )
    write("a.md", "A <title> is short.\n\nA cat")
    assert list(texts(db, "a.xhtml", "a.md").values()) == ["A dog", "A <title> is short.\n\nA cat"]


def test_rows_that_move_up_count_once_with_their_own_metadata(db):
    db.run(write("a.csv", "text,author\nA dog,A\nA cat,B\nA river,C\n"))
    db.run(write("a.csv", "text,author\nA cat,\nA river,C\n"))
    assert [each[:3] for each in db.senses(by="author")] == [
        ("C", "river.n.01", 1),
        (None, "cat.n.01", 1),
    ]
    assert db.run("a.csv").documents == 2


def test_the_tagger_fills_in_a_missing_part_of_speech(db):
    tagged = tiny.evaluation_file("we bank the money and often hot_dog")
    db.run(write("a.data.xml", tagged.replace(' pos="NOUN"', "")), "first")
    assert [word.synset for word in db.words() if word.synset] == [
        "bank.v.01",
        "money.n.01",
        "often.r.01",
        "hot_dog.n.01",
    ]
