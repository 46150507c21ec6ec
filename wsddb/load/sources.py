"""Finding NLTK's corpora on this machine, or fetching them once."""

import os
import re
import shutil
import subprocess
import tempfile
import zipfile
from collections.abc import Sequence
from http.client import HTTPException
from importlib.resources.abc import Traversable
from pathlib import Path
from xml.etree.ElementTree import ParseError

from filelock import FileLock

from wsddb.db.address import data_folder
from wsddb.errors import DataError
from wsddb.progress import Progress, waiting

NEEDED = ("wordnet", "brown", "semcor", "stopwords")
_CONDA_CLIENTS = ("micromamba", "mamba", "conda")

Corpora = dict[str, Traversable]


def get_corpora(source: str | None, progress: Progress, names: Sequence[str] = NEEDED) -> Corpora:
    """The corpora from `source`: a folder, "nltk", "conda", a mirror's index URL, or any."""
    source = source or os.environ.get("WSDDB_DATA_SOURCE") or "auto"
    # urllib would take a password for a port, and quote it.
    if "://" in source and not re.match(r"(https?|ftp|file)://(?![^/]*:.*@)", source):
        raise DataError("Give a mirror's index as https://host/index.xml, with no password.")
    if source not in {"auto", "nltk", "conda"} and "://" not in source:
        found = _find([Path(source).expanduser()], names)
        if missing := [name for name in names if name not in found]:
            raise DataError(
                f"{source} lacks NLTK's {', '.join(missing)}. Name the folder that holds corpora/.",
                "Or leave out --source to have them fetched.",
            )
        return found

    import nltk.data

    own = data_folder() / "nltk_data"
    folders = [*map(Path, nltk.data.path), own]
    if len(found := _find(folders, names)) == len(names):
        return found
    try:
        own.mkdir(mode=0o700, parents=True, exist_ok=True)
        with waiting(progress, "another wsddb to finish fetching the corpora"):
            held = FileLock(own / "fetch.lock").acquire()  # simultaneous loads fetch once
        with held:
            if missing := [name for name in names if name not in _find(folders, names)]:
                _fetch(missing, source, own, progress)
    except OSError as error:
        raise DataError(f"Cannot keep the corpora in {own}: {error}.") from None
    return _find(folders, names)


def _find(folders: list[Path], names: Sequence[str]) -> Corpora:
    found: Corpora = {}
    for folder in reversed([each for root in folders for each in (root / "corpora", root)]):
        for name in names:
            if os.path.isdir(folder / name):  # noqa: PTH112 (Path raises on unreadable folders)
                found[name] = folder / name
            elif zipfile.is_zipfile(folder / f"{name}.zip"):
                found[name] = zipfile.Path(folder / f"{name}.zip", f"{name}/")
    return found


def _fetch(names: list[str], source: str, own: Path, progress: Progress) -> None:
    failures = []
    ways = {"auto": ["nltk", "conda"]}.get(source, [source])
    for way in ways:
        # Fetched aside and then renamed, so that an interrupted fetch leaves no half corpus.
        with tempfile.TemporaryDirectory(dir=own) as scratch:
            try:
                if way == "conda":
                    _from_conda(names, Path(scratch), progress)
                else:
                    _from_nltk(names, None if way == "nltk" else way, Path(scratch), progress)
            except DataError as error:
                failures.append(str(error))
                continue
            (own / "corpora").mkdir(mode=0o700, exist_ok=True)
            for fetched in Path(scratch, "corpora").iterdir():
                fetched.replace(own / "corpora" / fetched.name)
            return
    raise DataError(
        f"Cannot get {', '.join(names)}. {' '.join(failures)} "
        "Copy NLTK's data from another machine and name its folder.",
        "Run: wsddb load --source FOLDER",
    )


def _from_nltk(names: list[str], index: str | None, into: Path, progress: Progress) -> None:
    import nltk.data
    from nltk.downloader import Downloader, ErrorMessage

    progress.step(f"Downloading {', '.join(names)} with NLTK's downloader")
    nltk.data.path.append(str(into))  # NLTK writes only below a folder on its search path
    try:
        downloader = Downloader(index, str(into))
        with waiting(progress, "NLTK's data server to answer"):
            downloader.index()
        messages = downloader.incr_download(names)
        failure = next((each.message for each in messages if isinstance(each, ErrorMessage)), None)
    # A proxy may answer with anything, and a web page makes a ParseError or a ValueError.
    except (OSError, ValueError, ParseError, HTTPException) as error:
        failure = error
    finally:
        nltk.data.path.remove(str(into))
    if failure is not None:
        raise DataError(f"NLTK's downloader failed ({' '.join(str(failure).split())[:160]}).")


def _from_conda(names: list[str], into: Path, progress: Progress) -> None:
    unpacked = _find([unpack_conda_package(into, progress)], names)
    if len(unpacked) < len(names):
        raise DataError("conda-forge's nltk_data package lacks them.")
    for name, corpus in unpacked.items():
        private_copy(corpus, into / "corpora" / name)


def unpack_conda_package(into: Path, progress: Progress) -> Path:
    """The folder, somewhere below `into`, that then holds all of NLTK's data."""
    client = next(filter(None, map(shutil.which, _CONDA_CLIENTS)), None)
    if client is None:
        raise DataError("No conda client (micromamba, mamba or conda) is installed.")
    progress.note(
        "Fetching conda-forge's nltk_data package, once: 496 MB to download, 3 GB of disk while "
        "it unpacks, about 3 minutes. Only the corpora needed are kept."
    )
    progress.step("Fetching nltk_data from conda-forge")
    prefix = into / "environment"
    command = [client, "create", "--yes", "--quiet", "--no-deps", "--prefix", str(prefix)]
    done = subprocess.run(
        [*command, "--override-channels", "--channel", "conda-forge", "nltk_data"],
        env={**os.environ, "CONDA_PKGS_DIRS": str(into / "packages")},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
    )
    folders = [
        each for each in (prefix / "lib" / "nltk_data", prefix / "nltk_data") if each.is_dir()
    ]
    if done.returncode or not folders:
        raise DataError(f"{Path(client).name} failed ({' '.join(done.stderr.split())[-160:]}).")
    return folders[0]


def private_copy(source: Traversable, target: Path) -> None:
    """NLTK refuses conda's files, which are group-writable and hard-linked."""
    if source.is_dir():
        target.mkdir(mode=0o700, parents=True)
        for child in source.iterdir():
            private_copy(child, target / child.name)
    else:
        target.touch(mode=0o600)
        target.write_bytes(source.read_bytes())
