"""Each reader gives the author's words once, and nothing else."""

import json
from datetime import date
from itertools import pairwise

import pytest
import samples
from conftest import write
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import paragraph

from wsddb import InputError, Reading
from wsddb.formats.edited_sheets import sheet_rows
from wsddb.formats.files import documents_in
from wsddb.formats.registry import FORMATS
from wsddb.formats.source import Source
from wsddb.reports.listings import csv_lines
from wsddb.text.parts import parts

PROPERTIES = {"title": "Mills", "author": "Ann Lee", "date": "1851-10-18"}
quick = settings(derandomize=True, database=None, deadline=None, max_examples=60)


def read_all(name, content, **options):
    data = content if isinstance(content, bytes) else content.encode()
    return list(documents_in(Source(name, data, Reading(**options))))


def read(name, content, **options):
    (document,) = read_all(name, content, **options)
    return document


def texts(name, content, **options):
    return {each.name: each.text for each in read_all(name, content, **options)}


def words(document):
    """What the analysis will see."""
    return " ".join("".join(part.text for part in parts(document, 400_000)).split())


def sections(document, key="chapter"):
    chosen = (each for each in document.sections if each.key == key)
    return [(each.name, " ".join(document.text[each.start : each.end].split())) for each in chosen]


def tokens(document):
    return [(document.text[t.start : t.end], t.lemma, t.pos) for t in document.annotation.tokens]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("header", "footer"),
    [
        (
            "Title: The Old\n       Mill\n\nAuthor: Ann Lee\n\n"
            "*** START OF THE PROJECT GUTENBERG EBOOK THE OLD\nMILL ***",
            "*** END OF THE PROJECT GUTENBERG EBOOK THE OLD MILL ***",
        ),
        (
            "The Project Gutenberg EBook of The Old Mill, by Ann Lee\n\n"
            "***START OF THIS PROJECT GUTENBERG EBOOK THE OLD MILL***\n\nProduced by Bo\nand Cy",
            "End of Project Gutenberg's The Old Mill\n\n***END OF THIS PROJECT GUTENBERG EBOOK***",
        ),
        (
            "Project Gutenberg Etext of The Old Mill by Ann Lee\n\n*END*THE SMALL PRINT! *END*",
            "End of the Project Gutenberg Etext",
        ),
    ],
)
def test_gutenberg_keeps_its_text_and_skips_its_boilerplate(header, footer, line_end):
    text = f"{header}\n\nA dog.\n\n[Illustration]\n\n{footer}\n\nCHAPTER 1\n\nThe licence."
    document = read("a.txt", text.replace("\n", line_end))
    assert document.text == text.replace("\n", line_end)
    assert (words(document), document.sections) == ("A dog.", ())
    assert document.metadata == {"title": "The Old Mill", "author": "Ann Lee"}


def test_a_mention_of_gutenberg_skips_nothing():
    document = read("a.txt", "We like Project Gutenberg.\n\nA dog.")
    assert (document.skipped, document.metadata) == ([], None)


@pytest.mark.parametrize(
    "contents",
    [
        "",
        "CHAPTER I.  Dogs\nCHAPTER II.  Cats\n\n",
        "Contents\n\nChapter I. Dogs ..... 1\n\nChapter II. Cats ..... 9\n\n",
        "CONTENTS\n\n   I. Dogs   1\n  II. Cats   9\n\n",
    ],
)
def test_chapter_lines_count_and_the_contents_do_not(contents):
    body = "CHAPTER I. Dogs\n\nWe saw a dog.\n\nCHAPTER II. Cats\n\nChapter I told of a dog."
    document = read("a.txt", contents + body)
    assert words(document) == " ".join(body.split())
    assert sections(document) == [
        ("CHAPTER I. Dogs", "CHAPTER I. Dogs We saw a dog."),
        ("CHAPTER II. Cats", "CHAPTER II. Cats Chapter I told of a dog."),
    ]


def test_volumes_repeat_their_chapters_without_being_contents():
    chapters = "Chapter One\n\nWe saw a dog.\n\nChapter Two\n\nWe saw a cat.\n\n"
    document = read("a.txt", f"VOLUME I\n\n{chapters}VOLUME II\n\n{chapters}")
    assert not document.skipped
    assert [name for name, _ in sections(document)] == ["Chapter One", "Chapter Two"] * 2
    assert [name for name, _ in sections(document, "volume")] == ["VOLUME I", "VOLUME II"]


