"""A file's bytes as text, within the stated limits."""

import gzip
import logging
import re
import sys
import zlib
from pathlib import Path

from wsddb.documents import STDIN
from wsddb.errors import InputError

FILE_BYTES = 256_000_000  # after decompression

logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())  # it warns of empty files

_UNASKED = {"utf-8", "utf-16le", "utf-16be", "utf-32le", "utf-32be", "windows-1252"}
_NOT_TEXT = (
    "it is binary, or text in some other encoding than UTF-8, Windows-1252 or UTF-16 with a "
    "byte-order mark, or in a mixture. Save it as UTF-8 text, or give --encoding."
)
_GARBLED = re.compile(
    "â€|Ã[\xa0-\xbf]"
)  # UTF-8's quotes and accents, in a file that is not all UTF-8
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")


def read_text(path: str, encoding: str | None = None) -> str:
    """The content of a file, a gzipped file or standard input, line ends unchanged."""
    data = _read_bytes(path)
    if encoding:
        try:
            text = data.decode(encoding)
        except UnicodeError as error:
            raise InputError(f"it is not {encoding} ({error}). Check --encoding.") from None
    else:
        from bs4 import UnicodeDammit  # slow to import, and a text given directly needs none

        # A mark decides; then the first of these that fits. Guessing by statistics would now and
        # then take short UTF-8 with emoji or symbols for something else.
        read = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252", "latin-1"])
        text = read.unicode_markup or ""
        if read.original_encoding not in _UNASKED or (
            _GARBLED.search(text) and read.original_encoding == "windows-1252"
        ):
            raise InputError(_NOT_TEXT)
    sample = text[:20_000]
    if len(_CONTROL.findall(sample)) > max(4, len(sample) // 20):
        raise InputError(_NOT_TEXT)
    return text.removeprefix("\ufeff")


def storable(text: str) -> str:
    """The text with U+FFFD for what a database would refuse: NUL and lone surrogates."""
    return _UNSTORABLE.sub("\ufffd", text)


def _read_bytes(path: str) -> bytes:
    try:
        if path == STDIN:
            data = sys.stdin.buffer.read(FILE_BYTES + 1)
        elif Path(path).stat().st_size > FILE_BYTES:
            raise _too_large()
        else:
            with gzip.open(path) if path.lower().endswith(".gz") else Path(path).open("rb") as file:
                data = file.read(FILE_BYTES + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"it is not a whole gzip file ({error}). Compress it again.") from None
    except OSError as error:
        raise InputError(f"{error.strerror}. Check the path.") from None
    if len(data) > FILE_BYTES:
        raise _too_large()
    return data


def _too_large() -> InputError:
    return InputError(f"it is over the limit of {FILE_BYTES // 1_000_000} MB a file. Split it.")
