"""A token a line: the vertical files of CWB, Sketch Engine and TreeTagger, and CoNLL's tables."""

import html
import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from wsddb.documents import Document
from wsddb.formats.source import Source, lines_of
from wsddb.formats.tagsets import meaning, part_of_speech
from wsddb.formats.tokenised import TextBuilder

_STRUCTURE = re.compile(r"<(/?)([A-Za-z][\w:.-]*)([^<>]*)>")
_ATTRIBUTE = re.compile(r"""(?<![\w:.-])([\w:.-]+)=(?:"([^"]*)"|'([^']*)'|([^\s"'/]+))""")
_COMMENT = re.compile(r"#(?: ?[\w.]+ ?=|[ a-z]{6})")
_LEMPOS = re.compile(r"(?<=.)-[a-z]$")  # Sketch Engine's "sell-v"
_NO_LEMMA = frozenset(["", "_", "-", "<unknown>", "@card@"])
_SAMPLE = 500  # tokens


class _Columns(NamedTuple):
    form: int
    tag: int | None
    lemma: int | None


def _cells(line: str) -> list[str]:
    """Empty for a line that holds no token."""
    line = line.strip()
    if not line or _STRUCTURE.fullmatch(line) or _COMMENT.match(line) or line.startswith("<?"):
        return []
    return line.split("\t") if "\t" in line else line.split()


def _sample(text: str) -> list[list[str]]:
    return list(islice(filter(None, map(_cells, lines_of(text))), _SAMPLE))


def is_vertical(text: str) -> bool:
    table = _sample(text)[:-1]  # the last line may be cut short
    if len(table) < 4 or len({len(cells) for cells in table}) > 1:
        return False
    form, tag, _ = _columns(table)
    if tag is None or any(" " in cells[form] for cells in table):
        return False
    kinds = [meaning(cells[tag]) for cells in table]
    return len(set(kinds) - {None}) > 2 and kinds.count(None) < 0.1 * len(table)


def _columns(table: list[list[str]]) -> _Columns:
    """Files do not name their columns, so each is told by what it holds."""

    def share(column: int, test: Callable[[list[str], str], object]) -> float:
        return sum(bool(test(row, row[column])) for row in table if len(row) > column) / len(table)

    def best(test: Callable[[list[str], str], object], *taken: int | None) -> int | None:
        shares = {n: share(n, test) for n in range(form + 1, width) if n not in taken}
        return next((n for n in shares if shares[n] >= max(0.5, 0.95 * max(shares.values()))), None)

    if not table:
        return _Columns(0, None, None)
    width = min(max(map(len, table)), 12)
    form = next((n for n in range(width) if share(n, lambda _, c: c[:1].isdigit()) < 0.9), 0)
    if width > 10 and share(2, lambda _, cell: cell.isdigit()) == 1:  # CoNLL-2012 names the file
        form = 3
    tag = best(lambda _, cell: cell[:1].isalpha() and meaning(cell))
    lemma = best(lambda row, cell: cell[:2].lower() == row[form][:2].lower(), tag)
    return _Columns(form, tag, lemma)


def read(source: Source) -> Iterator[Document]:
    text = source.text()
    table = _sample(text)
    if table and all(len(cells) == 10 and cells[0][0].isdigit() for cells in table):
        from wsddb.formats.conllu import conllu_documents

        yield from conllu_documents(source.name, text)
        return
    found = list(_texts(text, _columns(table)))
    for number, (builder, described) in enumerate(found, 1):
        name = f"{source.name}#{described.get('id') or number}" if len(found) > 1 else source.name
        document = builder.document(name)
        yield Document(name, document.text, described or None, document.annotation)


def _texts(text: str, columns: _Columns) -> Iterator[tuple[TextBuilder, dict[str, str]]]:
    builder, described, filled = TextBuilder(), dict[str, str](), False
    has_sentences = "<s>" in text or "<s " in text
    for line in lines_of(text):
        structure = _STRUCTURE.fullmatch(line.strip())
        element = structure[2].lower() if structure else ""
        opens = structure and not structure[1] and element in {"text", "doc"}
        if opens or line.startswith(("-DOCSTART-", "#begin document")):
            if filled:
                yield builder, described
                builder, described, filled = TextBuilder(), {}, False
            for key, *values in _ATTRIBUTE.findall(structure[3] if structure else ""):
                described[key] = html.unescape("".join(values))
        elif element == "g":
            builder.glue()
        elif element in {"p", "head", "u"}:
            builder.end_sentence("\n\n")
        elif element == "s" or not line.strip():
            builder.begin_sentence()
        elif cells := _cells(line):
            form, tag, lemma = (
                cells[n] if n is not None and n < len(cells) else "" for n in columns
            )
            form, lemma = (
                html.unescape(form) if form.endswith(";") else form,
                _LEMPOS.sub("", lemma),
            )
            if form:
                pos = part_of_speech(form, tag)
                builder.typeset(form, None if lemma in _NO_LEMMA else lemma, pos, None)
                filled = True
            if tag == "SENT" and not has_sentences:
                builder.begin_sentence()
    yield builder, described