def test_a_transcript_has_speakers_and_a_form_has_none():
    document = read("a.txt", "Rose Hill: A dog?\nBo [00:12]: Yes.\nRose Hill: A cat?\nBo: No.")
    assert words(document) == "A dog? Yes. A cat? No."
    assert sections(document, "speaker")[:2] == [("Rose Hill", "A dog?"), ("Bo", "Yes.")]
    assert (
        words(read("a.txt", "Rose Hill  0:05\nA dog?\n\nBo  0:09\nYes.\n\n" * 2))
        == "A dog? Yes. A dog? Yes."
    )
    assert not read("a.txt", "From: Ann\nSubject: Dogs\n" * 3).skipped


def test_each_line_can_be_a_document():
    assert texts("a.txt", "A dog\r\n\r\nA cat", lines=True) == {
        "a.txt#1": "A dog",
        "a.txt#3": "A cat",
    }
    tagged = "A_DT dog_NN\nA_DT cat_NN\n"
    assert texts("a.txt", tagged, lines=True) == {"a.txt#1": "A dog", "a.txt#2": "A cat"}


STORY = [
    f"The {animal} crossed the frozen river on the morning of the fair, and nobody in the town "
    f"could say where the {animal} had come from or who had been feeding it all winter."
    for animal in ("dog", "cat", "fox")
]


def test_a_page_gives_its_main_text():
    links = "".join(f'<li><a href="/{n}">Another story about sport, part {n}</a>' for n in range(9))
    page = f"""<title>News</title><meta name="Author" content="Ann Lee"><body class="sidebar">
        <div class="x"><ul>{links}</ul></div><div id="cookie-bar">We use cookies.</div>
        <div class="post"><h1>Strays</h1><p>{STORY[0]}<h2>Later</h2><p>{STORY[1]}
        <p><a href="/z">Read more about the weather</a><p>{STORY[2]}</div>
        <div class="related"><h3>Most read</h3><ul>{links}</ul></div><footer>Privacy</footer>"""
    document = read("a.html", page)
    assert document.text.split("\n\n") == ["Strays", STORY[0], "Later", *STORY[1:]]
    assert document.metadata == {"title": "News", "author": "Ann Lee"}
    assert read("a.html", page, whole_page=True).text.count("sport") == 18


def test_a_wrapper_named_like_a_sidebar_is_kept_and_a_teaser_is_not():
    story = "".join(f"<p>{each}</p>" for each in STORY)
    page = f'<div class="sidebar">{story}</div><aside><article><p>Sport</article></aside><p>Ann'
    assert read("a.html", page).text.split("\n\n") == [*STORY, "Ann"]


@pytest.mark.parametrize(
    ("page", "text"),
    [
        ("A dog", "A dog"),
        ("<footer>A dog</footer>", "A dog"),
        ('<a href="/a">A dog</a>', "A dog"),
        ('<div><a href="/">Home</a></div><p>A <a href="/a">dog</a> ran', "A dog ran"),
        ('<meta charset="iso-8859-2"><p>Łódź'.encode("iso8859-2"), "Łódź"),
        ('<meta charset="iso-8859-1"><p>it’s'.encode("cp1252"), "it’s"),
        ('\ufeff<meta charset="koi8-r"><p>café', "café"),
    ],
)
def test_a_short_page_keeps_its_text(page, text):
    assert read("a.html", page).text == text


def test_markdown_loses_nothing_after_a_mention_or_a_deep_list():
    for mention in ("Use <style> here.", "<select> is a menu.", "<script>", "<div>\n<textarea>"):
        assert read("a.md", f"{mention}\n\nA *dog*.").text.endswith("\n\nA dog.")
    assert read("a.md", "<style>\np {}\n</style>\n\nA dog.").text == "A dog."
    nested = ["".join(f"{'  ' * n}- a\n" for n in range(depth)) + "\nA dog." for depth in (30, 120)]
    assert words(read("a.md", nested[0])) == "a " * 30 + "A dog."
    with pytest.raises(InputError, match="Flatten them"):
        read("a.md", nested[1])


def test_headings_below_a_title_are_chapters():
    document = read("a.md", "---\nauthor: 'Ann'\n---\n# Pets\n## Dogs\n### Old\nx\n## Cats\ny")
    assert sections(document) == [("Dogs", "Dogs Old x"), ("Cats", "Cats y")]
    assert document.metadata == {"author": "Ann"}


