"""CoNLL-U in, and the same lines out with senses added to MISC."""

import re
from collections.abc import Iterator, Mapping

from wsddb.documents import FUNCTION_WORD, Annotation, Document
from wsddb.errors import InputError
from wsddb.formats.source import Source, lines_of
from wsddb.formats.tagsets import part_of_speech
from wsddb.formats.tokenised import TextBuilder

_NEW_DOCUMENT = re.compile(r"#\s*newdoc\b(?:\s+id\s*=\s*(.*\S))?")
_WORD_LINE = re.compile(r"\d+\t")
_ID = re.compile(r"\d{1,9}(?:[-.]\d{1,9})?\t")
_OURS = ("Sense=", "Synset=", "SenseConfidence=")


def read(source: Source) -> list[Document]:
    return conllu_documents(source.name, source.text())


def conllu_documents(name: str, text: str) -> list[Document]:
    """One document for each `# newdoc`, or for the whole file."""
    sections: list[tuple[str | None, list[str]]] = [(None, [])]
    has_words = False
    for number, line in enumerate(lines_of(text), 1):
        if opening := _NEW_DOCUMENT.match(line):
            earlier = [] if has_words else sections.pop()[1]
            sections.append((opening.group(1), earlier))
            has_words = False
        elif line.strip() and not line.startswith("#"):
            if line.rstrip().count("\t") != 9 or not _ID.match(line):
                raise InputError(
                    f"line {number} does not have CoNLL-U's ten tab-separated columns, "
                    "with a number in the first. Mend it there."
                )
            has_words = True
        sections[-1][1].append(line)
    return [
        _document(f"{name}#{id or number}" if len(sections) > 1 else name, lines)
        for number, (id, lines) in enumerate(sections, 1)
    ]


def _document(name: str, lines: list[str]) -> Document:
    builder = TextBuilder()
    contraction, gap_after = range(0), " "  # the words of the latest one, and what follows it
    for line in map(str.strip, lines):
        if not line:
            builder.begin_sentence()
            contraction = range(0)
        elif line.startswith("#"):
            if line.lstrip("# ").startswith("newpar"):
                builder.end_sentence("\n\n")
        else:
            id, form, lemma, upos, xpos, _, _, relation, _, misc = line.split("\t")
            gap = "" if "SpaceAfter=No" in misc else " "
            first, dash, last = id.partition("-")
            if dash:
                contraction, gap_after = range(int(first), int(last) + 1), gap
            elif "." not in id:  # else an empty node
                if int(id) in contraction:
                    gap = gap_after if int(id) == contraction[-1] else ""
                pos = part_of_speech(form, xpos if upos == "_" else upos)
                if upos == "AUX" and relation.startswith("aux"):
                    pos = FUNCTION_WORD
                builder.add(form, gap, None if lemma == "_" else lemma, pos)
    return builder.document(name, "".join(lines))


def with_senses(annotation: Annotation, additions: Mapping[int, str]) -> Iterator[str]:
    """The file's own lines, with MISC extended for the tokens that start at these offsets."""
    tokens = iter(annotation.tokens)
    for line in lines_of(annotation.conllu or ""):
        if not _WORD_LINE.match(line):
            yield line
            continue
        content = line.rstrip()
        columns, _, misc = content.rpartition("\t")
        items = [item for item in misc.split("|") if item != "_" and not item.startswith(_OURS)]
        if addition := additions.get(next(tokens).start):
            items.append(addition)
        yield f"{columns}\t{'|'.join(items) or '_'}{line[len(content) :]}"
