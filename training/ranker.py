"""Rebuilding the ranker's shipped weights."""

from dataclasses import replace
from pathlib import Path

from threadpoolctl import threadpool_limits

from wsddb.db.store import Store
from wsddb.evaluation.held_out import analyse_held_out
from wsddb.load.building import Materials
from wsddb.load.ranker.fitting import cross_validated, fit
from wsddb.load.ranker.weights import save_network
from wsddb.load.sources import get_corpora
from wsddb.progress import Progress


def train_ranker(store: Store, progress: Progress, source: str | None, target: Path) -> None:
    """Seeded throughout, so the same data gives the same network."""
    corpora = get_corpora(source, progress)
    with threadpool_limits(1, "blas"):
        with store.reading() as connection:
            materials = Materials(connection, corpora["semcor"], progress)
        lexicon, builder = materials.inventory.lexicon, materials.statistics
        examples = cross_validated(
            lexicon, materials.semcor, lambda rest: builder.build(rest).signals(lexicon), progress
        )
        progress.step("Fitting the network")
        network = fit(examples, materials.word_weights())
        progress.step("Measuring how often the analysis is right")
        certainty, reliability = analyse_held_out(materials, corpora["brown"]).reliability()
        signals = builder.build(materials.semcor).names(lexicon)
    save_network(replace(network, certainty=certainty, reliability=reliability), signals, target)
