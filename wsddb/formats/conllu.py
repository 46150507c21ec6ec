"""CoNLL-U in, and the same lines out with senses added to MISC."""

import re
from collections.abc import Iterator, Mapping

import conllu
from conllu.exceptions import ParseException

from wsddb.documents import FUNCTION_WORD, Annotation, Document
from wsddb.errors import InputError
from wsddb.formats.source import Source, lines_of
from wsddb.formats.tagsets import part_of_speech
from wsddb.formats.tokenised import TextBuilder

_NEW_DOCUMENT = re.compile(r"#\s*newdoc\b(?:\s+id\s*=\s*(.*\S))?")
_WORD_LINE = re.compile(r"\d+\t")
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
            if line.rstrip().count("\t") != 9 or not line[0].isdigit():
                raise InputError(
                    f"line {number} does not have CoNLL-U's ten tab-separated columns."
                )
            has_words = True
        sections[-1][1].append(line)
    return [
        _document(f"{name}#{id or number}" if len(sections) > 1 else name, lines)
        for number, (id, lines) in enumerate(sections, 1)
    ]


def _document(name: str, lines: list[str]) -> Document:
    builder = TextBuilder()
    # The library would also take two spaces for a column break.
    tidy = "\n".join(re.sub(" {2,}", " ", line.strip()) for line in lines)
    try:
        sentences = conllu.parse(tidy, fields=conllu.parser.DEFAULT_FIELDS)
    except ParseException as error:
        raise InputError(f"it is not valid CoNLL-U ({error}). Mend that value.") from None
    for sentence in sentences:
        if any(key.startswith("newpar") for key in sentence.metadata):
            builder.end_sentence("\n\n")
        gaps: dict[int, str] = {}
        for token in sentence:
            gap = "" if (token["misc"] or {}).get("SpaceAfter") == "No" else " "
            if isinstance(token["id"], int):
                tag, lemma = token["upos"], token["lemma"]
                pos = part_of_speech(token["form"], token["xpos"] if tag in {"_", None} else tag)
                if tag == "AUX" and (token["deprel"] or "").startswith("aux"):
                    pos = FUNCTION_WORD
                gap = gaps.get(token["id"], gap)
                builder.add(token["form"], gap, None if lemma == "_" else lemma, pos)
            elif token["id"][1] == "-":  # a contraction, whose words follow
                first, _, last = token["id"]
                gaps = {**dict.fromkeys(range(first, min(last, len(sentence))), ""), last: gap}
        builder.end_sentence()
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
