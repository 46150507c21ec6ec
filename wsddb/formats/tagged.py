"""Running text with a tag on each word: word_TAG or word/TAG."""

import re
from collections.abc import Iterable, Iterator

from wsddb.documents import Document
from wsddb.errors import InputError
from wsddb.formats.source import Source, lines_of
from wsddb.formats.tagsets import meaning, part_of_speech
from wsddb.formats.tokenised import TextBuilder

_MARKUP = re.compile(r"</?[A-Za-z][^<>\n]{0,200}>")
_ENDS = frozenset(".?!")


def separator_in(sample: str) -> str | None:
    """What joins words to their tags, if nearly all words have a tag that is known."""
    words = [each for each in _MARKUP.sub(" ", sample).split() if any(map(str.isalpha, each))]
    for separator in "_/":
        pairs = [word.rpartition(separator) for word in words]
        tags = [tag for form, _, tag in pairs if form and tag[:1].isalpha() and meaning(tag)]
        if len(tags) >= max(3, 0.75 * len(words)) and len(set(map(meaning, tags))) > 1:
            return separator
    return None


def read(source: Source) -> Iterator[Document]:
    text = _MARKUP.sub(" ", source.text())
    separator = separator_in(text[:5000]) or max("_/", key=text.count)
    if separator not in text and text.strip():
        raise InputError("no word in it has a tag, as in word_TAG or word/TAG. Read it as text.")
    if not source.reading.lines:
        yield _document(source.name, lines_of(text), separator)
        return
    for number, line in enumerate(lines_of(text), 1):
        if line.strip():
            yield _document(f"{source.name}#{number}", [line], separator)


def _document(name: str, lines: Iterable[str], separator: str) -> Document:
    builder = TextBuilder()
    ended = False
    for line in lines:
        if ended and not line.strip():
            builder.end_sentence("\n\n")
        for word in line.split():
            form, _, tag = word.rpartition(separator)
            if not form:
                if not any(map(str.isalnum, word)):  # the treebank's chunk brackets and rules
                    continue
                form, tag = word, ""
            if ended and form not in {"''", ")", "”", *_ENDS}:
                builder.begin_sentence()
                ended = False
            builder.typeset(form.replace("\\/", "/"), None, part_of_speech(form, tag), None)
            ended = ended or form in _ENDS
    return builder.document(name)