TEI = """<!DOCTYPE TEI SYSTEM "absent.dtd" [<!ENTITY pet "cat">]>
<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc><titleStmt><title>Mills</title>
<author><forename>Ann</forename><surname>Lee</surname></author></titleStmt>
<publicationStmt><date>2020</date></publicationStmt>
<sourceDesc><date when="1851-10-18">Autumn</date></sourceDesc></fileDesc></teiHeader>
<text><front><p>Imprint</p></front><body><div type="act" n="1"><div><head>Dawn</head>
<sp who="#Bo"><speaker>B.</speaker><l>A d<hi>o</hi>g<note resp="#ed">Gloss</note></l>
<l>A &pet;</l></sp>
<p>He <choice><sic>rna</sic><corr>ran</corr></choice><note place="foot">Fast.</note>&mdash;to
<del>a</del><add>the</add> ri<fw>Head</fw>
<lb break="no"/>ver <app><rdg>bed</rdg><lem>bank</lem></app>.</p></div>
<div><p>Dusk</p></div></div></body></text></TEI>"""


def test_tei():
    document = read("a.xml", TEI)
    assert document.text == "Dawn\n\nA dog\nA cat\n\nHe ran—to the river bank.\n\nDusk\n\nFast."
    assert document.metadata == PROPERTIES
    assert [name for name, _ in sections(document)] == ["Dawn", "div 2"]
    assert [name for name, _ in sections(document, "act")] == ["act 1"]
    assert sections(document, "speaker") == [("Bo", "A dog A cat")]


def test_tei_words_keep_their_tags():
    sentence = '<s><w pos="PRP">We</w><w pos="VBD" lemma="see">saw</w><pc>.</pc></s>'
    work = f'<TEI xml:id="{{}}"><text><body><p>{sentence * 2}</p></body></text></TEI>'
    first, second = read_all(
        "a.tei", f"<teiCorpus>{work.format('x')}{work.format('y')}</teiCorpus>"
    )
    assert (second.name, first.text) == ("a.tei#y", "We saw. We saw.")
    assert (tokens(first)[1], first.annotation.sentences) == (("saw", "see", "v"), [0, 8])


def test_entities_that_swell_a_file_are_refused():
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    with pytest.raises(InputError, match="not well-formed"):
        read("a.xml", f'<!DOCTYPE a [<!ENTITY e0 "ha">{entities}]><a>&e9;</a>')


def test_other_xml_and_sgml():
    play = "<PLAY><SPEECH><SPEAKER>BO</SPEAKER><LINE>A dog</LINE><LINE>A cat</LINE></SPEECH></PLAY>"
    assert sections(read("a.xml", play), "speaker") == [("BO", "A dog A cat")]
    record = (
        "<DOC><DOCNO> n{} </DOCNO><DESK>Sport</DESK><TEXT><P>A <B>d</B>og<P>&amp; co</TEXT></DOC>"
    )
    first, second = read_all("a.sgml", record.format(1) + record.format(2))
    assert (first.text, first.metadata["desk"], second.name) == (
        "A dog\n\n& co",
        "Sport",
        "a.sgml#n2",
    )


def test_docx():
    body = (
        paragraph("Dogs 1", "TOC1")
        + paragraph("Dogs", "Titre1")
        + """<w:p><w:r><w:t>A d</w:t></w:r><w:ins><w:r><w:t>og</w:t></w:r></w:ins>
        <w:del><w:r><w:delText>uck</w:delText></w:r></w:del>
        <w:moveFrom><w:r><w:t>moved</w:t></w:r></w:moveFrom>
        <w:r><w:rPr><w:vanish/></w:rPr><w:t>hidden</w:t></w:r>
        <w:r><w:instrText>PAGE</w:instrText><w:tab/><w:t>ran.</w:t></w:r>"""
        + f"<w:r><Choice>{paragraph('Box')}</Choice><Fallback>{paragraph('Box')}</Fallback></w:r>"
        + f"</w:p><w:tbl><w:tr><w:tc>{paragraph('Cell')}</w:tc></w:tr></w:tbl>"
    )
    file = samples.docx(
        body,
        styles='<w:style w:styleId="Titre1"><w:name w:val="heading 1"/></w:style>',
        footnotes=f"<w:footnote>{paragraph('Note')}</w:footnote>",
        header1=paragraph("Draft"),
        comments=paragraph("Really?"),
    )
    document = read("a.docx", file)
    assert document.text.split("\n\n") == ["Dogs", "A dog ran.", "Box", "Cell", "Note"]
    assert (document.metadata, sections(document)[0][0]) == (PROPERTIES, "Dogs")


