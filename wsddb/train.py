"""Rebuild the ranker's shipped weights: `python -m wsddb.train`, on the database in WSDDB_URL."""

import sys
from dataclasses import replace

from threadpoolctl import threadpool_limits

from wsddb.db.store import Address, Store
from wsddb.evaluation.held_out import analyse_held_out
from wsddb.load.building import Materials
from wsddb.load.ranker.fitting import cross_validated, fit
from wsddb.load.ranker.weights import SHIPPED, save_network
from wsddb.load.sources import get_corpora
from wsddb.methods.ranker.network import Network
from wsddb.progress import Progress


def train(store: Store, progress: Progress, source: str | None = None) -> Network:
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
    return replace(network, certainty=certainty, reliability=reliability)


class _Steps(Progress):
    def step(self, description: str, done: int = 0, total: int | None = None) -> None:
        print(description, f"{done}/{total}" if total else "", file=sys.stderr)


if __name__ == "__main__":
    save_network(train(Store(Address.parse(None)), _Steps()), SHIPPED)
    print(f"Wrote {SHIPPED}")
