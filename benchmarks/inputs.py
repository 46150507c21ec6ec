"""The benchmarks' texts, from NLTK's gutenberg and reuters corpora, and the peer's models."""

import csv
import gzip
import html
import json
import pickle
import re
import tempfile
from pathlib import Path

import nltk
from nltk.tokenize.punkt import save_punkt_params
from platformdirs import user_cache_path

from wsddb.load.sources import private_copy, unpack_conda_package
from wsddb.progress import QUIET

CORPORA = ["wordnet", "brown", "semcor", "stopwords", "omw-1.4"]
CORPORA += ["gutenberg", "inaugural", "reuters"]
SENTENCE = "The bank refused my loan, so I sat by the river and watched the boats."


def nltk_data(unpacked):
    """A folder with all that the benchmarks need, made once."""
    folder = user_cache_path("wsddb-benchmarks") / "nltk_data"
    if not (folder / "ready").exists() or not (folder / "corpora/inaugural").exists():
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        nltk.data.path.append(str(folder))
        wanted = [*CORPORA, "punkt_tab", "averaged_perceptron_tagger_eng"]
        if unpacked or not nltk.download(wanted, str(folder), quiet=True, extract=True):
            with tempfile.TemporaryDirectory() as scratch:
                _convert(unpacked or unpack_conda_package(Path(scratch), QUIET), folder)
        (folder / "ready").touch()
    return folder


def _convert(package, folder):
    """conda-forge's package has the peer's models only as the pickles that NLTK used to read."""
    for name in CORPORA:
        if not (folder / "corpora" / name).exists():
            private_copy(package / "corpora" / name, folder / "corpora" / name)
    punkt = pickle.loads((package / "tokenizers/punkt/PY3/english.pickle").read_bytes())
    (folder / "tokenizers/punkt_tab").mkdir(mode=0o700, parents=True, exist_ok=True)
    save_punkt_params(punkt._params, str(folder / "tokenizers/punkt_tab/english"))
    old = package / "taggers/averaged_perceptron_tagger/averaged_perceptron_tagger.pickle"
    new = folder / "taggers/averaged_perceptron_tagger_eng"
    new.mkdir(mode=0o700, parents=True, exist_ok=True)
    for name, part in zip(
        ("weights", "tagdict", "classes"), pickle.loads(old.read_bytes()), strict=True
    ):
        (new / f"{new.name}.{name}.json").write_text(json.dumps(part, default=sorted))


def write_inputs(data, folder):
    def write(name, text):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")

    books = {
        each.name: each.read_text("latin-1")
        for each in sorted(data.glob("corpora/gutenberg/*.txt"))
    }
    novel = books["melville-moby_dick.txt"]
    write("sentence.txt", SENTENCE)
    write("novel.txt", novel)
    write("tome.txt", "\n\n".join(books.values()))
    write(
        "books.csv", "file,author\n" + "".join(f"{name},{name.split('-')[0]}\n" for name in books)
    )
    for name, text in books.items():
        write(f"books/{name}", text)
        if "bible" not in name:  # which alone is a third of the corpus
            for copy in range(8):
                write(f"ten-million/{copy}/{name}", f"Copy {copy}.\n\n{text}")

    stories = sorted(data.glob("corpora/reuters/t*/*"))[:10_000]
    short = [" ".join(each.read_text("latin-1").split()[:40]) for each in stories]
    write("short.txt", "\n\n".join(short))
    write("short.jsonl", "".join(json.dumps({"text": each}) + "\n" for each in short))
    with (folder / "short.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(
            [("text", "desk"), *((each, n % 7) for n, each in enumerate(short))]
        )

    paragraphs = novel.split("\n\n")
    write("novel.md", novel.replace("CHAPTER", "# CHAPTER"))
    write("novel.html", "".join(f"<p>{html.escape(each)}</p>\n" for each in paragraphs))
    (folder / "novel.txt.gz").write_bytes(gzip.compress(novel.encode()))
    sentences = (re.findall(r"\w+|\S", each) for each in re.split(r"(?<=[.?!])\s+", novel))
    lines = (
        "".join(f"{n}\t{word}" + "\t_" * 8 + "\n" for n, word in enumerate(each, 1))
        for each in sentences
    )
    write("novel.conllu", "\n".join(lines))