@pytest.mark.parametrize(
    "navigation",
    [
        {"nav": '<li><a href="z%20z.xhtml">One</a></li><li><a href="a.xhtml#b">Two</a></li>'},
        {
            "ncx": "".join(
                f'<navPoint><navLabel>{name}</navLabel><content src="{target}"/></navPoint>'
                for name, target in (("One", "z%20z.xhtml"), ("Two", "a.xhtml#b"))
            )
        },
    ],
)
def test_epub(navigation):
    pages = {
        "z z.xhtml": '<p>A <span epub:type="pagebreak"/>dog</p>',
        "a.xhtml": '<p>ran</p><p id="b">A cat</p><div epub:type="colophon">Printer</div>',
    }
    document = read("a.epub", samples.epub(pages, **navigation))
    assert sections(document) == [("One", "A dog ran"), ("Two", "A cat")]
    assert (words(document), document.metadata) == ("A dog ran A cat", PROPERTIES)


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ('A dog<a href="#n" class="footnote-ref">1</a> ran', "A dog ran"),
        ('A dog<sup><a href="notes.xhtml#n">a</a></sup> ran', "A dog ran"),
        ('A dog<a href="#n"><sup>1</sup></a> ran<a role="doc-backlink">↩</a>', "A dog ran"),
        ("<sup>12</sup>A dog<sup>3,4</sup> ran 2<sup>nd</sup>", "12 A dog 3,4 ran 2nd"),
    ],
)
def test_the_mark_of_a_note_is_no_part_of_a_word(markup, text):
    assert read("a.html", markup).text == text
    assert read("a.epub", samples.epub({"a.xhtml": markup})).text == text


def test_a_raised_number_in_word_is_no_part_of_a_word():
    raised = '<w:rPr><w:vertAlign w:val="superscript"/></w:rPr>'
    runs = [("", "Dog"), (raised, "1"), ("", " B"), ("", "2"), (raised, "nd")]
    body = "".join(f"<w:r>{style}<w:t>{text}</w:t></w:r>" for style, text in runs)
    assert read("a.docx", samples.docx(f"<w:p>{body}</w:p>")).text == "Dog 1 B2nd"


def test_pdf():
    bodies = [["We saw that the govern-"], ["ment had a dog."], ["Chapter 2", "We saw a cat."]]
    pages = [["The Mill Report", *body, f"Page {n} of 3"] for n, body in enumerate(bodies, 1)]
    document = read("a.pdf", samples.pdf(*pages))
    assert document.text.startswith("We saw that the govern-\nment had a dog.")
    assert words(document).endswith("dog. Chapter 2 We saw a cat.")
    assert sections(document) == [("Chapter 2", "Chapter 2 We saw a cat.")]
    assert document.metadata == {"title": "Mills", "author": "Ann Lee"}


def test_a_raised_number_in_a_pdf_is_no_part_of_a_word():
    lines = ["A dog{1,2} had B12.", "It saw a cat.{3}", "So {4}The 2{nd} ran on to", "5 mills."]
    assert words(read("a.pdf", samples.pdf(lines))) == (
        "A dog 1,2 had B12. It saw a cat. 3 So 4 The 2nd ran on to 5 mills."
    )


def test_rolling_captions_count_once_and_spoken_repeats_twice():
    cues = [" \nwe<00:00:00.4><c> saw</c><00:00:00.9><c> a</c>", "we saw a\n ", "we saw a\ndog"]
    rolling = "".join(f"\n\n00:0{n}.000 --> 00:0{n + 1}.000 x:y\n{c}" for n, c in enumerate(cues))
    assert read("a.vtt", "WEBVTT\nKind: captions" + rolling).text == "we saw a dog"
    cues = ["<i>No.</i>", "No.", "{\\an8}[Music] - 42", "BO (SIGHS): Fish &amp; peas"]
    film = "".join(f"{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{c}\n\n" for n, c in enumerate(cues))
    for name in ("a.srt", "a.txt"):
        assert read(name, film.replace("\n", "\r\n")).text == "No. No.\n\n42\n\nFish & peas"


