"""How well `learn` does on the word "line" of NLTK's `senseval` corpus, and how long it takes.

python benchmarks/learning.py LOADED.db NLTK_DATA
"""

import html
import random
import re
import shutil
import sys
import tempfile
import time
from pathlib import Path
from statistics import fmean

from bench import header, row

import wsddb

SENSES = {"cord": 18, "division": 29, "formation": 3, "phone": 15, "product": 22, "text": 5}
LINES, SAMPLES = 1000, 5


def labelled_lines(data):
    """(text, where the word is, its sense's name), shuffled."""
    source = (data / "corpora/senseval/line.pos").read_text(errors="ignore")
    found = []
    for label, context in re.findall(r'senseid="(\w+)"/>\s*<context>(.*?)</context>', source, re.S):
        text = html.unescape(re.sub(r"<[^>]*>", " ", context.replace("<head>", "\0")))
        text = re.sub(r" (?=[,.;:?!']|n't)|(?<=\0) ", "", " ".join(text.split()))
        found.append((text.replace("\0", ""), text.index("\0"), f"line.n.{SENSES[label]:02}"))
    random.Random(1).shuffle(found)
    return found


def accuracy(db, lines, synsets, left_out):
    """Where the word was read alone; and everywhere, by synset, so that "product line" is right."""
    query = """SELECT document, lemma, start_char, end_char, synset FROM best_senses
               WHERE lemma LIKE '%line%'"""
    found = [
        (lemma, synset == synsets[sense])
        for name, lemma, start, end, synset in db.sql(query)
        for _, at, sense in [lines[int(name)]]
        if start <= at < end and int(name) not in left_out
    ]
    alone = fmean(right for lemma, right in found if lemma == "line")
    return alone, sum(right for _, right in found) / (len(lines) - len(left_out))


def cell(results):
    alone, everywhere = (100 * fmean(each) for each in zip(*results, strict=True))
    return f"{alone:.1f} ({everywhere:.1f})"


def taught(template, lines, synsets, choose):
    with wsddb.open(shutil.copy(template, template.with_name("taught.db"))) as db:
        sheet = [each for each in choose(db) if each.start == lines[int(each.document)][1]]
        db.correct_from(
            each._asdict() | {"correction": lines[int(each.document)][2]} for each in sheet
        )
        db.learn("line", apply=True)
        return accuracy(db, lines, synsets, {int(each.document) for each in sheet})


def at_random(lines, count, seed):
    def choose(db):
        drawn = db.review(word="line", sample=2 * count, seed=seed)
        return [each for each in drawn if each.start == lines[int(each.document)][1]][:count]

    return choose


def main(loaded, data):
    lines = labelled_lines(Path(data))[:LINES]
    with tempfile.TemporaryDirectory() as folder:
        template = Path(shutil.copy(loaded, Path(folder, "line.db")))
        with wsddb.open(template) as db:
            db.run(wsddb.Document(str(n), text) for n, (text, *_) in enumerate(lines))
            synsets = {sense: next(iter(db.lookup(sense))).synset for *_, sense in lines}
            before = cell([accuracy(db, lines, synsets, set())])
        counts = (10, 20, 50)
        header("Lines judged", "0", *map(str, counts))
        means = (
            cell(
                taught(template, lines, synsets, at_random(lines, n, seed))
                for seed in range(SAMPLES)
            )
            for n in counts
        )
        row("At random", before, *means)
        chosen = (lambda db, n=n: db.review(word="line", limit=n) for n in counts)
        row(
            "Chosen by `review`",
            before,
            *(cell([taught(template, lines, synsets, each)]) for each in chosen),
        )

        every = labelled_lines(Path(data))
        with wsddb.open(template) as db:
            db.run(
                (wsddb.Document(str(n), text) for n, (text, *_) in enumerate(every)),
                "ranker",
                corpus="all",
            )
            db.correct_from(
                each._asdict() | {"correction": every[int(each.document)][2]}
                for each in db.review(wsddb.Scope(corpus="all"), word="line", sample=20)
            )
            began = time.perf_counter()
            uses = db.learn("line", corpus="all", apply=True).uses
        print(f"\nLearning {uses:,} uses took {time.perf_counter() - began:.1f} s.")


if __name__ == "__main__":
    main(*sys.argv[1:])
