"""A file's bytes as text, within the stated limits."""

import gzip
import re
import sys
import zlib
from pathlib import Path

from charset_normalizer import from_bytes

from wsddb.errors import InputError

FILE_BYTES = 256_000_000  # after decompression
STDIN = "-"

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]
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
        # With no tolerance for odd characters the library would reject real UTF-8.
        best = from_bytes(data, cp_isolation=_ENCODINGS, threshold=10).best()
        text = "\0" * 64 if best is None else str(best)
    sample = text[:20_000]
    if len(_CONTROL.findall(sample)) > max(4, len(sample) // 20):
        raise InputError(
            "it is binary, or text in an encoding other than UTF-8, UTF-16 or Windows-1252. "
            "Save it as text, or give --encoding."
        )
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