@pytest.mark.parametrize("layout", ["<v {}>{}</v>", "{}: {}"])
def test_captions_have_speakers(layout):
    said = [("Rose Hill", "A dog"), ("Rose Hill", "ran."), ("Bo", "Yes.")]
    cues = (f"id-{n}\n00:01.000 --> 00:02.000\n{layout.format(*s)}" for n, s in enumerate(said))
    document = read("a.vtt", "WEBVTT\n\n" + "\n\nNOTE a\nremark\n\n".join(cues))
    assert document.text == "A dog ran.\n\nYes."
    assert sections(document, "speaker") == [("Rose Hill", "A dog ran."), ("Bo", "Yes.")]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "The_DT saw_NN is_VBZ hot_JJ ._."),
        ("a", "\tThe/at saw/nn-hl is/bez hot/jj ./.\n"),
        ("a.txt", "<s> The_AT0 saw_NN1-VVD is_VBZ hot_AJ0 ._PUN </s>"),
        ("a.txt", "The DT B-NP\nsaw NN I-NP\nis VBZ B-VP\nhot JJ O\n. . O\n"),
        ("a.conll", "-DOCSTART- -X- O\n\nThe DT O\nsaw NN O\nis VBZ O\nhot JJ O\n. . O\n"),
        ("a.conll", "1\tThe\tDET\n2\tsaw\tNOUN\n3\tis\tAUX\n4\thot\tADJ\n5\t.\tPUNCT\n"),
    ],
)
def test_tags_are_used(name, content):
    document = read(name, content)
    assert document.text == "The saw is hot."
    assert [pos for *_, pos in tokens(document)] == ["function", "n", "v", "a", "function"]


def test_prose_is_not_taken_for_tagged_text():
    for text in (
        "and/or in/to he/she",
        "max_in min_in go_to x",
        "go to\nlog in\nget to\nlet in\nx y",
    ):
        assert read("a.txt", text).text == text
    assert read("a.txt", "A_DT hot_JJ dog_NN", format="text").annotation is None


def test_a_vertical_file_has_texts_with_metadata_and_lemmas():
    text = (
        '<text id="{}" year="1851">\n<s>\nWe\tPP\twe-d\nsaw\tVVD\tsaw-v\n<g/>\n!\tSENT\t!-x\n</s>\n'
    )
    first, second = read_all("a.vrt", text.format("x") + "</text>\n" + text.format("y"))
    assert (second.name, first.text, first.metadata["year"]) == ("a.vrt#y", "We saw!", "1851")
    assert tokens(first)[1] == ("saw", "saw", "v")


def test_a_copula_is_a_verb_and_a_modal_is_not():
    rows = [("can", "aux"), ("be", "cop"), ("be", "aux:pass")]
    lines = (f"{n}\t{w}\t{w}\tAUX\t_\t_\t0\t{r}\t_\t_\n" for n, (w, r) in enumerate(rows, 1))
    found = tokens(read("a.conllu", "".join(lines)))
    assert [pos for *_, pos in found] == ["function", "v", "function"]


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.csv", "sep=;\ntext\nA dog, a cat\nA fox, a hen\n", ["A dog, a cat", "A fox, a hen"]),
        ("a.csv", "text\nA dog, a cat\nA fox\n", ["A dog, a cat", "A fox"]),
        ("a.tsv", "text\nA dog, a cat\nA fox, a hen\n", ["A dog, a cat", "A fox, a hen"]),
        ("a.tsv", 'text\n"A dog\nran"\nA cat\n', ["A dog\nran", "A cat"]),
        ("a.tsv", 'n\ttext\tx\n1\t"A dog\nran"\ty\n', ["A dog\nran"]),
        ("a.json", '[{"text": "A dog"}, {"x": 1}, "A cat"]', ["A dog", "A cat"]),
        ("a.json", '{"n": 1, "data": {"items": [{"text": "A dog"}]}}', ["A dog"]),
        ("a.json", "[]", []),
    ],
)
def test_tables(name, content, expected):
    assert list(texts(name, content).values()) == expected


def test_nested_fields_go_by_dotted_paths():
    records = json.dumps([{"post": {"Body": "A dog", "key": 7}, "user": {"name": "Ann"}}])
    document = read("a.json", records, text_column="post.body", id_column="post.key")
    assert (document.name, document.metadata["user.name"]) == ("a.json#7", "Ann")


def test_workbooks():
    rows = [["Survey"], [], ["ID", "Text", "When"], [7, "A dog", date(1951, 1, 2)], [8, "", ""]]
    document = read("a.xlsx", samples.xlsx(about=[["Notes"]], answers=rows, hidden=rows))
    assert (document.name, document.metadata) == ("a.xlsx#7", {"id": "7", "when": "1951-01-02"})
    assert list(texts("a.xlsx", samples.xlsx(x=rows, y=rows))) == ["a.xlsx#x/7", "a.xlsx#y/7"]


