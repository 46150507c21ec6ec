"""`wsddb load`: the schema, WordNet, Brown and the models."""

import gc

from sqlalchemy import Connection
from threadpoolctl import threadpool_limits

from wsddb import semcor
from wsddb.db import dialects, migrate, schema
from wsddb.db.datasets import FORMATS, data_versions, outdated_models, record_dataset, stored_models
from wsddb.db.store import Store
from wsddb.db.stored_models import write_model
from wsddb.errors import DatabaseError, DataError
from wsddb.load.inputs import ModelInputs
from wsddb.load.sources import Corpora, get_corpora
from wsddb.methods.ranker.scorer import RankerModel
from wsddb.methods.ranker.weights import shipped_network
from wsddb.progress import Progress
from wsddb.tagger import brown
from wsddb.wordnet import loading


def load(store: Store, source: str | None, progress: Progress) -> bool:
    """Bring the database up to date, and say whether that changed anything."""
    revision, current = store.revision(), schema.REVISIONS[-1]
    if revision not in {None, current}:  # by itself, since reading what is stored needs no corpora
        progress.step("Upgrading the database")
        with store.changing_schema() as connection:
            _upgrade(store, connection)
    if revision is not None:
        with store.reading() as connection:
            if not outdated_models(connection):
                return revision != current
    corpora = get_corpora(source, progress)
    progress.step("Preparing the database")
    with store.changing_schema() as connection, threadpool_limits(1, "blas"):
        _upgrade(store, connection)
        if not outdated_models(connection):  # somebody else was quicker
            return False
        if any(
            each.format > FORMATS.get(kind, 0) for kind, each in stored_models(connection).items()
        ):
            raise DataError(f"{store.address} has models from a newer wsddb. Upgrade wsddb.")
        try:
            if "wordnet" not in data_versions(connection):
                _fill_tables(connection, corpora, progress)
            _build_models(connection, corpora, progress)
        except (OSError, UnicodeError) as error:
            raise DataError(f"Cannot read the corpora: {error}. Fetch them again.") from None
    return True


def _upgrade(store: Store, connection: Connection) -> None:
    revision = store.revision_in(connection)
    if revision is not None and not dialects.owns_database(connection):
        raise DatabaseError(f"Only the owner of {store.address} can load it.")
    if revision != schema.REVISIONS[-1]:
        migrate.upgrade(connection)
        dialects.analyse(connection, schema.metadata.sorted_tables)


def _fill_tables(connection: Connection, corpora: Corpora, progress: Progress) -> None:
    progress.step("Loading WordNet")
    details = loading.load_wordnet(connection, corpora["wordnet"])
    record_dataset(connection, "wordnet", loading.VERSION, details)
    progress.step("Counting Brown's bigrams")
    stop_words = set((corpora["stopwords"] / "english").read_text(encoding="utf-8").split())
    dialects.insert_rows(connection, schema.stop_words, "word", zip(sorted(stop_words)))
    details = brown.load_brown(connection, corpora["brown"], stop_words)
    record_dataset(connection, "brown", brown.VERSION, details)
    dialects.analyse(
        connection, (t for t in schema.metadata.sorted_tables if t not in schema.OWNED)
    )


def _build_models(connection: Connection, corpora: Corpora, progress: Progress) -> None:
    inputs = ModelInputs(connection, corpora["semcor"], progress)
    analyser = inputs.analyser
    write_model(connection, "lexicon", analyser.lexicon)
    write_model(connection, "tagger", analyser.reader.tagger.model)
    write_model(connection, "usage", analyser.usage)
    write_model(connection, "glosses", inputs.glosses())
    write_model(connection, "training", semcor.fingerprints(inputs.documents))
    record_dataset(connection, "semcor", semcor.VERSION, inputs.describe_semcor())
    builder, labelled, lexicon = inputs.statistics, inputs.semcor, analyser.lexicon
    del inputs, analyser  # SemCor's tokens and the caches, ahead of the peak in memory
    gc.collect()
    statistics = builder.build(labelled)
    progress.step("Storing the models")
    network = shipped_network(statistics.names(lexicon))
    write_model(connection, "ranker", RankerModel(statistics, network))
