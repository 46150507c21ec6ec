"""`wsddb load --neural`: encode once, build the sense vectors, and fit the network to them."""

import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
from filelock import FileLock

from wsddb.arrays import Array
from wsddb.db import dialects
from wsddb.db.datasets import MODELS_VERSION, data_versions, record_dataset
from wsddb.db.models import write_model
from wsddb.db.store import Store, data_folder
from wsddb.errors import DatabaseError
from wsddb.load.building import Materials
from wsddb.load.labelled import Labelled
from wsddb.load.neural.encoding import encode_all
from wsddb.load.neural.vectors import VectorBuilder, describe_glosses, fit_projection
from wsddb.load.ranker.fitting import cross_validated, fit
from wsddb.load.ranker.weights import shipped_network
from wsddb.load.sources import get_corpora
from wsddb.methods.neural.encoder import DEFAULT_ENCODER, Encoder
from wsddb.methods.neural.scorer import NeuralModel
from wsddb.methods.neural.signals import EncoderSignals
from wsddb.methods.ranker.signals import Signals
from wsddb.progress import Progress
from wsddb.text.analysis import Analysis

_COST = (
    "Building sense vectors with {}, once. With the default encoder this downloads 500 MB and "
    "takes about 15 minutes on two cores, 6 GB of memory and 200 MB in the database. "
    "If it is interrupted, the same command carries on."
)


def load_neural(store: Store, name: str | None, source: str | None, progress: Progress) -> bool:
    """Build vectors unless the database has them for this encoder (or, given none, for any)."""
    with store.reading() as connection:
        if name is None and "neural" in data_versions(connection):
            return False
        if not dialects.owns_database(connection):
            raise DatabaseError(f"Only the owner of {store.address} can build its sense vectors.")
    if name is None:
        progress.note(_COST.format(DEFAULT_ENCODER))
    progress.step("Getting the encoder")
    encoder = Encoder(name or DEFAULT_ENCODER)
    work = data_folder() / f"encoding-{MODELS_VERSION}-{encoder.digest}"
    work.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(work.with_suffix(".lock")):
        with store.reading() as connection:
            if data_versions(connection).get("neural") == encoder.digest:
                return False
            if name is not None:
                progress.note(_COST.format(encoder.name))
            semcor = get_corpora(source, progress, ["semcor"])["semcor"]
            materials = Materials(connection, semcor, progress)
        work.mkdir(exist_ok=True)
        model = _fit(encoder, materials, work, progress)
        progress.step("Storing the sense vectors")
        with store.changing_schema() as connection:
            write_model(connection, "neural", model)
            record_dataset(
                connection, "neural", encoder.digest, f"{encoder.name}, revision {encoder.revision}"
            )
        shutil.rmtree(work)
    return True


def _fit(encoder: Encoder, materials: Materials, work: Path, progress: Progress) -> NeuralModel:
    """The network is fitted here rather than shipped, so that it is calibrated for any encoder."""
    encoded = encode_all(encoder, materials, work, progress)
    progress.step("Building the sense vectors")
    knowledge, semcor, lexicon = materials.knowledge, materials.semcor, materials.inventory.lexicon
    sense = encoded.sense
    projection = fit_projection(encoded.uses, sense)
    vectors = np.concatenate([projection(each) for each in np.array_split(encoded.uses, 20)])
    builder = VectorBuilder(
        knowledge, describe_glosses(knowledge, encoded.lemmas, encoded.definitions)
    )
    del encoded  # 700 MB

    def embed(_: Analysis, words: Array) -> Array:
        return vectors[np.searchsorted(semcor.word, words)]

    def sources(rest: Labelled) -> list[Signals]:
        kept = np.ones(len(sense), bool)
        kept[: len(semcor.word)] = np.isin(semcor.word, rest.word)
        signals = EncoderSignals(builder.build(vectors[kept], sense[kept]), lexicon, embed)
        return [*materials.statistics.build(rest).signals(lexicon), signals]

    examples = cross_validated(lexicon, semcor, sources, progress)
    progress.step("Fitting the network")
    shipped = shipped_network()
    network = replace(
        fit(examples, materials.word_weights()),
        certainty=shipped.certainty,
        reliability=shipped.reliability,
    )
    identity = [encoder.name, encoder.revision, encoder.digest]
    return NeuralModel(identity, projection, builder.build(vectors, sense), network)
