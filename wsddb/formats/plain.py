"""Plain text, which is stored as it is."""

import re
from collections.abc import Iterable

from wsddb.documents import Document
from wsddb.formats import tagged, vertical
from wsddb.formats.source import Source
from wsddb.formats.structure import structured

_SAMPLE = 5000  # characters
_CAPTIONS = re.compile(r"\s*(?:WEBVTT\b|\d+\s+\d\d:\d\d:\d\d,\d+ -->)")


def read(source: Source) -> Iterable[Document]:
    """Tagged corpora and captions often come as .txt, or with no suffix."""
    text = source.text()
    sample = text[:_SAMPLE]
    if _CAPTIONS.match(sample):
        from wsddb.formats import subtitles

        return subtitles.read(source)
    if tagged.separator_in(sample):
        return tagged.read(source)
    if vertical.is_vertical(sample):
        return vertical.read(source)
    return _prose(source, text)


def read_prose(source: Source) -> list[Document]:
    return _prose(source, source.text())


def _prose(source: Source, text: str) -> list[Document]:
    document = Document(source.name, text)
    return [document if source.reading.lines else structured(document)]
