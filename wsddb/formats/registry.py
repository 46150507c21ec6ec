"""Which reader takes which file. A reader's module is imported only when a file needs it."""

from pathlib import PurePath
from typing import NamedTuple


class Format(NamedTuple):
    reader: str  # "module.function" in this package, from a `Source` to its documents
    suffixes: str


FORMATS = {
    "text": Format("plain.read_prose", ""),
    "markdown": Format("markdown.read", ".md .markdown"),
    "html": Format("web_pages.read", ".html .htm .xhtml"),
    "xml": Format("xml_files.read", ".xml .tei"),
    "sgml": Format("sgml.read", ".sgml .sgm"),
    "docx": Format("docx.read", ".docx"),
    "epub": Format("epub.read", ".epub"),
    "pdf": Format("pdf.read", ".pdf"),
    "subtitles": Format("subtitles.read", ".srt .vtt .sbv"),
    "csv": Format("tables.read_csv", ".csv"),
    "tsv": Format("tables.read_tsv", ".tsv .tab"),
    "xlsx": Format("workbooks.read", ".xlsx .xlsm .xls .ods"),
    "jsonl": Format("json_records.read", ".jsonl .ndjson"),
    "json": Format("json_records.read", ".json"),
    "conllu": Format("conllu.read", ".conllu"),
    "vertical": Format("vertical.read", ".vrt .vert .conll .conllx"),
    "tagged": Format("tagged.read", ".pos"),
}
OTHERWISE = Format("plain.read", "")  # prose, unless its content shows one of the formats above

BINARY = frozenset(
    """.doc .rtf .odt .pages .mobi .azw3 .ppt .pptx .tar .tgz .7z .rar .bz2 .xz .png .jpg .jpeg .gif
    .webp .avif .ico .bmp .tif .tiff .woff .woff2 .ttf .otf .eot .mp3 .mp4 .m4a .wav .mkv .mov .db
    .db-wal .db-shm .sqlite .pyc .exe""".split()
)
# Text, but no one's prose: what a browser saves beside a page, and editors' copies.
_BY_PRODUCTS = frozenset(".js .mjs .css .svg .map .download .dtd .xsl .xsd .bak .orig .tmp".split())
_BY_SUFFIX = {suffix: name for name, each in FORMATS.items() for suffix in each.suffixes.split()}


def suffix_of(path: str) -> str:
    return PurePath(path.lower().removesuffix(".gz")).suffix


def format_of(path: str) -> str | None:
    return _BY_SUFFIX.get(suffix_of(path))


def is_hidden(name: str) -> bool:
    system = {"thumbs.db", "desktop.ini", "__macosx"}
    return name.startswith((".", "~$")) or name.lower() in system


def is_document(name: str) -> bool:
    """Whether a file that was found in a folder or archive should be read."""
    suffix = suffix_of(name)
    return not (suffix in BINARY or suffix in _BY_PRODUCTS or name.endswith("~"))


def page_of(folder: str) -> list[str]:
    """The names that a saved page may have, if this is the folder of its scripts and frames."""
    stem = folder.removesuffix("_files")
    return [f"{stem}.html", f"{stem}.htm"] if stem != folder else []
