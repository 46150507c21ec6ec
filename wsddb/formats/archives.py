"""Zip archives, which DOCX, EPUB and XLSX files also are. Nothing is unpacked to disk."""

import io
import zipfile
from pathlib import PurePosixPath

from wsddb.errors import InputError
from wsddb.formats import registry
from wsddb.formats.source import Source
from wsddb.formats.trees import Element, parse_xml

_ENCRYPTED = "it is encrypted. Save a copy without a password."


def _opened(data: bytes) -> zipfile.ZipFile:
    """The zip programs of macOS and Linux write names in UTF-8 without marking them so."""
    try:
        return zipfile.ZipFile(io.BytesIO(data), metadata_encoding="utf-8")
    except UnicodeDecodeError:
        return zipfile.ZipFile(io.BytesIO(data))


class Archive:
    def __init__(self, source: Source, kind: str) -> None:
        self._allowance, self._kind = source.allowance, kind
        if self.is_locked(source.data):
            raise InputError(_ENCRYPTED)
        try:
            self._zip = _opened(source.data)
        except Exception as error:  # each kind of damage has a class of its own
            raise self._damaged(error) from None
        self._members = {
            each.filename.replace("\\", "/"): each
            for each in self._zip.infolist()
            if not each.filename.endswith("/")
        }
        self.names = self._members.keys()

    @staticmethod
    def is_locked(data: bytes) -> bool:
        """Office keeps a file with a password inside its older container."""
        return (
            data.startswith(b"\xd0\xcf\x11\xe0") and "EncryptedPackage".encode("utf-16-le") in data
        )

    def read(self, name: str) -> bytes:
        if name not in self._members:
            raise self._damaged(f"it lacks {name}")
        member = self._members[name]
        if member.flag_bits & 1:
            raise InputError(_ENCRYPTED)
        self._allowance.spend(member.file_size)
        try:
            with self._zip.open(member) as file:
                return file.read(member.file_size + 1)  # the stated size may be false
        except Exception as error:  # and so has each decompressor
            raise self._damaged(error) from None

    def xml(self, name: str) -> Element:
        content = self.read(name)
        try:
            return parse_xml(content)
        except InputError:  # whose advice is for a file that the user can edit
            raise self._damaged(f"{name} is not well-formed XML") from None

    def documents(self) -> tuple[list[str], list[str]]:
        """The members to read, as if it were a folder, and the others."""
        wanted: list[str] = []
        others: list[str] = []
        for name in sorted(self.names):
            path = PurePosixPath(name)
            if not any(map(registry.is_hidden, path.parts)):
                pages = (page for each in path.parents for page in registry.page_of(str(each)))
                read = registry.is_document(name) and registry.suffix_of(name) != ".zip"
                (wanted if read and self.names.isdisjoint(pages) else others).append(name)
        self._allowance.check(sum(self._members[name].file_size for name in wanted))
        return wanted, others

    def _damaged(self, cause: object) -> InputError:
        return InputError(f"it is not a whole {self._kind} ({cause}). Save or download it again.")
