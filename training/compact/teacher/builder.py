"""Building the teacher: encode once, build the sense vectors, and fit the network to them."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from training.compact.teacher.context import word_vectors
from training.compact.teacher.encoder import Encoder
from training.compact.teacher.encoding import encode_all
from training.compact.teacher.signals import EncoderSignals, Profiles, Projection, SenseVectors
from training.compact.teacher.vectors import VectorBuilder, describe_glosses, fit_projection
from training.ranker.network_fitting import cross_validated, fit
from wsddb.analysis.analyser import TaggedAnalysis
from wsddb.arrays import Array
from wsddb.load.inputs import ModelInputs
from wsddb.methods.protocol import Scores
from wsddb.methods.ranker.labelled import Labelled
from wsddb.methods.ranker.network import Network
from wsddb.methods.ranker.scorer import SenseRanker, Statistics
from wsddb.methods.ranker.signals import Signals
from wsddb.methods.ranker.weights import shipped_network
from wsddb.progress import Progress
from wsddb.wordnet.lexicon import Lexicon


@dataclass(frozen=True)
class Teacher:
    projection: Projection
    vectors: SenseVectors
    statistics: Statistics
    network: Network

    def judge(
        self, encoder: Encoder, lexicon: Lexicon, analysis: TaggedAnalysis
    ) -> tuple[Array, Scores]:
        """Every word's vector, and the probabilities of its senses."""
        vectors = self.projection(word_vectors(encoder, analysis, np.arange(len(analysis))))
        signals = EncoderSignals(self.vectors, lexicon, lambda _, words: vectors[words])
        # No pull towards a text's other uses: the student sees one passage, and cannot learn it.
        ranker = SenseRanker(lexicon, self.statistics, self.network, [signals], discourse=0)
        return vectors, ranker.score(analysis, np.ones(len(analysis), bool))


def build_teacher(
    encoder: Encoder, inputs: ModelInputs, work: Path, progress: Progress
) -> tuple[Teacher, Profiles]:
    """The teacher, and its profiles of all senses, from which the student's table starts."""
    work.mkdir(exist_ok=True)
    encoded = encode_all(encoder, inputs, work, progress)
    progress.step("Building the sense vectors")
    gloss_facts, semcor, lexicon = inputs.gloss_facts, inputs.semcor, inputs.wordnet.lexicon
    sense = encoded.sense
    projection = fit_projection(encoded.uses, sense)
    vectors = np.concatenate([projection(each) for each in np.array_split(encoded.uses, 20)])
    builder = VectorBuilder(
        gloss_facts, describe_glosses(gloss_facts, encoded.lemmas, encoded.definitions)
    )
    del encoded  # 700 MB

    def embed(_: TaggedAnalysis, words: Array) -> Array:
        return vectors[np.searchsorted(semcor.word, words)]

    def sources(rest: Labelled) -> list[Signals]:
        kept = np.ones(len(sense), bool)
        kept[: len(semcor.word)] = np.isin(semcor.word, rest.word)
        signals = EncoderSignals(builder.build(vectors[kept], sense[kept]), lexicon, embed)
        return [*inputs.statistics.build(rest).signals(lexicon), signals]

    examples = cross_validated(lexicon, semcor, sources, progress)
    progress.step("Fitting the network")
    statistics = inputs.statistics.build(semcor)
    shipped = shipped_network(statistics.names(lexicon))
    network = replace(
        fit(examples, inputs.word_weights()),
        certainty=shipped.certainty,
        reliability=shipped.reliability,
    )
    return (
        Teacher(projection, builder.build(vectors, sense), statistics, network),
        builder.profiles(vectors, sense, np.arange(len(lexicon.synset))),
    )
