"""The training command at toy size: real small encoders, on the tiny lexicon."""

import importlib.util
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from conftest import unavailable, write
from tiny import key

import wsddb
from wsddb.db.store import Address, Store
from wsddb.methods.ranker.weights import SHIPPED, shipped_network

SMALL = "sentence-transformers/all-MiniLM-L6-v2"
ROOT = Path(__file__).parent.parent

TREEBANK = """# newdoc id = a
1	He	he	PRON	PRP	_	2	nsubj	_	_
2	gave	give	VERB	VBD	_	0	root	_	_
3	it	it	PRON	PRP	_	2	obj	_	_
4	up	up	ADP	RP	_	2	compound:prt	_	_
5	.	.	PUNCT	.	_	2	punct	_	_
"""
MASC = """<doc><word text="The" break_level="NO_BREAK"/>
<word text="bank" sense="money" break_level="SPACE_BREAK"/></doc>"""
GLOSSES = f"""<wordnet><synset pos="v"><terms><term>plant</term></terms><gloss><def>
<wf>put</wf><wf><id sk="{key("land", "land")}"/>land</wf></def></gloss></synset></wordnet>"""


@pytest.fixture
def extra():
    if importlib.util.find_spec("torch") is None:
        unavailable('the training extra is not installed (pip install ".[training]")')


def train(*arguments):
    done = subprocess.run(
        [sys.executable, "-m", "training", *map(str, arguments)],
        cwd=ROOT,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return done.stderr


@pytest.mark.slow
def test_compact_is_trained_resumed_and_used(extra, make_database, tiny_source, tmp_path):
    write("sources/ud-ewt/train.conllu", TREEBANK)
    write("sources/masc-noad/masc/written/blog/a.xml", MASC)
    write("sources/masc-noad/manual_map.txt", f"money\t{key('bank', 'lender')}\n")
    write("sources/glosstag/verb.xml", GLOSSES)
    write(
        "corpora/abc/rural.txt",
        "Dogs\nThe dog saw the bank by the river. The worker gave a loan.\n",
    )
    Path("corpora/semcor").symlink_to(f"{tiny_source}/corpora/semcor")
    url = make_database("sqlite", "tiny")

    def weights(work, into):
        folders = (tmp_path / "corpora", tmp_path / work, "--into", tmp_path / into)
        models = ("--sources", tmp_path / "sources", "--teacher", SMALL, "--rounds", 12)
        return train("compact", *folders, *models, "--db", url), Path(
            into, "model.json"
        ).read_text()

    log, made = weights("work", "weights")
    assert "Round 12 of 12" in log and "abc: 2 texts" in log
    log, resumed = weights("work", "again")
    assert "Round" not in log and resumed == made
    with wsddb.open(url) as db:
        method = wsddb.Compact(weights="weights")
        texts = ["The bank gave a loan.", "We saw the river and the bank."]
        banks = [
            w.sense for words in db.disambiguate(texts, method) for w in words if w.text == "bank"
        ]
        assert banks == ["bank.n.02", "bank.n.01"]
        assert made.split('"')[-2] in db.run(wsddb.Document("a", texts[0]), method).versions


@pytest.mark.slow
def test_the_rankers_weights_are_rebuilt_alike_each_time(extra, tiny_sqlite, tiny_source):
    from training.ranker.train import train_ranker

    for name in ("one.npz", "other.npz"):
        train_ranker(Store(Address.parse(tiny_sqlite)), wsddb.Progress(), tiny_source, Path(name))
    one, other, shipped = map(np.load, ("one.npz", "other.npz", SHIPPED))
    assert (one["first"] == other["first"]).all()
    assert one["signals"].tolist() == shipped["signals"].tolist()


def test_the_rankers_weights_know_their_signals():
    signals = np.load(SHIPPED)["signals"].tolist()
    assert len(shipped_network(signals).first.T) == 2 * len(signals)
    with pytest.raises(wsddb.DataError, match=f"expect the signal '{signals[0]}'"):
        shipped_network([signals[1], signals[0], *signals[2:]])
