"""The neural method, with a real small encoder on the tiny lexicon."""

import importlib.util
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from conftest import command, run_texts, unavailable, write
from postgres import as_role
from tiny import key

import wsddb
from wsddb import Neural
from wsddb.db.store import Address, Store
from wsddb.load.building import Materials
from wsddb.load.labelled import label_definitions
from wsddb.load.sources import get_corpora

SMALL = "sentence-transformers/all-MiniLM-L6-v2"
ONNX = "Xenova/all-MiniLM-L6-v2"


@pytest.fixture
def extra(tmp_path, monkeypatch, tiny_source):
    if importlib.util.find_spec("torch") is None:
        unavailable('the neural extra is not installed (pip install ".[neural]")')
    monkeypatch.setenv("WSDDB_DATA_SOURCE", tiny_source)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))


def bank(db, text, method="neural"):
    return [word for word in db.disambiguate(text, method) if word.lemma == "bank"][-1]


def test_without_the_extra_it_says_what_to_install(make_database):
    url = make_database("sqlite", "tiny")
    script = "import sys; sys.modules['torch'] = None; from wsddb.cli import main; main()"
    done = subprocess.run(
        [sys.executable, "-c", script, "run", "-t", "dog", "-m", "neural", "--db", url],
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert 'pip install ".[neural]"' in done.stderr
    assert list(wsddb.open(url).runs()) == []


def test_a_word_in_a_definition_has_its_linked_sense(make_database, tiny_source):
    """Only "leaf" has an ambiguous word in its definition, and it is linked to one "plant"."""
    with Store(Address.parse(make_database("sqlite", "tiny"))).reading() as connection:
        semcor = get_corpora(tiny_source, wsddb.Progress())["semcor"]
        knowledge = Materials(connection, semcor, wsddb.Progress()).knowledge
    inventory = knowledge.inventory
    found = label_definitions(knowledge.definitions, knowledge.links, inventory.lexicon)
    assert list(map(found.analysis.spelling, found.word)) == ["plant"]
    assert found.sense.tolist() == [inventory.sense_ids[key("plant", "flora")]]


def test_it_is_one_more_method(extra, db, notes):
    assert db.load(neural="small")
    assert "minutes" in notes.notes[0]
    assert not db.load(neural=SMALL)
    assert SMALL in {each.name: each.details for each in db.data()}["neural"]
    assert bank(db, "The bank gave a loan.").synset == "depository.n.01"
    assert bank(db, "We saw the river and the bank.").synset == "bank.n.01"
    # The word is far past the encoder's 512 pieces, in one sentence.
    far = bank(db, "flibbertigibbet " * 400 + "we saw the river and the bank.")
    assert (far.synset, far.confidence > 0.5) == ("bank.n.01", True)

    texts = {
        "a": "The bank has a plant.",
        "b": "",
        "c": "A dog.",
        "d": "The plant\r\nis by the bank.",
    }
    together = [word[1:] for word in db.words(run_texts(db, "neural", **texts))]
    assert together == [
        word[1:] for text in texts.values() for word in db.disambiguate(text, "neural")
    ]
    assert [each.evidence[0] for each in db.explain("bank").candidates] == ["+", "-"]
    assert [
        word[1:]
        for word in db.words(
            db.run([wsddb.Document(*each) for each in texts.items()], "neural", jobs=2)
        )
    ] == together


def test_fewer_bits_give_nearly_the_exact_vectors(extra):
    import torch
    from transformers import AutoModel, AutoTokenizer

    from wsddb.methods.neural.encoder import Encoder

    text = "Whales surfaced beside the boat, and the crew watched them until the light failed."
    pieces = AutoTokenizer.from_pretrained(SMALL)(text, return_offsets_mapping=True)
    with torch.no_grad():
        exact = AutoModel.from_pretrained(SMALL)(torch.tensor([pieces["input_ids"]]))[0][0, 1:-1]
    start, end = np.array(pieces["offset_mapping"][1:-1]).T
    found = torch.tensor(Encoder(SMALL).encode([text], 0 * start, start, end))
    assert torch.cosine_similarity(exact, found).mean() > 0.98


def test_a_team_builds_the_vectors_once(extra, make_database):
    url = make_database("postgresql", "tiny")
    owner, member = wsddb.open(url), wsddb.open(as_role(url, "ana"))
    owner.grant("ana", "member")
    with pytest.raises(wsddb.DataError, match="wsddb load --neural"):
        member.disambiguate("bank", "neural")
    with pytest.raises(wsddb.DatabaseError, match="Only the owner"):
        member.load(neural="small")
    owner.load(neural="small")
    assert bank(member, "The bank gave a loan.") == bank(owner, "The bank gave a loan.")


def test_first_use_builds_and_another_encoder_is_refused(extra, make_database):
    from huggingface_hub import snapshot_download

    url = make_database("sqlite", "tiny")
    done = command("run", "-t", "The bank gave a loan.", "-m", "neural", "--encoder", ONNX, db=url)
    assert "Building sense vectors" in done.stderr
    assert "depository.n.01" in done.stdout
    with wsddb.open(url) as db:
        with pytest.raises(wsddb.DataError, match=f"built with {ONNX}"):
            run_texts(db, Neural(encoder="small"), a="The bank.")
        assert len(list(db.runs())) == 1
        shutil.copytree(snapshot_download(ONNX, allow_patterns=["config.json"]), "copy")
        assert bank(db, "The bank gave a loan.", Neural(encoder="copy")).synset == "depository.n.01"


def test_an_interrupted_build_carries_on(extra, make_database):
    class Stop(wsddb.Progress):
        def __init__(self, at):
            self.at, self.chunks = at, []

        def step(self, description, done=0, total=None):
            if description.startswith("Encoding"):
                if done == self.at:
                    raise KeyboardInterrupt
                self.chunks.append(done)

    url, first, second = make_database("sqlite", "tiny"), Stop(2), Stop(None)
    with pytest.raises(KeyboardInterrupt):
        wsddb.open(url, progress=first).load(neural="small")
    assert wsddb.open(url, progress=second).load(neural="small")
    assert (first.chunks, second.chunks) == ([0, 1], [2])
    assert list(Path("data").rglob("*.npy")) == []


def test_pickled_weights_are_never_loaded(extra, make_database):
    write("model/pytorch_model.bin", b"\x80\x04")
    with pytest.raises(wsddb.DataError, match="Pickled weights are never loaded"):
        wsddb.open(make_database("sqlite", "tiny")).load(neural="model")
