"""Times each reader on one book, against analysing it with `ranker`.

Usage: PYTHONPATH=tests python benchmarks/readers.py BOOK.txt
"""

import csv
import io
import json
import re
import sys
import textwrap
import time
from html import escape
from pathlib import Path

import samples

import wsddb
from wsddb.formats.files import documents_in
from wsddb.formats.source import Source


def forms(text):
    """The book in each format, by file name."""
    paragraphs = [" ".join(each.split()) for each in re.split(r"\n\s*\n", text) if each.strip()]
    blocks = [f"<p>{escape(each)}</p>" for each in paragraphs]
    body, menu = "".join(blocks), '<li><a href="/a">Another page of this site</a></li>' * 2000
    lines = [line for each in paragraphs for line in textwrap.wrap(each, 80)]
    drawn = [re.sub(r"[^ -~]|[()\\]", " ", line) for line in lines]
    tokens = [(each, "NN" if each.isalpha() else ".") for each in re.findall(r"\w+|\S", text)]
    rows = [["id", "text"], *enumerate(paragraphs)]
    table = io.StringIO()
    csv.writer(table).writerows(rows)
    chapters = {f"{n}.xhtml": "".join(blocks[n : n + 30]) for n in range(0, len(blocks), 30)}
    return {
        "a.txt": text,
        "a.md": "\n\n".join(paragraphs),
        "a.html": f"<ul>{menu}</ul><div>{body}</div>",
        "a.tei": f"<TEI><text><body>{body}</body></text></TEI>",
        "a.sgml": f"<doc>{body}</doc>",
        "a.docx": samples.docx("".join(samples.paragraph(escape(each)) for each in paragraphs)),
        "a.epub": samples.epub(chapters),
        "a.pdf": samples.pdf(*(drawn[n : n + 50] for n in range(0, len(drawn), 50))),
        "a.srt": "".join(f"1\n00:00:01,000 --> 00:00:02,000\n{line}\n\n" for line in lines),
        "a.csv": table.getvalue(),
        "a.xlsx": samples.xlsx(a=rows),
        "a.json": json.dumps([{"text": each} for each in paragraphs]),
        "a.pos": " ".join(f"{form}_{tag}" for form, tag in tokens),
        "a.vrt": "".join(f"{form}\t{tag}\t{form}\n" for form, tag in tokens),
        "a.conllu": "".join(
            f"{n % 20 + 1}\t{form}\t{form}\t_\t{tag}\t_\t_\t_\t_\t_\n" + "\n" * (n % 20 == 19)
            for n, (form, tag) in enumerate(tokens)
        ),
    }


def seconds(work):
    """The lesser CPU time of two, so that imports and models are not counted."""
    times = []
    for _ in range(2):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def main():
    text = Path(sys.argv[1]).read_text("utf-8")
    with wsddb.open() as db:
        print(f"ranker\t{seconds(lambda: db.disambiguate(text, 'ranker')):.2f}")
    for name, content in forms(text).items():
        data = content if isinstance(content, bytes) else content.encode()
        source = Source(name, data, wsddb.Reading())
        print(f"{name}\t{seconds(lambda source=source: list(documents_in(source))):.2f}")


if __name__ == "__main__":
    main()