@quick
@given(
    st.lists(st.text("'=-@ a,;\"\né", min_size=1).map(lambda t: t + "x"), min_size=1, max_size=4)
)
def test_a_written_csv_is_read_back_exactly(cells):
    write("a.csv", "\ufeff" + "".join(csv_lines(["n", "note"], enumerate(cells))))
    assert [row.cells["note"] for row in sheet_rows("a.csv", ["note"], "")] == cells


def test_a_sheet_saved_from_excel_is_read_with_its_line_numbers():
    write("a.csv", "start;note\r\n\r\n4;'=café\r\n".encode("cp1252"))
    write("a.xlsx", samples.xlsx(a=[["start", "note"], [], [4, "'=café"]]))
    for name in ("a.csv", "a.xlsx"):
        assert sheet_rows(name, ["note"], "") == [(3, {"start": "4", "note": "=café"})]


LOCKED = b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le")
PASSWORD = f"/Encrypt<</Filter/Standard/V 1/R 2/P -1/O<{'0' * 64}>/U<{'0' * 64}>>>/ID[<00><00>]"
DRM = '<encryption><CipherReference URI="b/a.xhtml"/></encryption>'


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdf", samples.pdf([]), "no text layer"),
        ("a.pdf", samples.pdf(["A dog"], trailer=PASSWORD), "encrypted"),
        ("a.docx", LOCKED, "encrypted"),
        ("a.xlsx", LOCKED, "encrypted"),
        ("a.epub", samples.epub({"a.xhtml": "x"}, encryption=DRM), "DRM"),
        ("a.docx", samples.docx("")[:-30], "not a whole Word document"),
        ("a.docx", samples.docx("<w:p>"), r"Word document \(word/document.xml is not well-formed"),
        ("a.epub", samples.zipped({"META-INF/container.xml": ""}), "not a whole EPUB book"),
        ("a.epub", samples.zipped({"a": "x"}), "lacks META-INF/container.xml"),
        ("a.xlsx", "text\ndog", "not a whole workbook"),
        ("a.xlsx", samples.xlsx(a={"A1": "text", "XFD1000000": "x"}), "stray cell"),
        ("a.xlsx", samples.xlsx(a=[["body"], ["dog"]]), "found: body"),
        ("a.json", '[{"a": {"b": "dog"}}]', "found: a.b"),
        ("a.json", '[{"text": "dog"}\n{"text": "cat"}]', "line 2 is not JSON"),
        ("a.srt", "A dog", "no line such as"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gives_its_cause(name, content, cause):
    with pytest.raises(InputError, match=cause):
        read_all(name, content)


BITS = [
    *"""<p> </p> <h1> </h1> <div> </div> <s> <w> </w> <sp> <speaker> <note> <choice> <doc> </doc>
    <text> <g/> <style> <!-- <![ <a&#32;href=x> &amp; dog a_DT dog_NN 1 I. II. III. Contents Bo: Al:
    text sep=; "text" WEBVTT NOTE -DOCSTART- # NN""".split(),
    *[
        "\t_" * 9 + "\n",
        "1-2",
        '<w pos="NN">',
        "<v Bo>",
        "CHAPTER 1",
        "ACT II",
        "\n00:01.000 --> 00:02.000\n",
        "\n\n",
        "\r\n",
    ],
    *["\n*** START OF THE PROJECT GUTENBERG ***", "\n*** END OF THE PROJECT GUTENBERG ***"],
    *' \t\n\n\n,;:"[]{}<>-é\x0c',
]


def assert_sound(document):
    size = len(document.text)
    assert all(0 <= start < end <= size for start, end in document.skipped)
    for key in {each.key for each in document.sections}:
        spans = sorted(each[2:] for each in document.sections if each.key == key)
        assert all(0 <= start < end <= size for start, end in spans)
        assert all(a[1] <= b[0] for a, b in pairwise(spans))
    found = document.annotation.tokens if document.annotation else []
    assert all(0 <= token.start <= token.end <= size for token in found)
    assert all(a.end <= b.start for a, b in pairwise(found))


@pytest.mark.parametrize(
    "format", [None, *sorted(FORMATS.keys() - {"docx", "epub", "pdf", "xlsx"})]
)
@quick
@given(st.lists(st.sampled_from(BITS), max_size=30).map("".join))
def test_any_text_gives_sound_documents_or_an_input_error(format, text):
    try:
        documents = read_all("a", text, format=format)
    except InputError as error:
        assert str(error).endswith(".")
    else:
        for document in documents:
            assert_sound(document)
