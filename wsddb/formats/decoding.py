"""A file's bytes, and those as text, within the stated limits."""

import gzip
import io
import math
import re
import sys
import zlib
from pathlib import Path

from wsddb.documents import STDIN
from wsddb.errors import InputError

FILE_BYTES = 256_000_000  # also of all that a file unpacks to

_UNASKED = ["utf_8", "utf_16", "utf_32", "cp1252"]
_NOT_TEXT = (
    "it is binary, or text in some other encoding than UTF-8, Windows-1252 or UTF-16 with a "
    "byte-order mark.",
    "Save it as UTF-8 text, or name its encoding (--encoding).",
)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")


class Allowance:
    """The bytes that a file may still unpack to. Archives inside it draw on the same."""

    def __init__(self) -> None:
        self.left = FILE_BYTES

    def check(self, size: int) -> None:
        if size > self.left:
            raise InputError(
                f"it is over the limit of {FILE_BYTES // 1_000_000} MB a file, unpacked. Split it."
            )

    def spend(self, size: int) -> None:
        self.check(size)
        self.left -= size


def read_text(path: str, encoding: str | None = None) -> str:
    """The content of a file, a gzipped file or standard input, line ends unchanged."""
    return decoded(gunzipped(path, read_bytes(path), Allowance()), encoding)


def read_bytes(path: str) -> bytes:
    try:
        if path == STDIN:
            data = sys.stdin.buffer.read(FILE_BYTES + 1)
        else:
            Allowance().check(Path(path).stat().st_size)
            with Path(path).open("rb") as file:
                data = file.read(FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"{error.strerror}. Check the path.") from None
    Allowance().check(len(data))
    return data


def gunzipped(name: str, data: bytes, allowance: Allowance) -> bytes:
    if not name.lower().endswith(".gz"):
        return data
    try:
        with gzip.open(io.BytesIO(data)) as file:
            data = file.read(allowance.left + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"it is not a whole gzip file ({error}). Compress it again.") from None
    allowance.spend(len(data))
    return data


def decoded(data: bytes, encoding: str | None = None, *, declared: bool = False) -> str:
    """The text. With `declared`, a `<meta charset>` or XML declaration is honoured."""
    if encoding:
        try:
            text = data.decode(encoding)
        except UnicodeError as error:
            raise InputError(f"it is not {encoding} ({error}).", "Check --encoding.") from None
    else:
        from charset_normalizer import from_bytes, utils  # a text given directly needs neither

        named = utils.any_specified_encoding(data) if declared else None
        if named in {"ascii", "latin_1", "utf_16", "utf_32"}:  # browsers disbelieve these too
            named = None
        # A mark decides; then the first encoding that fits. The library's statistics are turned
        # off, as they take short UTF-8 such as "£5" for something else.
        found = from_bytes(
            data,
            steps=1,
            chunk_size=1,
            threshold=math.inf,
            cp_isolation=[*_UNASKED, named] if named else _UNASKED,
            preemptive_behaviour=bool(named),
        ).best()
        if found is None:
            raise InputError(*_NOT_TEXT)
        text = str(found)
    sample = text[:20_000]
    if len(_CONTROL.findall(sample)) > max(4, len(sample) // 20):
        raise InputError(*_NOT_TEXT)
    return text.removeprefix("\ufeff")


def storable(text: str) -> str:
    """The text with U+FFFD for what a database would refuse: NUL and lone surrogates."""
    return _UNSTORABLE.sub("\ufffd", text)
