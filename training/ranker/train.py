"""Rebuilding the ranker's shipped weights."""

from dataclasses import replace
from pathlib import Path

from threadpoolctl import threadpool_limits

from training.ranker.held_out import analyse_held_out
from training.ranker.network_fitting import cross_validated, fit
from wsddb.db.store import Store
from wsddb.load.inputs import ModelInputs
from wsddb.load.sources import get_corpora
from wsddb.methods.ranker.weights import save_network
from wsddb.progress import Progress


def train_ranker(store: Store, progress: Progress, source: str | None, target: Path) -> None:
    """Seeded throughout, so the same data gives the same network."""
    corpora = get_corpora(source, progress)
    with threadpool_limits(1, "blas"):
        with store.reading() as connection:
            inputs = ModelInputs(connection, corpora["semcor"], progress)
        lexicon, builder = inputs.wordnet.lexicon, inputs.statistics
        examples = cross_validated(
            lexicon, inputs.semcor, lambda rest: builder.build(rest).signals(lexicon), progress
        )
        progress.step("Fitting the network")
        network = fit(examples, inputs.word_weights())
        progress.step("Measuring how often the analysis is right")
        certainty, reliability = analyse_held_out(inputs, corpora["brown"]).reliability()
        signals = builder.build(inputs.semcor).names(lexicon)
    save_network(replace(network, certainty=certainty, reliability=reliability), signals, target)
